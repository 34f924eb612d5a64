"""The daily post to a thousand servers under Discord's rate limits, while matches are being played."""

from __future__ import annotations

import asyncio
import time

from benchmarks.crowd import CALL_EVERY, WARM_UP, Crowd, waits
from benchmarks.rig import Figure, ms, percentile, real_bot
from tests.rig.standin import StandIn
from triadbot.features.schedules import queries
from triadbot.game.formats.solo import DAILY
from triadbot.standin import Permission
from triadbot.store.database import Database

SERVERS, LIMIT = 1000, 50
RATE, SECONDS = 10, 32


async def posts() -> list[Figure]:
    async with StandIn(history=5, keep_files=False) as discord:
        crowd = Crowd(discord, RATE * CALL_EVERY, keypad=False)
        channels = [discord.add_channel(discord.add_server()) for _ in range(SERVERS)]
        admin = discord.add_person("admin", channels[0].server, permissions=Permission.MANAGE_GUILD)
        async with real_bot(discord) as bot:
            await crowd.open()
            due = time.time() + WARM_UP + 3
            db = Database(str(bot.database))
            rows = [queries.Schedule(c.server.id, DAILY, c.id, 0, "UTC", None, int(due * 1000)) for c in channels]
            await asyncio.gather(*(db.write(queries.save, row) for row in rows))
            await db.close()
            # This makes the bot read its agenda, as a tick would have long before on any real day.
            await admin.run(channels[0], "setup daily", results="board").answer()
            await asyncio.sleep(due - time.time() - WARM_UP)
            began = time.perf_counter() + due - time.time()
            discord.traffic.clear()
            await crowd.play(SECONDS)
            for channel in channels:
                await channel.next_message(lambda post: not post.ephemeral, within=SECONDS)
        made = [[post.at for post in channel.messages.values() if not post.ephemeral] for channel in channels]
    if {len(each) for each in made} != {1}:
        raise RuntimeError("Not every server got exactly one post.")
    took = max(each[0] for each in made) - began
    return beside_the_limit(f"The daily post to {SERVERS:,} servers", took, SERVERS / LIMIT, crowd, RATE, discord)


def beside_the_limit(
    what: str, took: float, least: float, crowd: Crowd, rate: int, discord: StandIn, aside: str = ""
) -> list[Figure]:
    """Timed work beside the `least` that Discord's limit allows, and the crowd's typed calls during it."""
    slow = percentile(waits(move for move in crowd.moves if move.due <= WARM_UP + took), 0.99)
    return [
        Figure(
            what,
            f"{took:.1f} s: {took / least:.2f} times",
            f"the limit: {least:.0f} s{aside}",
            "1.5 times",
            took <= 1.5 * least,
        ),
        Figure(
            f"… {rate} typed calls a second meanwhile: 99th percentile",
            ms(slow),
            f"{discord.traffic.rate_limited} requests refused with 429",
            "1 s",
            slow <= 1 and all(move.wait for move in crowd.moves),
        ),
    ]
