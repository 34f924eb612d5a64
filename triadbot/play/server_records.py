"""`games.csv`: a server's finished games, for its hosts."""

from __future__ import annotations

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass

from triadbot.game.actions import DAY, SECOND
from triadbot.game.daily import oldest_open
from triadbot.play.clock import Clock
from triadbot.play.limits import ExportLimit
from triadbot.play.spreadsheets import Cell, id_cell, row_bytes, spreadsheet, time_cell
from triadbot.store import server_records as stored
from triadbot.store.database import Database
from triadbot.store.server_records import Played

COLUMNS = (
    *("game", "format", "ended_at", "user_id", "name", "outcome", "score", "seconds", "opponent_id", "opponent_score"),
    *("deck", "started_at"),
)
_AT_ONCE = 200

SeenAmong = Callable[[Iterable[int]], Awaitable[set[int]]]
"""Gets the ids of channels, and returns those that the person who asks can see."""


@dataclass(frozen=True, slots=True)
class Export:
    data: bytes
    games: int
    since: int
    is_cut: bool = False


@dataclass(frozen=True, slots=True)
class _Game:
    ended_at: int
    rows: bytes


class ServerRecords:
    def __init__(self, db: Database, clock: Clock, limit: ExportLimit) -> None:
        self._db, self._clock, self._limit = db, clock, limit

    async def export(self, guild_id: int, user_id: int, days: int, most_bytes: int, seen_among: SeenAmong) -> Export:
        """As many of the newest games as fit, each whole, and the oldest of them first."""
        now, head = self._clock.now(), spreadsheet(COLUMNS, [])
        since = now - days * DAY
        channels = await self._db.read_long(stored.finished_since, guild_id, since, oldest_open(now))
        self._limit.spend(user_id, len(channels))
        seen = await seen_among(channels.values())
        ids = [game_id for game_id, channel_id in channels.items() if channel_id in seen]
        kept: list[bytes] = []
        room = most_bytes - len(head)
        # In parts, and off the event loop, so that neither play nor anyone else's export waits for it.
        for start in range(0, len(ids), _AT_ONCE):
            some = ids[start : start + _AT_ONCE]
            for game in await asyncio.to_thread(_written, some, await self._db.read_long(stored.people_in, some)):
                if (room := room - len(game.rows)) < 0:
                    return Export(head + b"".join(reversed(kept)), len(kept), game.ended_at, is_cut=True)
                kept.append(game.rows)
        return Export(head + b"".join(reversed(kept)), len(kept), since)


def _written(ids: Iterable[int], people: Iterable[Played]) -> list[_Game]:
    by_game = defaultdict(list)
    for each in people:
        by_game[each.game_id].append(each)
    return [
        _Game(rows[0].ended_at, b"".join(row_bytes(_row(each)) for each in rows))
        for game_id in ids
        if (rows := by_game[game_id])
    ]


def _row(played: Played) -> list[Cell]:
    return [
        played.game_id,
        played.format,
        time_cell(played.ended_at),
        id_cell(played.user_id),
        played.name,
        played.outcome,
        played.score,
        None if played.millis is None else played.millis / SECOND,
        id_cell(played.opponent_id),
        played.opponent_score,
        played.deck,
        time_cell(played.started_at),
    ]
