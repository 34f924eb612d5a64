"""How long the largest round takes to open, and how a tournament's work grows with its entrants."""

from __future__ import annotations

import asyncio
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC
from functools import partial
from timeit import repeat

from benchmarks.rig import Figure, distant_discord, ms, real_bot
from tests.game.tournaments.large import WORK, large
from tests.rig.entrants import Entrants
from triadbot.chat.ids import host_time
from triadbot.features.tournaments import queries, records
from triadbot.features.tournaments.organiser import Changes
from triadbot.features.tournaments.records import TournamentRecord
from triadbot.game.tournaments import rounds
from triadbot.game.tournaments.state import PairingResult, System, Tournament
from triadbot.play.tasks import Clock
from triadbot.standin import Permission
from triadbot.store.database import Database

PLAYERS = 128
OPENING_TARGET, OPENING_TIME_OUT = 15, 560


async def opening(*, quick: bool) -> list[Figure]:
    """Times a first round in public threads, in private ones, and with no check-in to prepare in."""
    matches = 4 if quick else PLAYERS // 2
    async with distant_discord(keep_files=False) as discord:
        public, private, sudden = events = [
            Entrants(discord, discord.add_server(), name, 2 * matches) for name in ("public", "private", "sudden")
        ]
        async with real_bot(discord), asyncio.timeout(OPENING_TIME_OUT):
            admin = discord.add_person("admin", private.channel.server, permissions=Permission.MANAGE_GUILD)
            await admin.run(private.channel, "setup matches", private=True).answer()
            check_in = ({"at": "in 10 minutes"}, {"at": "in 10 minutes"}, {})
            await asyncio.gather(
                *(event.sign_up(system="swiss", **when) for event, when in zip(events, check_in, strict=True))
            )
            unprepared = asyncio.create_task(_time_round(sudden, matches))
            await _until(lambda: len(public.threads) == len(private.threads) == matches)
            timed = {
                "after a check-in, in public threads": await _time_round(public, matches),
                "after a check-in, in private threads": await _time_round(private, matches),
                "with no check-in": await unprepared,
            }
        limit, refused = discord.limits.threads, discord.traffic.rate_limited
    return [
        Figure(
            f"Opening a round of {matches} tournament matches {how}",
            f"{max(waits):.1f} s; {sum(wait <= OPENING_TARGET for wait in waits)} open within {OPENING_TARGET} s",
            f"Discord allows {limit.requests} new threads in {limit.seconds:.0f} s; it refused {refused} requests",
            f"{OPENING_TARGET} s",
            max(waits) <= OPENING_TARGET,
        )
        for how, waits in timed.items()
    ]


async def _time_round(event: Entrants, matches: int) -> list[float]:
    """Returns the seconds from the command that pairs the first round to each match's first post."""
    # This lets the rate limits recover from what came before.
    await asyncio.sleep(6)
    began = time.perf_counter()
    await event.start()
    await _until(lambda: len(event.openings) == matches)
    return [message.at - began for message in event.openings.values()]


async def _until(condition: Callable[[], bool]) -> None:
    while not condition():  # noqa: ASYNC110 - another process has no event to wait on
        await asyncio.sleep(0.2)


async def growth(*, quick: bool) -> list[Figure]:
    """Compares the largest field with one ten times as large. Each figure is the least CPU time of 7 tries."""
    sizes, took = (16, 160) if quick else (PLAYERS, 10 * PLAYERS), defaultdict(list)
    for count in sizes:
        took["Storing a Swiss result"].append(await _store_results(large(System.SWISS, count)))
        for name, (system, work) in WORK.items():
            took[name].append(
                min(repeat(partial(work, large(system, count)), timer=time.process_time, number=1, repeat=7))
            )
    return [
        Figure(
            f"{name}, with {sizes[1]:,} entrants",
            f"{ms(many)}: {many / few:.1f} times",
            f"with {sizes[0]}: {ms(few)}",
            "20 times",
            many / few <= 20,
        )
        for name, (few, many) in took.items()
    ]


async def _store_results(record: TournamentRecord) -> float:
    """Returns the CPU time that it takes to load the tournament, record one result and save it."""
    with tempfile.TemporaryDirectory() as folder:
        db, clock = Database(f"{folder}/growth.db"), Clock(host_time, UTC)
        await db.open()
        changes, took = Changes(db, clock), []
        empty = await db.write(queries.create, replace(record, state=Tournament(System.SWISS)), 0)
        await db.write(records.save, empty, replace(empty, state=record.state))
        for pairing in record.state.pending[:7]:
            won = replace(pairing, result=PairingResult.PLAYED, winner=pairing.first, dealt=True)
            began = time.process_time()
            await changes.to_state(empty.id, partial(rounds.record, now=won))
            took.append(time.process_time() - began)
        await db.close()
    return min(took)
