"""Stores the agenda's items. Add an item in the same transaction as its cause, so that a crash can't lose it."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import asdict, dataclass
from functools import lru_cache
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, and_, bindparam, case, delete, func, select, update

from triadbot.store.records import NO_SERVER, Shards
from triadbot.store.tables import agenda, upsert

_EARLIEST = "earliest due time"

# These statements run for every item, and building one takes longer than running it.
_IS_UNCHANGED = and_(*(column == bindparam(f"old_{column.name}") for column in agenda.c["kind", "key", "due_at"]))
_FIND = select(agenda.c.key).where(_IS_UNCHANGED)
_FINISH = delete(agenda).where(_IS_UNCHANGED)
_PUT_OFF = update(agenda).where(_IS_UNCHANGED)

OVERDUE = 0
"""A due time in the past, for an item that should run as soon as possible."""


@dataclass(frozen=True, slots=True)
class Item:
    kind: str
    key: str
    """Names what the item is about, such as a game. No two items have the same kind and key."""
    due_at: int
    guild_id: int = NO_SERVER
    """The server that the item belongs to, which decides which of the bot's processes runs it."""
    user_id: int | None = None
    """The person that the item is about, if any. Deleting their data deletes the item too."""


def put(db: Connection, item: Item) -> None:
    upsert(db, agenda, asdict(item))
    _note_due(db, item.due_at)


def put_again(db: Connection, item: Item) -> None:
    """Adds an item, or moves it to its new due time.

    If the same item is running just now, it will run once more afterwards. That works by changing its due time, so that
    `move_on` leaves it on the agenda.
    """
    earlier = case((agenda.c.due_at <= item.due_at, agenda.c.due_at - 1), else_=item.due_at)
    upsert(db, agenda, asdict(item), {"due_at": earlier})
    _note_due(db, item.due_at)


def remove(db: Connection, kind: str, key: str) -> None:
    db.execute(delete(agenda).filter_by(kind=kind, key=key))


def holds(db: Connection, item: Item) -> bool:
    """Says whether the item is still on the agenda, with the same due time."""
    return db.scalar(_FIND, _as_read(item)) is not None


def move_on(db: Connection, item: Item, due_at: int | None) -> None:
    """Gives a finished item its next due time, or removes it if `due_at` is None.

    An item whose due time has changed since it was read is left alone.
    """
    if due_at is None:
        db.execute(_FINISH, _as_read(item))
    else:
        db.execute(_PUT_OFF, {**_as_read(item), "due_at": due_at})
        _note_due(db, due_at)


def _as_read(item: Item) -> dict[str, object]:
    return {"old_kind": item.kind, "old_key": item.key, "old_due_at": item.due_at}


def _note_due(db: Connection, due_at: int) -> None:
    db.info[_EARLIEST] = min(due_at, db.info.get(_EARLIEST, due_at))


def take_earliest_due(db: Connection) -> int | None:
    """Returns the earliest due time stored through this connection since the last call, to wake the agenda then."""
    due_at: int | None = db.info.pop(_EARLIEST, None)
    return due_at


def due(
    db: Connection, now: int, kinds: Collection[str], shards: Shards, most: int, without: Collection[int] = ()
) -> tuple[list[Item], int | None]:
    """Returns up to `most` items that are due, oldest first, and the time when the next item falls due after `now`.

    Only items of these kinds and shards count. `without` lists servers to skip.
    """
    due_items, next_time = _due_queries(tuple(kinds), shards, most, tuple(without))
    items = [Item(**row) for row in db.execute(due_items, {"now": now}).mappings()]
    return items, db.scalar(next_time, {"now": now})


@lru_cache(maxsize=8)
def _due_queries(
    kinds: tuple[str, ...], shards: Shards, most: int, without: tuple[int, ...]
) -> tuple[Select[Any], Select[Any]]:
    """Builds the two queries of `due`. They are cached, since usually only `now` differs from one call to the next."""
    ours: list[ColumnElement[bool]] = [agenda.c.kind.in_(kinds)]
    if without:
        ours.append(agenda.c.guild_id.not_in(without))
    if shards.ids is not None:
        ours.append((agenda.c.guild_id // 2**22 % shards.count).in_(shards.ids))
    return (
        select(agenda).where(agenda.c.due_at <= bindparam("now"), *ours).order_by(agenda.c.due_at).limit(most),
        select(func.min(agenda.c.due_at)).where(agenda.c.due_at > bindparam("now"), *ours),
    )
