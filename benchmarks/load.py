"""Live matches on one core and one token, by keypad and typed, beside the floor. And the same on PostgreSQL."""

from __future__ import annotations

import asyncio
import os
import secrets
from collections.abc import AsyncIterator, Awaitable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from statistics import median
from typing import TypeVar

from sqlalchemy import func, select

from benchmarks.crowd import CALL_EVERY, WARM_UP, Crowd, Move, waits
from benchmarks.rig import Figure, cpu_seconds, floor_bot, ms, percentile, real_bot, resident
from tests.rig.process import BotProcess
from tests.rig.standin import StandIn
from triadbot.store.database import Database
from triadbot.store.tables import actions

T = TypeVar("T")

# The host's speed can change between the real bot's minute and the floor's, so one pair proves little.
PAIRS = 3
KEYPAD_MATCHES, KEYPAD_SECONDS = 1000, 48
TYPED_A_SECOND, TYPED_SECONDS = 40, 24
COMPARED_MATCHES, COMPARED_SECONDS = 200, 8
_CALLS_STORED = select(func.count()).where(actions.c.kind.in_(["hap", "gyul"]))


@dataclass(frozen=True, slots=True)
class Timed:
    waits: list[float]
    call_waits: list[float]
    busy: float
    """The share of its core that the bot used."""


@dataclass(frozen=True, slots=True)
class Played:
    """Numbers alone. Keeping the moves would keep their whole stand-in, and slow the next one down."""

    timed: Timed
    memory: int
    """What the bot grew by, from idle."""
    requests: float
    """A second, with the bot's token."""
    calls: int
    rounds: int
    faults: tuple[int, int, int, int]


@dataclass(frozen=True, slots=True)
class Pair:
    """The real bot, and then the floor with the same moves."""

    ours: Played
    floor: Timed


async def keypad(matches: int = KEYPAD_MATCHES, seconds: int = KEYPAD_SECONDS) -> list[Figure]:
    pairs = [await _beside_the_floor(matches, seconds, keypad=True) for _ in range(PAIRS)]
    rate, each = _moves(pairs) / seconds, median(pair.ours.memory for pair in pairs) / matches / 1000
    return [
        *_ratios(f"{matches:,} keypad matches, {rate:.0f} presses a second: every press", pairs),
        *_ratios("… only the presses that make a call", pairs, only_calls=True),
        _faults([pair.ours for pair in pairs]),
        _share_of_the_core(pairs),
        Figure("… memory for each live match", f"{each:.0f} kB"),
    ]


async def typed(seconds: int = TYPED_SECONDS) -> list[Figure]:
    pairs = [await _beside_the_floor(TYPED_A_SECOND * CALL_EVERY, seconds, keypad=False) for _ in range(PAIRS)]
    rate, requests = _moves(pairs) / seconds, median(pair.ours.requests for pair in pairs)
    return [
        *_ratios(f"{rate:.0f} typed calls a second", pairs),
        _faults([pair.ours for pair in pairs]),
        Figure("… bot-token requests a second, deals included", f"{requests:.0f}", "the limit: 50"),
        _share_of_the_core(pairs),
    ]


async def postgres() -> list[Figure]:
    what = f"The press that makes a call, on PostgreSQL, in {COMPARED_MATCHES} matches"
    if not (server := os.environ.get("TEST_POSTGRES_URL")):
        return [Figure(what, "not measured: TEST_POSTGRES_URL is not set")]
    played = []
    async with _new_database(server) as url:
        for database in (url, None):
            async with StandIn(history=3) as discord:
                crowd = Crowd(discord, COMPARED_MATCHES, keypad=True)
                played.append(await _play(discord, crowd, COMPARED_SECONDS, database))
    ours, on_sqlite = (each.timed.call_waits for each in played)
    return [
        *(
            Figure(name, ms(percentile(ours, share)), f"on SQLite: {ms(percentile(on_sqlite, share))}")
            for name, share in ((f"{what}, median", 0.5), ("… 95th percentile", 0.95))
        ),
        _faults(played[:1]),
    ]


async def _beside_the_floor(matches: int, seconds: int, *, keypad: bool) -> Pair:
    async with StandIn(history=3) as discord:
        crowd = Crowd(discord, matches, keypad=keypad)
        ours = await _play(discord, crowd, seconds)
        discord.traffic.clear()
        async with floor_bot(discord, crowd.sample) as floor:
            floors, busy = await _busy(floor, crowd.replay(), WARM_UP - CALL_EVERY, seconds)
    if discord.traffic.rate_limited or any(move.wait is None for move in floors):
        raise RuntimeError("The floor was refused, or left a move unanswered, so it is no baseline.")
    return Pair(ours, _timed(floors, busy))


async def _play(discord: StandIn, crowd: Crowd, seconds: int, database: str | None = None) -> Played:
    requests = []
    async with real_bot(discord, database=database) as bot:
        idle = resident(bot)
        await crowd.open()
        for after in (WARM_UP, WARM_UP + seconds):
            asyncio.get_running_loop().call_later(after, lambda: requests.append(bot_token_requests(discord)))
        _, busy = await _busy(bot, crowd.play(seconds), WARM_UP, seconds)
        memory = resident(bot) - idle
        await bot.kill()
        db = Database(str(bot.database))
        stored = await db.read(lambda connection: connection.scalar(_CALLS_STORED))
        await db.close()
    calls, unanswered = sum(move.is_call for move in crowd.moves), sum(move.wait is None for move in crowd.moves)
    faults = discord.traffic.rate_limited, unanswered, calls - stored, crowd.time_outs + crowd.skipped
    return Played(_timed(crowd.moves, busy), memory, (requests[1] - requests[0]) / seconds, calls, crowd.rounds, faults)


def bot_token_requests(discord: StandIn) -> int:
    traffic = discord.traffic
    return traffic.count() - traffic.count("* /interactions/*") - traffic.count("* /webhooks/*")


async def _busy(bot: BotProcess, work: Awaitable[T], after: float, seconds: float) -> tuple[T, float]:
    """The work's result, and the share of a core that the bot used for a part of that time."""
    working = asyncio.ensure_future(work)
    await asyncio.sleep(after)
    before = cpu_seconds(bot)
    await asyncio.sleep(seconds)
    used = cpu_seconds(bot) - before
    return await working, used / seconds


def _timed(moves: Sequence[Move], busy: float) -> Timed:
    return Timed(waits(moves), waits(move for move in moves if move.is_call), busy)


def _moves(pairs: Sequence[Pair]) -> float:
    return median(len(pair.ours.timed.waits) for pair in pairs)


def _ratios(what: str, pairs: Sequence[Pair], *, only_calls: bool = False) -> list[Figure]:
    """Each is the middle one of the pairs' ratios, with that pair's times."""
    figures = []
    for name, share, most in ((f"{what}, median", 0.5, 2), ("… 99th percentile", 0.99, 4)):
        times = [
            [percentile(each.call_waits if only_calls else each.waits, share) for each in (pair.ours.timed, pair.floor)]
            for pair in pairs
        ]
        ratios = sorted((wait / floor, wait, floor) for wait, floor in times)
        ratio, wait, floor = ratios[len(ratios) // 2]
        spread = f"{ratios[0][0]:.1f} to {ratios[-1][0]:.1f}"
        figure = Figure(name, f"{ms(wait)}: {ratio:.1f} times ({spread})", f"the floor: {ms(floor)}")
        figures.append(figure if only_calls else replace(figure, target=f"{most} times", met=ratio <= most))
    return figures


def _faults(played: Sequence[Played]) -> Figure:
    faults = [sum(counts) for counts in zip(*(each.faults for each in played), strict=True)]
    calls, rounds = sum(each.calls for each in played), sum(each.rounds for each in played)
    return Figure(
        "… refusals by Discord, moves unanswered, calls not stored, turns lost",
        ", ".join(map(str, faults)),
        f"{calls:,} calls, {rounds:,} rounds ended",
        "0",
        not any(faults),
    )


def _share_of_the_core(pairs: Sequence[Pair]) -> Figure:
    ours, floors = median(pair.ours.timed.busy for pair in pairs), median(pair.floor.busy for pair in pairs)
    return Figure("… share of the core in use", f"{ours:.0%}", f"the floor: {floors:.0%}")


@asynccontextmanager
async def _new_database(server: str) -> AsyncIterator[str]:
    import asyncpg

    name, admin = f"benchmark_{secrets.token_hex(6)}", await asyncpg.connect(server)
    await admin.execute(f"CREATE DATABASE {name}")
    try:
        yield f"{server.rpartition('/')[0]}/{name}"
    finally:
        await admin.execute(f"DROP DATABASE {name} WITH (FORCE)")
        await admin.close()
