"""`games.csv`: a server's finished games, with one row for each person in each."""

from __future__ import annotations

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Select, and_, exists, or_, select

from triadbot.features.daily.tables import daily_runs
from triadbot.features.races.queries import listed_in
from triadbot.features.races.race_board import in_final_order, outcome_word
from triadbot.features.referee.queries import rules_in
from triadbot.game.actions import DAY, SECOND, Ending, Kind, Outcome
from triadbot.game.daily import oldest_open
from triadbot.game.formats.puzzle import PUZZLE, Puzzle
from triadbot.game.formats.races import RACE, RACE_RUN, Race
from triadbot.game.formats.registry import MATCHES
from triadbot.play.limits import Allowance
from triadbot.play.tasks import Clock
from triadbot.spreadsheets import Cell, id_cell, row_bytes, spreadsheet, time_cell
from triadbot.store.database import Database
from triadbot.store.games import load_many
from triadbot.store.records import Record
from triadbot.store.tables import actions, games, is_member, members, seats

COLUMNS = (
    *("game", "format", "ended_at", "user_id", "name", "outcome", "score", "seconds", "opponent_id", "opponent_score"),
    *("deck", "started_at", "title", "rank", "run", "adjustment", "adjustment_reasons"),
)
_AT_ONCE = 200

SeenAmong = Callable[[Iterable[int]], Awaitable[set[int]]]
"""A function that takes channel ids, and returns those that the person who asked for the export can see."""


@dataclass(slots=True)
class Played:
    """One person's result in one game, which is one row of the export."""

    game_id: int
    format: str
    deck: str
    started_at: int
    ended_at: int
    user_id: int
    name: str | None
    outcome: str
    score: int | None
    millis: int | None
    opponent_id: int | None
    opponent_score: int | None
    title: str = ""
    rank: int | None = None
    run_id: int | None = None
    """In a race, this is the game number of the person's own run, and `game_id` is the number of the race."""
    adjustment: int | None = None
    reasons: str = ""


def finished_since(db: Connection, guild_id: int, since: int, oldest_open: int) -> dict[int, int]:
    """Finds the games to export, and maps each one's id to its channel's id. The game that ended last is first.

    `oldest_open` is the earliest day whose Daily is still open in some time zone. A Daily is left out until it has
    closed everywhere and its last run has ended. An unsolved Daily is always left out, since a server is never told who
    failed. A race is listed once, without its racers' own runs.
    """
    still_going = select(daily_runs.c.day).where(daily_runs.c.day < oldest_open, ~daily_runs.c.over)
    solved = exists().where(seats.c.game_id == games.c.id, seats.c.outcome == Outcome.SOLVED.value)
    is_public = or_(games.c.day.is_(None), and_(games.c.day < oldest_open, games.c.day.not_in(still_going), solved))
    finished = (
        select(games.c.id, games.c.channel_id)
        .filter_by(guild_id=guild_id)
        .where(games.c.ended_at >= since, is_public, games.c.format != RACE_RUN.key)
    )
    return {row.id: row.channel_id for row in db.execute(finished.order_by(games.c.ended_at.desc(), games.c.id.desc()))}


def people_in(db: Connection, game_ids: Sequence[int]) -> list[Played]:
    """Returns each person's result in each of these games, as the rows of the export.

    Someone whom the server has excluded from its rankings is listed only in matches, since those are their opponents'
    results too.
    """
    other = seats.alias()
    is_match = games.c.format.in_([each.key for each in MATCHES])
    rows: Select[*tuple[Any, ...]] = (
        select(
            *games.c["id", "format", "deck", "started_at", "ended_at"],
            seats.c.user_id,
            members.c.name,
            *seats.c["outcome", "score", "millis"],
            *other.c["user_id", "score"],
        )
        .join_from(seats, games)
        .outerjoin(members, is_member(games.c.guild_id, seats.c.user_id))
        .outerjoin(other, and_(is_match, other.c.game_id == seats.c.game_id, other.c.seat == 1 - seats.c.seat))
        .where(games.c.id.in_(game_ids), games.c.ended_at.is_not(None), seats.c.outcome.is_not(None))
        .where(seats.c.user_id.is_not(None), seats.c.left_out.is_(None), or_(is_match, members.c.excluded.is_not(True)))
        .order_by(seats.c.game_id, seats.c.seat)
    )
    shared = select(games.c.id).where(games.c.id.in_(game_ids), games.c.format.in_([PUZZLE.key, RACE.key]))
    played = [Played(*row) for row in db.execute(rows)]
    by_person = {(each.game_id, each.user_id): each for each in played}
    _add_adjustments(db, game_ids, by_person)
    for record in load_many(db, db.scalars(shared).all()):
        state = record.replay()
        if isinstance(state, Race):
            played += _racers(db, record, state)
        elif isinstance(state, Puzzle):
            _add_puzzle_ranks(record, state, by_person)
    own_decks = _own_decks(db, game_ids)
    for each in played:
        each.deck = own_decks.get(each.game_id, each.deck)
    return played


def _own_decks(db: Connection, game_ids: Sequence[int]) -> dict[int, str]:
    """Maps each of these games that was played on a host's deck to the name that the deck had then."""
    rows = db.execute(select(*games.c["id", "format", "numbers"]).where(games.c.id.in_(game_ids)))
    return {row.id: rules.own_deck.name for row in rows if (rules := rules_in(row)) and rules.own_deck}


def _add_adjustments(db: Connection, game_ids: Sequence[int], by_person: Mapping[tuple[int, int], Played]) -> None:
    made = (
        select(actions.c.game_id, seats.c.user_id, actions.c.number, actions.c.reason)
        .join_from(actions, seats, and_(seats.c.game_id == actions.c.game_id, seats.c.seat == actions.c.seat))
        .where(actions.c.game_id.in_(game_ids), actions.c.kind == Kind.ADJUST.value)
        .order_by(actions.c.seq)
    )
    for game_id, user_id, points, reason in db.execute(made):
        if each := by_person.get((game_id, user_id)):
            each.adjustment = (each.adjustment or 0) + points
            each.reasons = "; ".join(filter(None, [each.reasons, reason]))


def _add_puzzle_ranks(record: Record, puzzle: Puzzle, by_person: Mapping[tuple[int, int], Played]) -> None:
    for standing in puzzle.standings(record.counted_seats):
        if each := by_person.get((record.id, record.players[standing.seat].user_id or 0)):
            each.title = puzzle.hosting.title if puzzle.hosting else ""
            each.rank = standing.rank if puzzle.ending is Ending.PLAYED_OUT else None


def _racers(db: Connection, record: Record, race: Race) -> list[Played]:
    times = record.started_at, record.lines[-1].entry.action.at
    return [
        Played(
            *(record.id, RACE_RUN.key, race.deck.value, *times, each.player.user_id, each.player.name),
            outcome=outcome_word(each),
            score=None,
            millis=each.progress.millis if race.has_results else None,
            opponent_id=None,
            opponent_score=None,
            title=race.rules.title,
            rank=each.rank,
            run_id=each.run_id,
        )
        for each in in_final_order(listed_in(db, record.id))
        if each.player.user_id
    ]


@dataclass(frozen=True, slots=True)
class Sheet:
    """One CSV file of an export. `games` is how many games it lists, and none of them ended before `since`."""

    data: bytes
    games: int
    since: int
    is_last: bool


class ServerRecords:
    def __init__(self, db: Database, clock: Clock, limit: Allowance) -> None:
        self._db, self._clock, self._limit = db, clock, limit

    async def export(
        self, guild_id: int, user_id: int, days: int, most_bytes: int, seen_among: SeenAmong
    ) -> AsyncIterator[Sheet]:
        """Yields the games of the last `days` days as CSV files, each of at most `most_bytes` bytes.

        The first spreadsheet has the newest games. Each lists its games in the order in which they ended.
        """
        now, head = self._clock.now(), spreadsheet(COLUMNS, [])
        since = now - days * DAY
        channels = await self._db.read_long(finished_since, guild_id, since, oldest_open(now))
        self._limit.spend(user_id, len(channels))
        seen = await seen_among(channels.values())
        ids = [game_id for game_id, channel_id in channels.items() if channel_id in seen]
        kept: list[bytes] = []
        size, oldest = len(head), since
        # The work is done in parts and off the event loop, so that no game and no other export waits for it.
        for start in range(0, len(ids), _AT_ONCE):
            some = ids[start : start + _AT_ONCE]
            for ended_at, rows in await asyncio.to_thread(_written, some, await self._db.read_long(people_in, some)):
                if kept and size + len(rows) > most_bytes:
                    yield Sheet(head + b"".join(reversed(kept)), len(kept), oldest, is_last=False)
                    kept, size = [], len(head)
                kept.append(rows)
                size, oldest = size + len(rows), ended_at
        yield Sheet(head + b"".join(reversed(kept)), len(kept), since, is_last=True)


def _written(ids: Iterable[int], people: Iterable[Played]) -> list[tuple[int, bytes]]:
    """Returns each game's end time with its rows as CSV bytes. A game with nobody to list is skipped."""
    by_game = defaultdict(list)
    for each in people:
        by_game[each.game_id].append(each)
    return [
        (rows[0].ended_at, b"".join(row_bytes(_row(each)) for each in rows))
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
        played.title,
        played.rank,
        played.run_id,
        played.adjustment,
        played.reasons,
    ]
