"""Pairing 128 players, how work grows with the field, and opening a round under Discord's rate limits."""

from __future__ import annotations

import asyncio
import gc
import tempfile
import time
from collections import defaultdict
from dataclasses import replace
from datetime import UTC
from functools import partial
from itertools import pairwise
from random import Random
from timeit import repeat

from benchmarks.rig import Figure, ms, real_bot
from tests.game.tournaments.large import WORK, large
from tests.rig.entrants import Entrants
from tests.rig.standin import StandIn
from triadbot.chat.ids import host_time
from triadbot.features.tournaments import queries, records
from triadbot.features.tournaments.organiser import Changes, Organiser
from triadbot.features.tournaments.records import TournamentRecord
from triadbot.game.formats.show import SHOW
from triadbot.game.formats.terms import match_terms
from triadbot.game.tournaments import entries, rounds
from triadbot.game.tournaments.state import PairingResult, System, Tournament
from triadbot.play.clock import Clock
from triadbot.store.database import Database
from triadbot.store.records import Place, Player

PLAYERS, ROUNDS = 128, 7
REQUESTS_A_SECOND, THREADS, THREADS_EVERY = 50, 50, 300


async def tournaments() -> list[Figure]:
    return [*await pairing(), *await growth(), await opening(64)]


async def largest_round() -> list[Figure]:
    return [await opening(PLAYERS)]


async def pairing() -> list[Figure]:
    """Each round of a Swiss, from loading it to storing its pairings. The first also loads the matching library."""
    with tempfile.TemporaryDirectory() as folder:
        db, clock = Database(f"{folder}/pairing.db"), Clock(host_time, UTC)
        await db.open()
        changes = Changes(db, clock)
        organiser = Organiser(db, clock, changes)
        record = await organiser.create("Open", Place(1, 1), 1, match_terms(SHOW), System.SWISS)
        for user_id in range(1, PLAYERS + 1):
            await organiser.join(record.id, Player(user_id, f"Player {user_id}"))
        # As the bot does once it has started.
        gc.freeze()
        ticks, took = [], []
        ticker = asyncio.create_task(_tick(ticks))
        for round_ in range(ROUNDS):
            began = time.perf_counter()
            await changes.to_state(record.id, _finish_round if round_ else _start)
            took.append(time.perf_counter() - began)
        ticker.cancel()
        gc.unfreeze()
        await db.close()
    held = max(later - earlier for earlier, later in pairwise(ticks))
    return [
        Figure(f"Pairing {PLAYERS} players: the slowest of {ROUNDS} rounds", ms(max(took)), "", "1 s", max(took) < 1),
        Figure("… the longest that the event loop was held", ms(held), "", "50 ms", held < 0.05),
    ]


async def growth() -> list[Figure]:
    """The largest field, and one ten times as large, which is past the limit. Each is the least CPU time of 7."""
    sizes, took = (PLAYERS, 10 * PLAYERS), defaultdict(list)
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
    """One result's whole path: loading the tournament, changing it and saving it."""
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


async def opening(players: int) -> Figure:
    async with StandIn(keep_files=False) as discord:
        event, matches = Entrants(discord, discord.add_server(), "open", players), players // 2
        async with real_bot(discord):
            await event.sign_up(system="swiss")
            await asyncio.sleep(6)
            began = time.perf_counter()
            await event.start()
            async with asyncio.timeout(3 * THREADS_EVERY):
                while len(event.openings) < matches:  # noqa: ASYNC110 - the openings carry their own times
                    await asyncio.sleep(0.2)
    took = max(message.at for message in event.openings.values()) - began
    # A match needs two requests: its thread, and its first message.
    least = max(2 * matches / REQUESTS_A_SECOND, (matches - 1) // THREADS * THREADS_EVERY)
    measured, beside = f"{took:.1f} s: {took / least:.2f} times", f"the limits: {least:.1f} s"
    return Figure(f"Opening a round of {matches} matches", measured, beside, "1.5 times", took <= 1.5 * least)


async def _tick(ticks: list[float]) -> None:
    while True:
        ticks.append(time.perf_counter())
        await asyncio.sleep(0.001)


def _start(state: Tournament) -> Tournament:
    return entries.start(state, defaultdict(float), 0, by_hand=True)


def _finish_round(state: Tournament) -> Tournament:
    rng = Random(state.round)
    for each in state.pending:
        state = rounds.record(
            state, replace(each, result=PairingResult.PLAYED, winner=rng.choice(each.seeds), dealt=True)
        )
    return state
