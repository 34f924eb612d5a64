"""Reads a server's Daily results. Players and runs that an admin has taken out of its rankings are not counted."""

from __future__ import annotations

from dataclasses import dataclass

from sqlalchemy import BigInteger, ColumnElement, Connection, and_, case, cast, exists, func, select

from triadbot.features.daily import attempts
from triadbot.features.daily.tables import dailies, daily_runs, daily_shares, skipped_dailies
from triadbot.game.daily import Streak
from triadbot.store.tables import games, is_member, members, seats, strikes


def is_struck(game_id: ColumnElement[int], guild_id: ColumnElement[int] | int) -> ColumnElement[bool]:
    """Returns the SQL condition that an admin has taken a run out of a server's rankings."""
    return exists().where(strikes.c.game_id == game_id, strikes.c.guild_id == guild_id)


def belongs_to(guild_id: int) -> ColumnElement[bool]:
    """Returns the SQL condition that a seat's game was played in a server, or is a Daily that counts there."""
    shared = exists().where(
        daily_shares.c.guild_id == guild_id,
        daily_shares.c.day == games.c.day,
        daily_shares.c.user_id == seats.c.user_id,
    )
    # Adding 0 makes the database search by the person's index, and not through all of the server's games.
    return (games.c.day.is_(None) & (games.c.guild_id + 0 == guild_id)) | shared


_SHARES = daily_shares.join(members, is_member(daily_shares.c.guild_id, daily_shares.c.user_id) & ~members.c.excluded)
_ATTEMPTS = _SHARES.join(
    daily_runs,
    and_(
        daily_runs.c.user_id == daily_shares.c.user_id,
        daily_runs.c.day == daily_shares.c.day,
        ~is_struck(daily_runs.c.game_id, daily_shares.c.guild_id),
    ),
)
_TIMED = daily_shares.c.millis.is_not(None)

PAGE = 10


@dataclass(frozen=True, slots=True)
class Ranked:
    rank: int
    user_id: int
    name: str
    value: float
    detail: int
    """This is a second figure, such as the games played, shown or sorted with the main figure in `value`.

    The function that builds a ranking says what both are.
    """
    username: str | None = None


@dataclass(frozen=True, slots=True)
class DailyStanding:
    """How one finished run compares with other people's runs of the same Daily."""

    streak: Streak
    others: int
    """This counts the other people, anywhere, who have finished the Daily."""
    beaten: int
    """This many of those others were slower, or did not solve it."""
    server_rank: int | None
    server_solvers: int


def standing(db: Connection, guild_id: int, day: int, user_id: int, millis: int | None) -> DailyStanding:
    slower = case((func.coalesce(daily_runs.c.millis > (millis or 0), True), 1))
    excluded = select(members.c.user_id).filter_by(guild_id=guild_id, excluded=True)
    struck = is_struck(daily_runs.c.game_id, guild_id)
    finished = (daily_runs.c.day == day, daily_runs.c.over, daily_runs.c.game_id.is_not(None), ~attempts.INTERRUPTED)
    someone_else = (daily_runs.c.user_id != user_id, daily_runs.c.user_id.not_in(excluded), ~struck)
    others, beaten = db.execute(select(func.count(), func.count(slower)).where(*finished, *someone_else)).one()
    here = (daily_shares.c.guild_id == guild_id, daily_shares.c.day == day, _TIMED)
    faster, own = case((daily_shares.c.millis < (millis or 0), 1)), case((daily_shares.c.user_id == user_id, 1))
    counts = select(func.count(), func.count(faster), func.count(own)).select_from(_SHARES).where(*here)
    solvers, ahead, is_ranked = db.execute(counts).one()
    streak, rank = attempts.streak_of(db, user_id, day), ahead + 1 if is_ranked else None
    return DailyStanding(streak, others, beaten if millis is not None else 0, rank, solvers)


def counts_in(db: Connection, guild_id: int, day: int, user_id: int) -> bool:
    """Says whether a person's Daily was played or shared in a server, and no admin there has removed it or them."""
    mine = (daily_shares.c.guild_id == guild_id, daily_shares.c.day == day, daily_shares.c.user_id == user_id)
    return db.scalar(select(daily_shares.c.day).select_from(_ATTEMPTS).where(*mine)) is not None


def best(db: Connection, guild_id: int, days: range) -> list[Ranked]:
    """Ranks a server's top players over those Dailies, by most solved (`detail`) and then least time (`value`)."""
    person, millis = (members.c.user_id, members.c.name), cast(func.sum(daily_shares.c.millis), BigInteger)
    order = func.count().desc(), millis
    rows = db.execute(
        select(func.rank().over(order_by=order), *person, millis, func.count(), members.c.username)
        .select_from(_SHARES)
        .where(daily_shares.c.guild_id == guild_id, _TIMED, daily_shares.c.day.between(days[0], days[-1]))
        .group_by(*person, members.c.username)
        .order_by(*order, members.c.user_id)
        .limit(PAGE)
    )
    return [Ranked(*row) for row in rows]


def turnout(db: Connection, guild_id: int, day: int) -> tuple[int, int]:
    """Returns how many people have finished a Daily in a server, and how many of them solved it."""
    counts = select(func.count(), func.count(case((_TIMED | attempts.INTERRUPTED, 1)))).select_from(_ATTEMPTS)
    finished = daily_shares.c.guild_id == guild_id, daily_shares.c.day == day, daily_runs.c.over
    played, solved = db.execute(counts.where(*finished)).one()
    return played, solved


def server_streak(db: Connection, guild_id: int, today: int) -> int:
    """Returns how many Dailies in a row someone in the server has solved. Days lost to a change of zone are ignored."""
    # This query costs one index lookup for each day, however many people played on that day.
    that_day = select(daily_shares.c.day).where(
        daily_shares.c.guild_id == guild_id, daily_shares.c.day == dailies.c.day
    )
    timed = that_day.select_from(_SHARES).where(_TIMED).exists()
    interrupted = that_day.select_from(_ATTEMPTS).where(attempts.INTERRUPTED).exists()
    days = set(db.scalars(select(dailies.c.day).where(dailies.c.day <= today, timed | interrupted)))
    skipped = set(db.scalars(select(skipped_dailies.c.day).filter_by(guild_id=guild_id)))
    day, length = today, 0
    while day == today or day in days or day in skipped:
        day, length = day - 1, length + (day in days)
    return length
