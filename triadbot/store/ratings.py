"""Ratings by server and format. Every change is in a ledger, so that a void can put right all that came after it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import groupby
from typing import Any

from sqlalchemy import Connection, Row, delete, insert, select, update

from triadbot.game.actions import Outcome
from triadbot.game.ratings import Rating, rate
from triadbot.store.records import Record
from triadbot.store.sql import upsert
from triadbot.store.tables.rankings import rating_ledger as ledger
from triadbot.store.tables.rankings import ratings


@dataclass(frozen=True, slots=True)
class Change:
    before: Rating
    after: Rating


def rate_match(db: Connection, game: Record, users: Sequence[int | None], outcomes: Sequence[Outcome], at: int) -> None:
    first, second = (_current(db, game, user_id) for user_id in users)
    for seat, (before, after) in enumerate(zip((first, second), rate(first, second, outcomes[0]), strict=True)):
        who = {"game_id": game.id, "seat": seat, "user_id": users[seat], "outcome": outcomes[seat].value, "at": at}
        db.execute(insert(ledger), {**_board(game), **who, **_ledger_values(before, after)})
        _set(db, game, users[seat], after)


def retract(db: Connection, game: Record) -> None:
    """Takes a match out of the ledger, and rates every later match on its board again."""
    own = db.execute(select(ledger).where(ledger.c.game_id == game.id).order_by(ledger.c.id)).all()
    if not own:
        return
    db.execute(delete(ledger).where(ledger.c.game_id == game.id))
    current = {row.user_id: _change(row).before for row in own if row.user_id}
    later = db.execute(select(ledger).filter_by(**_board(game)).where(ledger.c.id > own[0].id).order_by(ledger.c.id))
    for _, pair in groupby(later.all(), key=lambda row: row.game_id):
        rows = list(pair)
        first, second = (current.get(row.user_id, _change(row).before) for row in rows)
        rated = rate(first, second, Outcome(rows[0].outcome))
        for row, before, after in zip(rows, (first, second), rated, strict=True):
            db.execute(update(ledger).where(ledger.c.id == row.id).values(_ledger_values(before, after)))
            if row.user_id:
                current[row.user_id] = after
    for user_id, rating in current.items():
        _set(db, game, user_id, rating)


def changes(db: Connection, game_id: int) -> list[Change]:
    """By seat. An unrated match has none."""
    return [_change(row) for row in db.execute(select(ledger).filter_by(game_id=game_id).order_by(ledger.c.seat))]


def _board(game: Record) -> dict[str, object]:
    return {"guild_id": game.place.guild_id, "format": game.format.key}


def _change(row: Row[Any]) -> Change:
    return Change(Rating(row.mu_before, row.sigma_before, row.matches - 1), Rating(row.mu, row.sigma, row.matches))


def _ledger_values(before: Rating, after: Rating) -> dict[str, object]:
    return {"mu_before": before.mu, "sigma_before": before.sigma, **asdict(after)}


def _current(db: Connection, game: Record, user_id: int | None) -> Rating:
    row = db.execute(select(ratings).filter_by(**_board(game), user_id=user_id)).first()
    return Rating(row.mu, row.sigma, row.matches) if row else Rating()


def _set(db: Connection, game: Record, user_id: int | None, rating: Rating) -> None:
    key = {**_board(game), "user_id": user_id}
    if user_id is not None and rating.matches:
        upsert(db, ratings, {**key, **asdict(rating)}, asdict(rating))
    else:
        db.execute(delete(ratings).filter_by(**key))
