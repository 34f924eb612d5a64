"""The Daily: its grids, each person's one attempt, the servers where that counts, and streaks."""

from __future__ import annotations

from dataclasses import asdict, dataclass

from sqlalchemy import Connection, bindparam, delete, exists, func, insert, select, update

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
"""Whether an attempt was solved, but has no time because the bot was down during it."""
_SOLVED = daily_runs.c.millis.is_not(None) | _SEAT_SOLVED

_IN_PLAY = daily_runs.c.millis.is_(None) & ~daily_runs.c.over
_GOING = exists().where(daily_runs.c.day == dailies.c.day, _IN_PLAY)
_LAST_OVER = (
    select(dailies.c.day).where(dailies.c.day < bindparam("open"), ~_GOING).order_by(dailies.c.day.desc()).limit(1)
)
_STREAK = select(streaks).where(streaks.c.user_id == bindparam("user"))
_LAST_FINISHED = select(func.max(daily_runs.c.day)).where(
    daily_runs.c.user_id == bindparam("user"), daily_runs.c.over, daily_runs.c.game_id.is_not(None)
)


@dataclass(frozen=True, slots=True)
class Attempt:
    day: int
    game_id: int | None
    """None once its player has had their data deleted."""
    over: bool


def grid_of(db: Connection, day: int) -> Grid | None:
    return next(iter(read_grids(Deck.CLASSIC, db.scalar(select(dailies.c.grid).filter_by(day=day)))), None)


def keep_grid(db: Connection, day: int, grid: Grid) -> Grid:
    """The day's grid: this one, unless another was stored first."""
    insert_new(db, dailies, {"day": day, "grid": write_grids([grid])})
    return grid_of(db, day) or grid


def begin(db: Connection, game_id: int, *, day: int, player: Player, guild_id: int) -> None:
    """Uses up a person's attempt. A second one fails on the key."""
    db.execute(insert(daily_runs), {"day": day, "user_id": player.user_id, "game_id": game_id, "over": False})
    share(db, guild_id, day, player)


def show_in(db: Connection, record: Record, place: Place, player: Player) -> None:
    """A Daily in play counts in each server where it is shown, and belongs to the last."""
    if record.day is not None and place.guild_id != NO_SERVER:
        games.move(db, record.id, place)
        share(db, place.guild_id, record.day, player)


def attempt(db: Connection, user_id: int, day: int) -> Attempt | None:
    """A person's run in play, of whichever day, and otherwise their attempt at `day`."""
    mine = select(daily_runs).filter_by(user_id=user_id).where(~daily_runs.c.over | (daily_runs.c.day == day))
    row = db.execute(mine.order_by(daily_runs.c.over, daily_runs.c.day.desc()).limit(1)).first()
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
        add_to_total(db, guild_id, player.user_id, millis)
    return new


def servers_of(db: Connection, day: int, user_id: int) -> list[int]:
    """Where a person's Daily counts."""
    return list(db.scalars(select(daily_shares.c.guild_id).filter_by(day=day, user_id=user_id)))


def finish(db: Connection, day: int, user_id: int, millis: int | None) -> None:
    """Ends an attempt. `millis` is None unless it was solved with no interruption."""
    db.execute(update(daily_runs).filter_by(day=day, user_id=user_id).values(over=True, millis=millis))
    if millis is not None:
        shares = update(daily_shares).filter_by(day=day, user_id=user_id).values(millis=millis)
        for guild_id in db.scalars(shares.returning(daily_shares.c.guild_id)).all():
            add_to_total(db, guild_id, user_id, millis)
    _count_streak(db, user_id)


def add_to_total(db: Connection, guild_id: int, user_id: int, millis: int, sign: int = 1) -> None:
    first = {"guild_id": guild_id, "user_id": user_id, "solved": sign, "millis": sign * millis}
    sums = {"solved": daily_totals.c.solved + sign, "millis": daily_totals.c.millis + sign * millis}
    upsert(db, daily_totals, first, sums)


def skip(db: Connection, guild_id: int, days: range) -> None:
    """Excuses these Dailies for a server, and for those who have played there so lately that a streak may be going."""
    lately = select(daily_shares.c.user_id).filter_by(guild_id=guild_id).distinct()
    for day in days:
        if insert_new(db, skipped_dailies, {"guild_id": guild_id, "day": day}):
            for user_id in db.scalars(lately.where(daily_shares.c.day >= days[0] - 1 - MOST_FREEZES)).all():
                insert_new(db, excused_dailies, {"user_id": user_id, "day": day})
                _count_streak(db, user_id)


def _count_streak(db: Connection, user_id: int) -> None:
    """Other people see the stored streak, so it treats the failures since the last solve as days not yet played."""
    # From the start, since a Daily played in a zone further west can close a gap.
    runs = db.execute(select(daily_runs.c.day, _SOLVED).where(daily_runs.c.user_id == user_id, daily_runs.c.over)).all()
    before = db.execute(_STREAK, {"user": user_id}).first()
    freezes_after = before.freezes_after if before else None
    solved = {day: bool(is_solved) for day, is_solved in runs if is_solved or day <= (freezes_after or 0)}
    excused = set(db.scalars(select(excused_dailies.c.day).filter_by(user_id=user_id)))
    streak = asdict(streak_from(solved, freezes_after, excused))
    streak["best"] = max(streak["best"], before.best if before else 0)
    upsert(db, streaks, {"user_id": user_id, **streak}, streak)


def streak_of(db: Connection, user_id: int, today: int) -> Streak:
    """As its owner sees it. A failed Daily counts at once."""
    last_finished = db.scalar(_LAST_FINISHED, {"user": user_id}) or 0
    return public_streak(db, user_id, max(today, last_finished + 1))


def public_streak(db: Connection, user_id: int, today: int) -> Streak:
    """As others see it. It is the same whether a Daily was failed or not played."""
    row = db.execute(_STREAK, {"user": user_id}).first()
    return Streak(row.last_day, row.length, row.best, row.freezes).on(today) if row else Streak()


def is_over(db: Connection, day: int, oldest_open: int) -> bool:
    """Whether a Daily's answers are open to all: it has closed everywhere, and its last run has ended."""
    going = exists().where(daily_runs.c.day == day, _IN_PLAY)
    return day < oldest_open and not db.scalar(select(going))


def last_over(db: Connection, oldest_open: int) -> int | None:
    """The latest Daily whose answers are open to all."""
    day: int | None = db.scalar(_LAST_OVER, {"open": oldest_open})
    return day


def give_back_attempt(db: Connection, game_id: int) -> None:
    db.execute(delete(daily_runs).filter_by(game_id=game_id, over=False))


def forget_attempts(db: Connection, user_id: int, oldest_open: int) -> None:
    """An attempt at a Daily that is still open anywhere stays as a bare mark, or deleting would buy a second try."""
    db.execute(delete(daily_runs).filter_by(user_id=user_id).where(daily_runs.c.day < oldest_open))
    db.execute(update(daily_runs).filter_by(user_id=user_id).values(game_id=None, millis=None, over=True))


def drop_old_marks(db: Connection, oldest_open: int) -> None:
    db.execute(delete(daily_runs).where(daily_runs.c.game_id.is_(None), daily_runs.c.day < oldest_open))
