"""Live matches on one core and one token, by keypad and typed, beside the floor. And the same on PostgreSQL."""

from __future__ import annotations

import asyncio
import os
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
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
from triadbot.store.tables.games import actions

T = TypeVar("T")

# The host's speed can change between the real bot's minute and the floor's, so one pair proves little.
PAIRS = 3
KEYPAD_MATCHES, KEYPAD_SECONDS = 1000, 48
TYPED_A_SECOND, TYPED_SECONDS = 40, 24
COMPARED_MATCHES, COMPARED_SECONDS = 200, 8
_CALLS_STORED = select(func.count()).where(actions.c.kind.in_(["hap", "gyul"]))


@dataclass(frozen=True, slots=True)
class Played:
    crowd: Crowd
    seconds: float
    busy: float
    """The share of its core that the bot used."""
    memory: int
    """What it grew by, from idle."""
    stored: int
    requests: float
    """A second, with the bot's token."""
    refused: int

    @property
    def rate(self) -> float:
        return len(waits(self.crowd.moves)) / self.seconds

    @property
    def faults(self) -> tuple[int, int, int, int]:
        crowd = self.crowd
        unanswered = sum(move.wait is None for move in crowd.moves)
        return self.refused, unanswered, len(_calls(crowd.moves)) - self.stored, crowd.time_outs + crowd.skipped


@dataclass(frozen=True, slots=True)
class Pair:
    """The real bot, and then the floor with the same moves."""

    ours: Played
    floors: list[Move]
    floor_busy: float


async def keypad(matches: int = KEYPAD_MATCHES, seconds: int = KEYPAD_SECONDS) -> list[Figure]:
    pairs = [await _beside_the_floor(matches, seconds, keypad=True) for _ in range(PAIRS)]
    rate, each = median(pair.ours.rate for pair in pairs), median(pair.ours.memory for pair in pairs) / matches / 1000
    return [
        *_ratios(f"{matches:,} keypad matches, {rate:.0f} presses a second: every press", pairs),
        *_ratios("… only the presses that make a call", pairs, _calls, has_target=False),
        _faults([pair.ours for pair in pairs]),
        _share_of_the_core(pairs),
        Figure("… memory for each live match", f"{each:.0f} kB"),
    ]


async def typed(seconds: int = TYPED_SECONDS) -> list[Figure]:
    pairs = [await _beside_the_floor(TYPED_A_SECOND * CALL_EVERY, seconds, keypad=False) for _ in range(PAIRS)]
    rate, requests = median(pair.ours.rate for pair in pairs), median(pair.ours.requests for pair in pairs)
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
                played.append(await _play(discord, COMPARED_MATCHES, COMPARED_SECONDS, keypad=True, database=database))
    ours, on_sqlite = (waits(_calls(each.crowd.moves)) for each in played)
    return [
        *(
            Figure(name, ms(percentile(ours, share)), f"on SQLite: {ms(percentile(on_sqlite, share))}")
            for name, share in ((f"{what}, median", 0.5), ("… 95th percentile", 0.95))
        ),
        _faults(played[:1]),
    ]


async def _beside_the_floor(matches: int, seconds: int, *, keypad: bool) -> Pair:
    async with StandIn(history=3) as discord:
        ours = await _play(discord, matches, seconds, keypad=keypad)
        async with floor_bot(discord, ours.crowd.sample) as floor:
            floors, busy = await _busy(floor, ours.crowd.replay(), WARM_UP - CALL_EVERY, seconds)
    if discord.traffic.rate_limited > ours.refused or any(move.wait is None for move in floors):
        raise RuntimeError("The floor was refused, or left a move unanswered, so it is no baseline.")
    return Pair(ours, floors, busy)


async def _play(discord: StandIn, matches: int, seconds: int, *, keypad: bool, database: str | None = None) -> Played:
    crowd, requests = Crowd(discord, matches, keypad=keypad), []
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
    return Played(
        crowd, seconds, busy, memory, stored, (requests[1] - requests[0]) / seconds, discord.traffic.rate_limited
    )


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


def _calls(moves: Sequence[Move]) -> list[Move]:
    return [move for move in moves if move.is_call]


def _ratios(
    what: str, pairs: Sequence[Pair], among: Callable[[Sequence[Move]], list[Move]] = list, *, has_target: bool = True
) -> list[Figure]:
    """Each is the middle one of the pairs' ratios, with that pair's times."""
    figures = []
    for name, share, most in ((f"{what}, median", 0.5, 2), ("… 99th percentile", 0.99, 4)):
        times = [
            [percentile(waits(among(moves)), share) for moves in (each.ours.crowd.moves, each.floors)] for each in pairs
        ]
        ratios = sorted((wait / floor, wait, floor) for wait, floor in times)
        ratio, wait, floor = ratios[len(ratios) // 2]
        spread = f"{ratios[0][0]:.1f} to {ratios[-1][0]:.1f}"
        figure = Figure(name, f"{ms(wait)}: {ratio:.1f} times ({spread})", f"the floor: {ms(floor)}")
        figures.append(replace(figure, target=f"{most} times", met=ratio <= most) if has_target else figure)
    return figures


def _faults(played: Sequence[Played]) -> Figure:
    faults = [sum(counts) for counts in zip(*(each.faults for each in played), strict=True)]
    calls, rounds = sum(len(_calls(each.crowd.moves)) for each in played), sum(each.crowd.rounds for each in played)
    return Figure(
        "… refusals by Discord, moves unanswered, calls not stored, turns lost",
        ", ".join(map(str, faults)),
        f"{calls:,} calls, {rounds:,} rounds ended",
        "0",
        not any(faults),
    )


def _share_of_the_core(pairs: Sequence[Pair]) -> Figure:
    ours, floors = median(pair.ours.busy for pair in pairs), median(pair.floor_busy for pair in pairs)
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
