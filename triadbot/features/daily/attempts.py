"""Stores each Daily's grid, each person's one attempt at it, the servers where that attempt counts, and streaks."""

from __future__ import annotations

from dataclasses import asdict
from typing import Any

from sqlalchemy import Connection, Row, delete, exists, func, insert, select, update

from triadbot.features.daily.tables import (
    dailies,
    daily_runs,
    daily_shares,
    daily_totals,
    excused_dailies,
    skipped_dailies,
    streaks,
)
from triadbot.game.actions import Outcome
from triadbot.game.cards import Deck
from triadbot.game.daily import MOST_FREEZES, Streak, streak_from
from triadbot.game.grid import Grid
from triadbot.store import games, people
from triadbot.store.encoding import read_grids, write_grids
from triadbot.store.records import NO_SERVER, Place, Player, Record
from triadbot.store.tables import insert_new, seats, upsert

_SEAT_SOLVED = exists().where(seats.c.game_id == daily_runs.c.game_id, seats.c.outcome == Outcome.SOLVED.value)
INTERRUPTED = daily_runs.c.millis.is_(None) & _SEAT_SOLVED
"""This SQL condition holds for an attempt that was solved, but has no time because the bot was down during it."""
_SOLVED = daily_runs.c.millis.is_not(None) | _SEAT_SOLVED
_IN_PLAY = daily_runs.c.millis.is_(None) & ~daily_runs.c.over


def grid_of(db: Connection, day: int) -> Grid | None:
    return next(iter(read_grids(Deck.CLASSIC, db.scalar(select(dailies.c.grid).filter_by(day=day)))), None)


def keep_grid(db: Connection, day: int, grid: Grid) -> Grid:
    """Stores `grid` as the day's grid, unless a grid is stored already. Returns whichever grid the day now has."""
    insert_new(db, dailies, {"day": day, "grid": write_grids([grid])})
    return grid_of(db, day) or grid


def begin(db: Connection, game_id: int, *, day: int, player: Player, guild_id: int) -> None:
    """Records that a person has begun a Daily. The database refuses a second attempt at the same Daily."""
    db.execute(insert(daily_runs), {"day": day, "user_id": player.user_id, "game_id": game_id, "over": False})
    share(db, guild_id, day, player)


def show_in(db: Connection, record: Record, place: Place, player: Player) -> None:
    """Moves a person's unfinished Daily to the channel where they resume it, and makes it count in that server too.

    Nothing changes if they resume it outside a server.
    """
    if record.day is not None and place.guild_id != NO_SERVER:
        games.move(db, record.id, place)
        share(db, place.guild_id, record.day, player)


def attempt(db: Connection, user_id: int, day: int) -> Row[Any] | None:
    """Returns a person's unfinished attempt at any Daily, or else their attempt at the Daily `day`.

    The row's `game_id` is None once the person's data has been deleted.
    """
    mine = select(daily_runs).filter_by(user_id=user_id).where(~daily_runs.c.over | (daily_runs.c.day == day))
    return db.execute(mine.order_by(daily_runs.c.over, daily_runs.c.day.desc()).limit(1)).first()


def is_newcomer(db: Connection, user_id: int) -> bool:
    """Says whether a person has never played a game of any format."""
    has_played = exists().where(seats.c.user_id == user_id) | exists().where(daily_runs.c.user_id == user_id)
    return not db.scalar(select(has_played))


def share(db: Connection, guild_id: int, day: int, player: Player) -> bool:
    """Makes a person's Daily count in a server, and returns True if it did not count there before."""
    if guild_id == NO_SERVER or player.user_id is None:
        return False
    people.remember_name(db, guild_id, player)
    # The row is locked, so that a run which another process is finishing is added to the total exactly once.
    millis = db.scalar(select(daily_runs.c.millis).filter_by(day=day, user_id=player.user_id).with_for_update())
    new = insert_new(db, daily_shares, {"guild_id": guild_id, "day": day, "user_id": player.user_id, "millis": millis})
    if new and millis is not None:
        add_to_total(db, guild_id, player.user_id, millis)
    return new


def servers_of(db: Connection, day: int, user_id: int) -> list[int]:
    """Returns the ids of the servers in which a person's Daily counts."""
    return list(db.scalars(select(daily_shares.c.guild_id).filter_by(day=day, user_id=user_id)))


def finish(db: Connection, day: int, user_id: int, millis: int | None) -> None:
    """Marks a person's attempt as over, adds its time to their totals in each server, and recounts their streak.

    `millis` is the solving time. It is None if they did not solve it, or if the bot was down during the run.
    """
    db.execute(update(daily_runs).filter_by(day=day, user_id=user_id).values(over=True, millis=millis))
    if millis is not None:
        shares = update(daily_shares).filter_by(day=day, user_id=user_id).values(millis=millis)
        for guild_id in db.scalars(shares.returning(daily_shares.c.guild_id)).all():
            add_to_total(db, guild_id, user_id, millis)
    _count_streak(db, user_id)


def add_to_total(db: Connection, guild_id: int, user_id: int, millis: int, sign: int = 1) -> None:
    """Adds a solved Daily to a person's all-time total in a server. A `sign` of -1 takes it away."""
    first = {"guild_id": guild_id, "user_id": user_id, "solved": sign, "millis": sign * millis}
    sums = {"solved": daily_totals.c.solved + sign, "millis": daily_totals.c.millis + sign * millis}
    upsert(db, daily_totals, first, sums)


def skip(db: Connection, guild_id: int, days: range) -> None:
    """Records the Dailies that a server jumped over by changing its time zone, so that missing them breaks no streak.

    That covers the server's own streak, and the streak of anyone who has played there lately.
    """
    lately = select(daily_shares.c.user_id).filter_by(guild_id=guild_id).distinct()
    for day in days:
        if insert_new(db, skipped_dailies, {"guild_id": guild_id, "day": day}):
            for user_id in db.scalars(lately.where(daily_shares.c.day >= days[0] - 1 - MOST_FREEZES)).all():
                insert_new(db, excused_dailies, {"user_id": user_id, "day": day})
                _count_streak(db, user_id)


def _count_streak(db: Connection, user_id: int) -> None:
    """Recounts and stores a person's streak.

    Other people can see the stored streak, so a failed Daily is stored as if it had not been played.
    """
    # All days are counted again, since someone in a zone further west can still play a day that was missing.
    runs = db.execute(select(daily_runs.c.day, _SOLVED).where(daily_runs.c.user_id == user_id, daily_runs.c.over)).all()
    before = db.execute(select(streaks).filter_by(user_id=user_id)).first()
    freezes_after = before.freezes_after if before else None
    solved = {day: bool(is_solved) for day, is_solved in runs if is_solved or day <= (freezes_after or 0)}
    excused = set(db.scalars(select(excused_dailies.c.day).filter_by(user_id=user_id)))
    streak = asdict(streak_from(solved, freezes_after, excused))
    streak["best"] = max(streak["best"], before.best if before else 0)
    upsert(db, streaks, {"user_id": user_id, **streak})


def streak_of(db: Connection, user_id: int, today: int) -> Streak:
    """Returns the streak that a person is shown privately, in which a Daily failed today already counts as missed.

    A missed day breaks the streak, or uses up one of the freezes that protect it.
    """
    finished = daily_runs.c.user_id == user_id, daily_runs.c.over, daily_runs.c.game_id.is_not(None)
    last_finished = db.scalar(select(func.max(daily_runs.c.day)).where(*finished)) or 0
    return public_streak(db, user_id, max(today, last_finished + 1))


def public_streak(db: Connection, user_id: int, today: int) -> Streak:
    """Returns a person's streak as other people see it. A failed Daily looks the same as a Daily not played."""
    row = db.execute(select(streaks).filter_by(user_id=user_id)).first()
    return Streak(row.last_day, row.length, row.best, row.freezes).on(today) if row else Streak()


def is_over(db: Connection, day: int, oldest_open: int) -> bool:
    """Says whether a Daily has closed in every zone and its last run has ended, so its answers may be shown.

    `oldest_open` is the number of the oldest Daily that is still open in some zone.
    """
    going = exists().where(daily_runs.c.day == day, _IN_PLAY)
    return day < oldest_open and not db.scalar(select(going))


def last_over(db: Connection, oldest_open: int) -> int | None:
    """Returns the number of the latest Daily whose answers may be shown to everyone."""
    closed = select(dailies.c.day).where(dailies.c.day < oldest_open).order_by(dailies.c.day.desc())
    day: int | None = db.scalar(closed.where(~exists().where(daily_runs.c.day == dailies.c.day, _IN_PLAY)).limit(1))
    return day


def give_back_attempt(db: Connection, game_id: int) -> None:
    db.execute(delete(daily_runs).filter_by(game_id=game_id, over=False))


def forget_attempts(db: Connection, user_id: int, oldest_open: int) -> None:
    """Deletes a person's attempts, keeping only the fact that they played a Daily that is still open.

    That row has no game and no time, and prevents a second try.
    """
    db.execute(delete(daily_runs).filter_by(user_id=user_id).where(daily_runs.c.day < oldest_open))
    db.execute(update(daily_runs).filter_by(user_id=user_id).values(game_id=None, millis=None, over=True))


def drop_old_marks(db: Connection, oldest_open: int) -> None:
    """Deletes the rows that `forget_attempts` kept to prevent a second try, once their Daily has closed everywhere."""
    db.execute(delete(daily_runs).where(daily_runs.c.game_id.is_(None), daily_runs.c.day < oldest_open))
