"""Stores each schedule with the time of its next post, and a record (a `Claim`) of each day's post."""

from __future__ import annotations

from dataclasses import dataclass, fields

from sqlalchemy import BigInteger, Boolean, Column, Connection, Integer, Table, Text, delete, false, select, update

from triadbot.game.actions import DAY
from triadbot.game.formats.format import AnyFormat
from triadbot.game.formats.registry import FORMATS
from triadbot.store import agenda
from triadbot.store.records import Place
from triadbot.store.tables import insert_new, key_column, metadata, upsert

schedules = Table(
    "schedules",
    metadata,
    key_column("guild_id"),
    Column("post", Text, primary_key=True),
    Column("channel_id", BigInteger, nullable=False),
    Column("minute", Integer, nullable=False),
    Column("zone", Text, nullable=False),
    Column("role_id", BigInteger),
    Column("due_at", BigInteger, nullable=False),
    Column("problem", Text),
    Column("role_deleted", Boolean, nullable=False, server_default=false()),
)

# Each row is a `Claim`.
posts = Table(
    "posts",
    metadata,
    key_column("guild_id"),
    Column("post", Text, primary_key=True),
    Column("date", Text, primary_key=True),
    Column("claimed_at", BigInteger, nullable=False),
    Column("game_id", BigInteger),
    Column("sent", Boolean, nullable=False),
)

POST = "post"
"""This is the kind of a schedule's item on the agenda."""

_CLAIMS_KEPT = 7 * DAY


@dataclass(frozen=True, slots=True)
class Schedule:
    guild_id: int
    post: AnyFormat
    channel_id: int
    minute: int
    zone: str
    """This is empty when the schedule follows the server's zone."""
    role_id: int | None
    due_at: int
    problem: str | None = None
    """This says why the last post could not be made, if it could not."""
    role_deleted: bool = False

    @property
    def place(self) -> Place:
        return Place(self.guild_id, self.channel_id)

    @property
    def role_to_notify(self) -> int | None:
        return None if self.role_deleted else self.role_id


@dataclass(frozen=True, slots=True)
class Claim:
    """The record of one day's post. It is stored before the send, so a crash or a new time never posts a day twice."""

    guild_id: int
    post: AnyFormat
    date: str
    """This is a Daily's number, or for a hunt or a puzzle the date in the schedule's zone."""
    claimed_at: int
    game_id: int | None = None
    sent: bool = False


def _values(row: Schedule | Claim) -> dict[str, object]:
    return {field.name: getattr(row, field.name) for field in fields(row)} | {"post": row.post.key}


def _item_key(guild_id: int, post: AnyFormat) -> str:
    return f"{guild_id} {post.key}"


def save(db: Connection, schedule: Schedule) -> None:
    upsert(db, schedules, _values(schedule))
    agenda.put(db, agenda.Item(POST, _item_key(schedule.guild_id, schedule.post), schedule.due_at, schedule.guild_id))


def remove(db: Connection, guild_id: int, post: AnyFormat | None) -> list[Schedule]:
    """Deletes a server's schedule of one format, or all of them if `post` is None, and returns what it deleted."""
    removed = [each for each in of_server(db, guild_id) if post in (None, each.post)]
    for each in removed:
        db.execute(delete(schedules).filter_by(guild_id=guild_id, post=each.post.key))
        agenda.remove(db, POST, _item_key(guild_id, each.post))
    return removed


def of_server(db: Connection, guild_id: int) -> list[Schedule]:
    rows = db.execute(select(schedules).filter_by(guild_id=guild_id).order_by(schedules.c.post))
    return [Schedule(**{**row, "post": FORMATS[row["post"]]}) for row in rows.mappings()]


def find(db: Connection, guild_id: int, format_key: str) -> Schedule | None:
    return next((each for each in of_server(db, guild_id) if each.post.key == format_key), None)


def of_item(db: Connection, item: agenda.Item) -> Schedule | None:
    return find(db, item.guild_id, item.key.split()[1])


def advance(db: Connection, schedule: Schedule, due_at: int, problem: str | None) -> None:
    """Stores when a schedule's next post is due, and any `problem` that stopped its last post.

    It does nothing if an admin has changed the due time since `schedule` was read.
    """
    key = {"guild_id": schedule.guild_id, "post": schedule.post.key, "due_at": schedule.due_at}
    db.execute(update(schedules).filter_by(**key).values(due_at=due_at, problem=problem))
    agenda.move_on(db, agenda.Item(POST, _item_key(schedule.guild_id, schedule.post), schedule.due_at), due_at)


def note_deleted_role(db: Connection, schedule: Schedule) -> None:
    db.execute(
        update(schedules).filter_by(guild_id=schedule.guild_id, role_id=schedule.role_id).values(role_deleted=True)
    )


def claims(db: Connection, schedule: Schedule) -> list[Claim]:
    """Returns the schedule's claims of the last seven days."""
    rows = db.execute(select(posts).filter_by(guild_id=schedule.guild_id, post=schedule.post.key))
    return [Claim(**{**row, "post": schedule.post}) for row in rows.mappings()]


def claim(db: Connection, schedule: Schedule, date: str, now: int) -> tuple[Claim, bool]:
    """Stores a claim for one day's post, unless the day has a claim. Returns the day's claim, and whether it is new."""
    fresh = Claim(schedule.guild_id, schedule.post, date, now)
    if insert_new(db, posts, _values(fresh)):
        return fresh, True
    return next(each for each in claims(db, schedule) if each.date == date), False


def amend(db: Connection, claim: Claim, /, **changes: int) -> None:
    db.execute(update(posts).filter_by(guild_id=claim.guild_id, post=claim.post.key, date=claim.date).values(changes))


def drop_old_claims(db: Connection, now: int) -> None:
    db.execute(delete(posts).where(posts.c.claimed_at < now - _CLAIMS_KEPT))
