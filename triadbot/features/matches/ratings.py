"""Stores players' ratings, for each server and format.

The ledger is a table of each player's rating before and after every rated match. With it, later ratings can be
recalculated when a match is voided.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import groupby
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, bindparam, delete, func, insert, select, update

from triadbot.features.matches.tables import rating_ledger as ledger
from triadbot.features.matches.tables import ratings
from triadbot.game.actions import Outcome
from triadbot.game.ratings import Rating, rate
from triadbot.store import agenda
from triadbot.store.agenda import Item
from triadbot.store.records import Record
from triadbot.store.tables import upsert

RERATING = "rerating"
RATED_AT_ONCE = 50


@dataclass(frozen=True, slots=True)
class Position:
    """How far a recalculation of one server's ratings in one format has got: up to the ledger row `after`."""

    guild_id: int
    format: str
    after: int

    @classmethod
    def of(cls, item: Item) -> Position:
        format_, _, after = item.key.rpartition(":")
        return cls(item.guild_id, format_, int(after))

    @property
    def ranking(self) -> dict[str, object]:
        return {"guild_id": self.guild_id, "format": self.format}


@dataclass(frozen=True, slots=True)
class RatingChange:
    before: Rating
    after: Rating


def rate_match(db: Connection, game: Record, users: Sequence[int | None], outcomes: Sequence[Outcome], at: int) -> None:
    first, second = (_current(db, game, user_id) for user_id in users)
    for seat, (before, after) in enumerate(zip((first, second), rate(first, second, outcomes[0]), strict=True)):
        who = {"game_id": game.id, "seat": seat, "user_id": users[seat], "outcome": outcomes[seat].value, "at": at}
        db.execute(insert(ledger), {**_ranking(game), **who, **_ledger_values(before, after)})
        if users[seat] is not None:
            upsert(db, ratings, {**_ranking(game), "user_id": users[seat], **asdict(after)})


def retract(db: Connection, game: Record) -> None:
    """Undoes a match's effect on its players' ratings, and recalculates the ratings of all later matches.

    The first few are recalculated now, and an agenda item does the rest.
    """
    own = db.execute(select(ledger).where(ledger.c.game_id == game.id).order_by(ledger.c.id)).all()
    if not own:
        return
    db.execute(delete(ledger).where(ledger.c.game_id == game.id))
    start = Position(game.place.guild_id, game.format.key, own[0].id)
    _take_latest(db, start, {row.user_id for row in own if row.user_id})
    if rest := rate_again(db, start):
        agenda.put_again(db, Item(RERATING, f"{rest.format}:{rest.after}", agenda.OVERDUE, rest.guild_id))


def rate_again(db: Connection, start: Position) -> Position | None:
    """Recalculates the ratings of the next few matches after `start`. It is safe to repeat.

    Returns the position to continue from, or None if no matches remain.
    """
    later = select(ledger).filter_by(**start.ranking).where(ledger.c.id > start.after).order_by(ledger.c.id)
    rows = db.execute(later.limit(2 * RATED_AT_ONCE)).all()
    current = _latest(db, start, {row.user_id for row in rows if row.user_id}, ledger.c.id <= start.after)
    mended, users = [], set()
    for _, group in groupby(rows, key=lambda row: row.game_id):
        pair = list(group)
        # A deleted person's earlier rows can't be found, so the rating that they had before this match is kept.
        first, second = (current.get(row.user_id, Rating()) if row.user_id else _change(row).before for row in pair)
        stands = [first, second] == [_change(row).before for row in pair]
        rated = [_change(row).after for row in pair] if stands else rate(first, second, Outcome(pair[0].outcome))
        for row, before, after in zip(pair, (first, second), rated, strict=True):
            current[row.user_id] = after
            if not stands:
                mended.append({"row": row.id, **_ledger_values(before, after)})
                users.add(row.user_id)
    if mended:
        db.execute(update(ledger).where(ledger.c.id == bindparam("row")), mended)
        _take_latest(db, start, users - {None})
    return replace(start, after=rows[-1].id) if len(rows) == 2 * RATED_AT_ONCE else None


def _latest(db: Connection, where: Position, users: Collection[int], *within: ColumnElement[bool]) -> dict[int, Rating]:
    last = select(func.max(ledger.c.id)).filter_by(**where.ranking).where(ledger.c.user_id.in_(users), *within)
    rows = db.execute(select(ledger).where(ledger.c.id.in_(last.group_by(ledger.c.user_id).correlate(None))))
    return {row.user_id: _change(row).after for row in rows}


def _take_latest(db: Connection, where: Position, users: Collection[int]) -> None:
    """Sets each of these people's current rating to what it was after their latest match in the ledger."""
    db.execute(delete(ratings).filter_by(**where.ranking).where(ratings.c.user_id.in_(users)))
    if latest := _latest(db, where, users):
        db.execute(insert(ratings), [{**where.ranking, "user_id": user, **asdict(latest[user])} for user in latest])


def changes(db: Connection, game_id: int) -> list[RatingChange]:
    """Returns how a match changed each seat's rating, or nothing if the match was unrated."""
    return [_change(row) for row in db.execute(select(ledger).filter_by(game_id=game_id).order_by(ledger.c.seat))]


def _ranking(game: Record) -> dict[str, object]:
    return {"guild_id": game.place.guild_id, "format": game.format.key}


def _change(row: Row[Any]) -> RatingChange:
    return RatingChange(
        Rating(row.mu_before, row.sigma_before, row.matches - 1), Rating(row.mu, row.sigma, row.matches)
    )


def _ledger_values(before: Rating, after: Rating) -> dict[str, object]:
    return {"mu_before": before.mu, "sigma_before": before.sigma, **asdict(after)}


def _current(db: Connection, game: Record, user_id: int | None) -> Rating:
    row = db.execute(select(ratings).filter_by(**_ranking(game), user_id=user_id)).first()
    return Rating(row.mu, row.sigma, row.matches) if row else Rating()
