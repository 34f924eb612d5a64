"""Stores a finished game's results and adds them to the rankings, and undoes that after a referee's ruling."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import Connection, bindparam, case, func, select, update

from triadbot.game.actions import Outcome, Result
from triadbot.game.cards import Deck
from triadbot.game.formats.format import AnyFormat
from triadbot.game.formats.state import State
from triadbot.store import people
from triadbot.store.records import NO_SERVER, Record
from triadbot.store.tables import LeftOut, games, seats, tallies, upsert

_SET_RESULT = update(seats).where(seats.c.game_id == bindparam("game"), seats.c.seat == bindparam("place"))


def record(db: Connection, game: Record, state: State, at: int, hooks: Sequence[StorageHooks]) -> None:
    game = _settle_who_is_left_out(db, game)
    deck, results = state.deck, game.results(state)
    db.execute(update(games).where(games.c.id == game.id), {"ended_at": at, "closed_at": None})
    for seat, result in enumerate(results):
        values = {"outcome": result.outcome.value, "score": result.score, "millis": result.millis}
        db.execute(_SET_RESULT, {"game": game.id, "place": seat, "ranked": result.ranked, **values})
    users = _users(db, game.id)
    _tally(db, game, deck, users, results, +1)
    for each in hooks:
        each.record_result(db, game, users, results, at)


def retract(db: Connection, game: Record, deck: Deck, results: Sequence[Result], hooks: Sequence[StorageHooks]) -> None:
    """Marks a game as not ended, clears its results and takes them out of the rankings, after a referee's ruling."""
    was_ranked = db.scalars(select(seats.c.ranked).where(seats.c.game_id == game.id).order_by(seats.c.seat))
    results = [replace(result, ranked=bool(ranked)) for result, ranked in zip(results, was_ranked.all(), strict=False)]
    db.execute(update(games).where(games.c.id == game.id).values(ended_at=None, closed_at=None))
    db.execute(update(seats).where(seats.c.game_id == game.id).values(outcome=None, score=None, ranked=None))
    _tally(db, game, deck, _users(db, game.id), results, -1)
    for each in hooks:
        each.retract_result(db, game)


def personal_best(db: Connection, user_id: int, format_: AnyFormat, deck: Deck) -> int | None:
    mine = (tallies.c.user_id == user_id, tallies.c.format == format_.key, tallies.c.deck == deck.value)
    best: int | None = db.scalar(select(func.min(tallies.c.best_millis)).where(*mine))
    return best


def _settle_who_is_left_out(db: Connection, game: Record) -> Record:
    players = people.seated(db, [game.id])[game.id]
    its_seats = update(seats).filter_by(game_id=game.id)
    if left_out := [seat for seat, player in enumerate(players) if player.left_out]:
        why = case((seats.c.user_id.is_(None), LeftOut.DELETED.value), else_=LeftOut.EXCLUDED.value)
        db.execute(its_seats.where(seats.c.seat.in_(left_out)).filter_by(left_out=None).values(left_out=why))
        people.unseat(db, seats.c.game_id == game.id, seats.c.left_out == LeftOut.DELETED.value)
    return replace(game, players=players)


def _users(db: Connection, game_id: int) -> list[int | None]:
    # Read afresh: another process may have deleted a player since the game began.
    return list(db.scalars(select(seats.c.user_id).where(seats.c.game_id == game_id).order_by(seats.c.seat)))


def _tally(
    db: Connection, game: Record, deck: Deck, users: Sequence[int | None], results: Sequence[Result], sign: int
) -> None:
    # A private game belongs to its player, so it outlasts the server where it was played.
    guild_id = game.format.audience.choose(players=NO_SERVER, channels=game.place.guild_id)
    top = max((result.score or 0 for result in results if result.ranked), default=0)
    for user_id, result in zip(users, results, strict=False):
        if user_id is None or result.outcome in (Outcome.ABANDONED, Outcome.VOID):
            continue
        came_first = result.outcome is Outcome.FINISHED and result.ranked and result.score == top > 0
        counts = {
            "played": sign,
            "won": sign * (came_first or result.outcome in (Outcome.WON, Outcome.SOLVED)),
            "ranked": sign * result.ranked,
            "points": sign * result.ranked * (result.score or 0),
        }
        best = result.millis if result.ranked else None
        changes: dict[str, object] = {name: tallies.c[name] + count for name, count in counts.items()}
        if best is not None:
            changes["best_millis"] = case((tallies.c.best_millis < best, tallies.c.best_millis), else_=best)
        key = {"guild_id": guild_id, "format": game.format.key, "deck": deck.value, "user_id": user_id}
        if sign > 0:
            upsert(db, tallies, {**key, **counts, "best_millis": best}, changes)
        else:
            db.execute(update(tallies).filter_by(**key).values(changes))


class StorageHooks:
    """The methods through which a feature takes part in storing results, and in exporting and deleting data.

    A feature overrides those that it needs. Each may run again after a rollback, like any write.
    """

    def record_result(
        self, db: Connection, game: Record, user_ids: Sequence[int | None], results: Sequence[Result], at: int
    ) -> None:
        """Runs when a game of any format ends. `user_ids` and `results` are in the order of the seats."""

    def retract_result(self, db: Connection, game: Record) -> None:
        """Runs when a referee takes back a game's result."""

    def set_aside(self, db: Connection, game_id: int, now: int) -> None:
        """Runs when a game that can't be read is ended with no result."""

    def export(self, db: Connection, user_id: int) -> dict[str, Any]:
        """Returns more entries for a person's export, which already has their rows of each table with a `user_id`."""
        return {}

    def before_deletion(self, db: Connection, user_id: int, now: int) -> None:
        """Runs during `/mydata delete`, just before the person's rows are deleted or made anonymous."""

    def drop_expired(self, db: Connection, now: int) -> None:
        """Deletes the feature's rows that are too old to keep. It runs at start-up, and at least once a day."""
