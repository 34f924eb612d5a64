"""Live matches on one core and one token, by keypad and typed, beside the floor. And the same on PostgreSQL."""

from __future__ import annotations

import asyncio
import os
import secrets
from collections.abc import AsyncIterator, Awaitable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from typing import TypeVar

from sqlalchemy import func, select

from benchmarks.crowd import CALL_EVERY, WARM_UP, Crowd, Move, waits
from benchmarks.rig import Figure, cpu_seconds, floor_bot, ms, percentile, real_bot, resident
from tests.rig.process import BotProcess
from tests.rig.standin import StandIn
from triadbot.store.database import Database
from triadbot.store.tables.games import actions

T = TypeVar("T")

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

    def faults(self) -> Figure:
        crowd, calls = self.crowd, len(_calls(self.crowd.moves))
        unanswered = sum(move.wait is None for move in crowd.moves)
        faults = self.refused, unanswered, calls - self.stored, crowd.time_outs + crowd.skipped
        return Figure(
            "… refusals by Discord, moves unanswered, calls not stored, turns lost",
            ", ".join(map(str, faults)),
            f"{calls:,} calls, {crowd.rounds:,} rounds ended",
            "0",
            not any(faults),
        )


async def keypad(matches: int = KEYPAD_MATCHES, seconds: int = KEYPAD_SECONDS) -> list[Figure]:
    ours, floors, floor_busy = await _beside_the_floor(matches, seconds, keypad=True)
    moves, each = ours.crowd.moves, ours.memory / matches / 1000
    return [
        *_ratios(f"{matches:,} keypad matches, {ours.rate:.0f} presses a second: every press", moves, floors),
        *_ratios("… only the presses that make a call", _calls(moves), _calls(floors), has_target=False),
        ours.faults(),
        Figure("… share of the core in use", f"{ours.busy:.0%}", f"the floor: {floor_busy:.0%}"),
        Figure("… memory for each live match", f"{each:.0f} kB"),
    ]


async def typed(seconds: int = TYPED_SECONDS) -> list[Figure]:
    ours, floors, floor_busy = await _beside_the_floor(TYPED_A_SECOND * CALL_EVERY, seconds, keypad=False)
    return [
        *_ratios(f"{ours.rate:.0f} typed calls a second", ours.crowd.moves, floors),
        ours.faults(),
        Figure("… bot-token requests a second, deals included", f"{ours.requests:.0f}", "the limit: 50"),
        Figure("… share of the core in use", f"{ours.busy:.0%}", f"the floor: {floor_busy:.0%}"),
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
        played[0].faults(),
    ]


async def _beside_the_floor(matches: int, seconds: int, *, keypad: bool) -> tuple[Played, list[Move], float]:
    async with StandIn(history=3) as discord:
        ours = await _play(discord, matches, seconds, keypad=keypad)
        async with floor_bot(discord, ours.crowd.sample) as floor:
            floors, busy = await _busy(floor, ours.crowd.replay(), WARM_UP - CALL_EVERY, seconds)
    if discord.traffic.rate_limited > ours.refused or any(move.wait is None for move in floors):
        raise RuntimeError("The floor was refused, or left a move unanswered, so it is no baseline.")
    return ours, floors, busy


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


def _ratios(what: str, ours: Sequence[Move], floors: Sequence[Move], *, has_target: bool = True) -> list[Figure]:
    figures = []
    for name, share, most in ((f"{what}, median", 0.5, 2), ("… 99th percentile", 0.99, 4)):
        wait, floor = percentile(waits(ours), share), percentile(waits(floors), share)
        figure = Figure(name, f"{ms(wait)}: {wait / floor:.1f} times", f"the floor: {ms(floor)}")
        figures.append(replace(figure, target=f"{most} times", met=wait <= most * floor) if has_target else figure)
    return figures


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
