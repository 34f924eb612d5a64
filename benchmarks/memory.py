"""Whether memory stays level while games come and go."""

from __future__ import annotations

import asyncio

from benchmarks.rig import Figure, real_bot, resident
from tests.rig.reading import haps_in
from tests.rig.standin import StandIn

GAMES, STEPS, AT_ONCE = 20_000, 4, 10
# Less than the smallest object that a game could leave behind, with its place in a dictionary.
LEVEL_BYTES_A_GAME = 100


async def memory() -> list[Figure]:
    async with StandIn(history=3, keep_files=False) as discord:
        server = discord.add_server()
        async with real_bot(discord) as bot:
            readings = []
            channels = [discord.add_channel(server) for _ in range(AT_ONCE)]

            async def play(place: int) -> None:
                for _ in range(GAMES // STEPS // AT_ONCE):
                    # A new person each time, so that anything kept for people shows too.
                    person, channel = discord.add_person("ann", server), channels[place]
                    shown = await person.run(channel, "practice").answer()
                    result = await person.run(channel, "hap", cards=" ".join([*haps_in(shown), "gyul"])).answer()
                    if "Solved" not in result.content:
                        raise RuntimeError(f"A run ended with: {result.content}")

            for _ in range(STEPS):
                await asyncio.gather(*map(play, range(AT_ONCE)))
                readings.append(resident(bot))
    growth = (readings[-1] - readings[STEPS // 2 - 1]) / (GAMES / 2)
    return [
        Figure(
            f"Memory after each {GAMES // STEPS:,} of {GAMES:,} finished games",
            ", ".join(f"{each / 1e6:.1f}" for each in readings) + " MB",
            f"{growth:+.0f} bytes a game over the second half",
            "level",
            growth < LEVEL_BYTES_A_GAME,
        )
    ]
