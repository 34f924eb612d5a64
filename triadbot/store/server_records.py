"""A server's finished games, one row for each person in each."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Select, and_, exists, or_, select

from triadbot.features.daily.tables import daily_runs
from triadbot.game.actions import Outcome
from triadbot.game.formats.registry import FORMATS
from triadbot.store.tables.games import games, seats
from triadbot.store.tables.people import is_member, members


@dataclass(frozen=True, slots=True)
class Played:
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


def finished_since(db: Connection, guild_id: int, since: int, oldest_open: int) -> dict[int, int]:
    """Each game's channel, by the game's id. The last to end comes first.

    A Daily is left out until it has closed everywhere and its last run has ended. One that was not solved is always
    left out, since a server is never told who failed.
    """
    still_going = select(daily_runs.c.day).where(daily_runs.c.day < oldest_open, ~daily_runs.c.over)
    solved = exists().where(seats.c.game_id == games.c.id, seats.c.outcome == Outcome.SOLVED.value)
    is_public = or_(games.c.day.is_(None), and_(games.c.day < oldest_open, games.c.day.not_in(still_going), solved))
    finished = (
        select(games.c.id, games.c.channel_id).filter_by(guild_id=guild_id).where(games.c.ended_at >= since, is_public)
    )
    return {row.id: row.channel_id for row in db.execute(finished.order_by(games.c.ended_at.desc(), games.c.id.desc()))}


def people_in(db: Connection, game_ids: Sequence[int]) -> list[Played]:
    """Someone whom the server has excluded is listed only in matches, which are their opponents' records too."""
    other = seats.alias()
    is_match = games.c.format.in_([key for key, each in FORMATS.items() if each.is_match])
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
    return [Played(*row) for row in db.execute(rows)]
