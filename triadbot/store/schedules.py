"""Scheduled posts: when each is next due, and one row for each day's post."""

from __future__ import annotations

from dataclasses import dataclass, fields
from datetime import date

from sqlalchemy import Connection, delete, select, update

from triadbot.game.formats.format import AnyFormat
from triadbot.game.formats.registry import FORMATS
from triadbot.store.sql import insert_new, upsert
from triadbot.store.tables.dailies import posts, schedules


@dataclass(frozen=True, slots=True)
class Schedule:
    guild_id: int
    post: AnyFormat
    channel_id: int
    minute: int
    zone: str
    role_id: int | None
    due_at: int
    problem: str | None = None
    """Why the last post could not be made."""


@dataclass(frozen=True, slots=True)
class Claim:
    guild_id: int
    post: AnyFormat
    date: str
    claimed_at: int
    game_id: int | None = None
    sent: bool = False


def _values(row: Schedule | Claim) -> dict[str, object]:
    return {field.name: getattr(row, field.name) for field in fields(row)} | {"post": row.post.key}


def save(db: Connection, schedule: Schedule) -> None:
    upsert(db, schedules, _values(schedule), _values(schedule))


def remove(db: Connection, guild_id: int, post: AnyFormat | None) -> None:
    """One of a server's schedules, or all."""
    mine = delete(schedules).filter_by(guild_id=guild_id)
    db.execute(mine.filter_by(post=post.key) if post else mine)


def of_server(db: Connection, guild_id: int) -> list[Schedule]:
    rows = db.execute(select(schedules).filter_by(guild_id=guild_id).order_by(schedules.c.post))
    return [Schedule(**{**row, "post": FORMATS[row["post"]]}) for row in rows.mappings()]


def due_by(db: Connection, at: int) -> list[Schedule]:
    rows = db.execute(select(schedules).where(schedules.c.due_at <= at).order_by(schedules.c.due_at))
    return [Schedule(**{**row, "post": FORMATS[row["post"]]}) for row in rows.mappings()]


def advance(db: Connection, schedule: Schedule, due_at: int, problem: str | None) -> None:
    """Moves a schedule on, unless an admin has changed it since it was read."""
    key = {"guild_id": schedule.guild_id, "post": schedule.post.key, "due_at": schedule.due_at}
    db.execute(update(schedules).filter_by(**key).values(due_at=due_at, problem=problem))


def is_sent(db: Connection, guild_id: int, post: AnyFormat, day: date) -> bool:
    return bool(db.scalar(select(posts.c.sent).filter_by(guild_id=guild_id, post=post.key, date=day.isoformat())))


def claim(db: Connection, schedule: Schedule, day: date, now: int) -> tuple[Claim, bool]:
    """The row for one day's post, and whether it is new."""
    key = {"guild_id": schedule.guild_id, "post": schedule.post.key, "date": day.isoformat()}
    fresh = Claim(schedule.guild_id, schedule.post, day.isoformat(), now)
    if insert_new(db, posts, _values(fresh)):
        return fresh, True
    return Claim(**{**db.execute(select(posts).filter_by(**key)).mappings().one(), "post": schedule.post}), False


def amend(db: Connection, claim: Claim, /, **changes: int) -> None:
    db.execute(update(posts).filter_by(guild_id=claim.guild_id, post=claim.post.key, date=claim.date).values(changes))
