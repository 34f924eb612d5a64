"""What play costs an operator: the requests that a keypad match spends, and the memory that games leave behind."""

from __future__ import annotations

import asyncio
import os
from contextlib import suppress
from itertools import chain, repeat
from pathlib import Path

from benchmarks.rig import Figure, distant_discord, real_bot
from tests.rig.process import BotProcess
from tests.rig.reading import haps_in, is_in_play, wrong_in
from tests.rig.standin import StandIn
from triadbot.standin import Channel, Message, Person
from triadbot.standin.waiting import PATIENCE

GAMES, READINGS, GAMES_AT_ONCE = 20_000, 4, 10
MOST_BYTES = 200_000_000
# This is less than the smallest object that a game could leave behind, with its place in a dictionary.
LEVEL_BYTES_A_GAME = 100
_MATCH_SECONDS = 300
_PRESS_EVERY = 0.1


async def requests(*, quick: bool) -> list[Figure]:
    """Counts the requests made with the bot's token in whole matches, from the first press to the result."""
    return await asyncio.gather(*(_match_requests(ai=ai) for ai in ([False] if quick else [False, True])))


async def _match_requests(*, ai: bool) -> Figure:
    async with distant_discord() as discord, real_bot(discord), asyncio.timeout(_MATCH_SECONDS):
        server = discord.add_server()
        parent, people = discord.add_channel(server), [discord.add_person(name, server) for name in ("ann", "bo")]
        if ai:
            people.pop()
            people[0].run(parent, "play", level="easy", quick=True)
        else:
            people[1].press(await people[0].run(parent, "challenge", opponent=people[1]).answer(), "Accept")
        thread = await parent.next_thread()
        opening = await thread.next_message()
        await asyncio.sleep(1)
        discord.traffic.clear()
        boards: list[Message] = []
        discord.listeners.append(lambda message: boards.append(message) if message.channel is thread else None)
        for person in people:
            await person.press(opening, "Ready").answer()
        calls = await _take_turns(people, boards)
        await asyncio.sleep(2)
    lines = [each.line for each in discord.traffic.log]
    with_token = [line for line in lines if " /interactions/" not in line and " /webhooks/" not in line]
    in_parent = sum(f" /channels/{parent.id}/messages/" in line for line in with_token)
    in_match = len(with_token) - in_parent
    rounds = len({board.attachments[0].alt for board in boards if is_in_play(board)})
    return Figure(
        f"Bot-token requests in a keypad match {'against the AI' if ai else 'between people'}",
        str(in_match),
        f"{rounds} rounds, {calls} calls by people; {in_parent} more to show the result in the parent channel",
        "0",
        in_match == 0,
    )


async def _take_turns(people: list[Person], boards: list[Message]) -> int:
    """Plays a match to its end, and returns the number of calls that people made.

    The first turn runs out. After that, each round has a wrong Hap, every Hap that is left, and Gyul.
    """
    calls, plan, board_id = 0, iter(()), None
    while not any(button.label == "Rematch" for button in boards[-1].buttons):
        await asyncio.sleep(_PRESS_EVERY)
        board = boards[-1]
        player = next((each for each in people if f"<@{each.id}>, your turn" in board.content), None)
        if not player or not any("ran out of time" in each.content for each in boards):
            continue
        if board.id != board_id:
            board_id, plan = board.id, chain([wrong_in(board)], haps_in(board), repeat("Gyul"))
        found = board.content.partition("Found:")[2].partition("\n")[0]
        for label in next(call for call in plan if call not in found).split("-"):
            with suppress(LookupError):
                await player.press(board, label).answer()
        calls += 1
    return calls


async def memory(*, quick: bool) -> list[Figure]:
    """Reads the bot's resident size four times while practice runs come and go."""
    games, readings = 400 if quick else GAMES, []
    async with distant_discord(history=3, keep_files=False) as discord:
        server = discord.add_server()
        # This shares its cores with other benchmarks, and a late answer changes nothing that it measures.
        discord.interaction_deadline = PATIENCE
        channels = [discord.add_channel(server) for _ in range(GAMES_AT_ONCE)]
        async with real_bot(discord) as bot:
            for _ in range(READINGS):
                await asyncio.gather(*(_solve(discord, each, games // READINGS // GAMES_AT_ONCE) for each in channels))
                readings.append(resident_bytes(bot))
    growth = (readings[-1] - readings[READINGS // 2 - 1]) / (games / 2)
    return [
        Figure(
            f"Memory after each {games // READINGS:,} of {games:,} finished games",
            ", ".join(f"{each / 1e6:.1f}" for each in readings) + " MB",
            f"{growth:+,.0f} bytes a game over the second half",
            f"level, and under {MOST_BYTES / 1e6:.0f} MB",
            growth < LEVEL_BYTES_A_GAME and max(readings) < MOST_BYTES,
        )
    ]


async def _solve(discord: StandIn, channel: Channel, games: int) -> None:
    for _ in range(games):
        # Each game has a new person, so that anything kept for people shows too.
        person = discord.add_person("ann", channel.server)
        shown = await person.run(channel, "practice").answer()
        result = await person.run(channel, "hap", cards=" ".join([*haps_in(shown), "gyul"])).answer()
        if "Solved" not in result.content:
            raise RuntimeError(f"A run ended with: {result.content}")


def resident_bytes(bot: BotProcess) -> int:
    return int(Path(f"/proc/{bot.pid}/statm").read_text("ascii").split()[1]) * os.sysconf("SC_PAGE_SIZE")
