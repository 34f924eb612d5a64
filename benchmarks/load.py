"""A thousand live matches on one core, and the memory that they take."""

from __future__ import annotations

import asyncio
import sqlite3
from contextlib import closing

from benchmarks.crowd import RAMP_SECONDS, Crowd
from benchmarks.rig import Figure, floor_bot, ms, percentile, real_bot
from tests.rig.standin import StandIn

MATCHES, RATE, SECONDS = 1000, 200, 60
MEMORY, CPU = "process_resident_memory_bytes", "process_cpu_seconds_total"


async def load() -> list[Figure]:
    async with StandIn(rate_limits=False, history=3) as discord:
        ours = Crowd(discord, MATCHES)
        async with real_bot(discord) as bot:
            idle = await bot.metrics()
            await ours.open()
            playing = asyncio.create_task(ours.play(RATE, SECONDS))
            await asyncio.sleep(RAMP_SECONDS - 0.5)
            before = await bot.metrics()
            await playing
            after = await bot.metrics()
            with closing(sqlite3.connect(bot.database)) as db:
                (stored,) = db.execute("SELECT count(*) FROM actions WHERE kind IN ('hap', 'gyul')").fetchone()
    async with StandIn(rate_limits=False, history=3) as discord:
        floors = Crowd(discord, MATCHES, against_the_floor=True)
        async with floor_bot(discord, ours.sample):
            await asyncio.sleep(2)
            await floors.play(RATE, SECONDS)

    slow, floor = percentile(ours.waits, 0.99), percentile(floors.waits, 0.99)
    lost, live = max(ours.unanswered, ours.calls - stored), after['triadbot_live_games{format="show"}']
    each = (after[MEMORY] - idle[MEMORY]) / live / 1000
    busy = (after[CPU] - before[CPU]) / SECONDS
    return [
        Figure(
            f"{live:,.0f} matches, {len(ours.waits) / SECONDS:.0f} calls a second: 99th percentile",
            f"{ms(slow)}: {slow / floor:.1f} times",
            f"the floor: {ms(floor)}",
            "5 times",
            slow <= 5 * floor,
        ),
        Figure("… median", ms(percentile(ours.waits, 0.5)), f"the floor: {ms(percentile(floors.waits, 0.5))}"),
        Figure(
            "… calls lost, and turns timed out",
            f"{lost} and {ours.time_outs}",
            f"{ours.calls:,} calls, {ours.rounds:,} rounds ended",
            "0",
            lost == ours.time_outs == 0,
        ),
        Figure("… the event loop's longest stall", ms(after["triadbot_longest_stall_seconds"])),
        Figure("… share of the core in use", f"{busy:.0%}"),
        Figure(
            "… memory for each live game", f"{each:.0f} kB", f"idle: {idle[MEMORY] / 1e6:.0f} MB", "50 kB", each <= 50
        ),
    ]
