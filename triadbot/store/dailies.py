"""The Daily: its grids, each person's one attempt, the servers where that counts, and streaks."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from sqlalchemy import Connection, and_, case, exists, func, insert, select, update

from triadbot.game.cards import Deck
from triadbot.game.grid import Grid
from triadbot.store import people
from triadbot.store.encoding import read_grids, write_grids
from triadbot.store.records import NO_SERVER, Player
from triadbot.store.sql import insert_new, upsert
from triadbot.store.tables.dailies import dailies, daily_runs, daily_shares, daily_totals, streaks
from triadbot.store.tables.people import members

_RANKED_SHARES = daily_shares.join(
    members,
    and_(
        members.c.guild_id == daily_shares.c.guild_id, members.c.user_id == daily_shares.c.user_id, ~members.c.excluded
    ),
)


@dataclass(frozen=True, slots=True)
class Attempt:
    day: int
    game_id: int | None
    """None once its player has had their data deleted."""
    over: bool


@dataclass(frozen=True, slots=True)
class Standing:
    """How one finished run compares."""

    streak: int
    others: int
    """Other people, anywhere, who have finished this Daily."""
    beaten: int
    server_rank: int | None
    server_solvers: int


def grid_of(db: Connection, day: int) -> Grid | None:
    return next(iter(read_grids(Deck.CLASSIC, db.scalar(select(dailies.c.grid).filter_by(day=day)))), None)


def keep_grid(db: Connection, day: int, grid: Grid) -> Grid:
    """The day's grid: this one, unless another was stored first."""
    insert_new(db, dailies, {"day": day, "grid": write_grids([grid])})
    return grid_of(db, day) or grid


def begin(db: Connection, day: int, player: Player, game_id: int) -> None:
    """Uses up a person's attempt. A second one fails on the key."""
    db.execute(insert(daily_runs), {"day": day, "user_id": player.user_id, "game_id": game_id, "over": False})


def last_attempt(db: Connection, user_id: int) -> Attempt | None:
    row = db.execute(select(daily_runs).filter_by(user_id=user_id).order_by(daily_runs.c.day.desc()).limit(1)).first()
    return Attempt(row.day, row.game_id, row.over) if row else None


def share(db: Connection, guild_id: int, day: int, player: Player) -> bool:
    """Makes a person's Daily count in a server. Says whether that is new."""
    if guild_id == NO_SERVER or player.user_id is None:
        return False
    people.remember_name(db, guild_id, player)
    # Locked, so that a run that is being finished through another process is counted by exactly one of us.
    millis = db.scalar(select(daily_runs.c.millis).filter_by(day=day, user_id=player.user_id).with_for_update())
    new = insert_new(db, daily_shares, {"guild_id": guild_id, "day": day, "user_id": player.user_id, "millis": millis})
    if new and millis is not None:
        _add_to_total(db, guild_id, player.user_id, millis)
    return new


def finish(db: Connection, day: int, user_id: int, millis: int | None) -> None:
    """Ends an attempt. `millis` is None unless it was solved."""
    db.execute(update(daily_runs).filter_by(day=day, user_id=user_id).values(over=True, millis=millis))
    if millis is not None:
        shares = update(daily_shares).filter_by(day=day, user_id=user_id).values(millis=millis)
        for guild_id in db.scalars(shares.returning(daily_shares.c.guild_id)).all():
            _add_to_total(db, guild_id, user_id, millis)
    before = db.execute(select(streaks).filter_by(user_id=user_id)).first()
    length = 0 if millis is None else 1 + (before.length if before and before.last_day == day - 1 else 0)
    streak = {"last_day": day, "length": length, "best": max(length, before.best if before else 0)}
    upsert(db, streaks, {"user_id": user_id, **streak}, streak)


def _add_to_total(db: Connection, guild_id: int, user_id: int, millis: int) -> None:
    first = {"guild_id": guild_id, "user_id": user_id, "solved": 1, "millis": millis}
    upsert(db, daily_totals, first, {"solved": daily_totals.c.solved + 1, "millis": daily_totals.c.millis + millis})


def streak_of(db: Connection, user_id: int, today: int) -> tuple[int, int]:
    """A person's streak now, and their best."""
    row = db.execute(select(streaks).filter_by(user_id=user_id)).first()
    return (row.length if row.last_day >= today - 1 else 0, row.best) if row else (0, 0)


def standing(db: Connection, guild_id: int, day: int, user_id: int, millis: int | None) -> Standing:
    slower = case((func.coalesce(daily_runs.c.millis > (millis or 0), True), 1))
    finished = (daily_runs.c.day == day, daily_runs.c.over, daily_runs.c.game_id.is_not(None))
    others, beaten = db.execute(
        select(func.count(), func.count(slower)).where(*finished, daily_runs.c.user_id != user_id)
    ).one()
    here = (daily_shares.c.guild_id == guild_id, daily_shares.c.day == day, daily_shares.c.millis.is_not(None))
    solvers = select(daily_shares.c.user_id, daily_shares.c.millis).select_from(_RANKED_SHARES).where(*here)
    times: dict[int, int] = {solver: time for solver, time in db.execute(solvers)}  # noqa: C416 - rows, not pairs
    rank = 1 + sum(time < times[user_id] for time in times.values()) if user_id in times else None
    return Standing(streak_of(db, user_id, day)[0], others, beaten if millis is not None else 0, rank, len(times))


def is_over(db: Connection, day: int, today: int) -> bool:
    """Whether a Daily's answers may be shown: its day has passed, and so has its last run."""
    going = exists().where(daily_runs.c.day == day, daily_runs.c.millis.is_(None), ~daily_runs.c.over)
    return day < today and not db.scalar(select(going))


def last_over(db: Connection, today: int) -> tuple[int, Grid] | None:
    """The latest Daily whose answers may be shown."""
    recent = db.execute(select(dailies).where(dailies.c.day < today).order_by(dailies.c.day.desc()).limit(7)).all()
    over = (row for row in recent if is_over(db, row.day, today))
    return next(((row.day, read_grids(Deck.CLASSIC, row.grid)[0]) for row in over), None)


def group_streak(db: Connection, guild_id: int, today: int) -> int:
    """The days in a row on which someone in a server has solved the Daily."""
    solved = (daily_shares.c.guild_id == guild_id, daily_shares.c.millis.is_not(None))
    days = select(daily_shares.c.day).select_from(_RANKED_SHARES).where(*solved).distinct()
    return _run_up_to(today, db.scalars(days))


def _run_up_to(today: int, solved: Iterable[int]) -> int:
    days = set(solved)
    last = first = today if today in days else today - 1
    while first in days:
        first -= 1
    return last - first
