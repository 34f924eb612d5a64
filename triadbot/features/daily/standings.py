"""How a Daily went in a server. Someone excluded there, and a struck run, count in none of it."""

from __future__ import annotations

from dataclasses import dataclass

from sqlalchemy import BigInteger, Connection, and_, bindparam, case, cast, exists, func, or_, select

from triadbot.features.daily import attempts
from triadbot.features.daily.tables import dailies as dealt
from triadbot.features.daily.tables import daily_runs, daily_shares, skipped_dailies
from triadbot.game.daily import Streak
from triadbot.store.tables import is_member, members, strikes

_SHARES = daily_shares.join(members, is_member(daily_shares.c.guild_id, daily_shares.c.user_id) & ~members.c.excluded)
_ATTEMPTS = _SHARES.join(
    daily_runs,
    and_(
        daily_runs.c.user_id == daily_shares.c.user_id,
        daily_runs.c.day == daily_shares.c.day,
        ~exists().where(strikes.c.game_id == daily_runs.c.game_id, strikes.c.guild_id == daily_shares.c.guild_id),
    ),
)

# A thousand servers may post in the same minute, and building these takes longer than running them.
_HERE = daily_shares.c.guild_id == bindparam("guild")
_SOLVED = daily_shares.c.millis.is_not(None)
_TOTAL = cast(func.sum(daily_shares.c.millis), BigInteger)
_TURNOUT = (
    select(func.count(), func.count(case((_SOLVED | attempts.INTERRUPTED, 1))))
    .select_from(_ATTEMPTS)
    .where(_HERE, daily_shares.c.day == bindparam("today"), daily_runs.c.over)
)
# One look into the index for each day, however many played on it.
_THAT_DAY = select(daily_shares.c.day).where(_HERE, daily_shares.c.day == dealt.c.day)
_DAYS_SOLVED = select(dealt.c.day).where(
    dealt.c.day <= bindparam("today"),
    or_(
        _THAT_DAY.select_from(_SHARES).where(_SOLVED).exists(),
        _THAT_DAY.select_from(_ATTEMPTS).where(attempts.INTERRUPTED).exists(),
    ),
)
_DAYS_SKIPPED = select(skipped_dailies.c.day).where(skipped_dailies.c.guild_id == bindparam("guild"))

PAGE = 10
_BEST = (
    select(members.c.user_id, members.c.name, _TOTAL, func.count(), members.c.username)
    .select_from(_SHARES)
    .where(_HERE, _SOLVED, daily_shares.c.day.between(bindparam("first"), bindparam("last")))
    .group_by(members.c.user_id, members.c.name, members.c.username)
    .order_by(func.count().desc(), _TOTAL, members.c.user_id)
    .limit(PAGE)
)


@dataclass(frozen=True, slots=True)
class DailyStanding:
    """How one finished run compares."""

    streak: Streak
    others: int
    """Other people, anywhere, who have finished this Daily."""
    beaten: int
    server_rank: int | None
    server_solvers: int


def standing(db: Connection, guild_id: int, day: int, user_id: int, millis: int | None) -> DailyStanding:
    slower = case((func.coalesce(daily_runs.c.millis > (millis or 0), True), 1))
    excluded = select(members.c.user_id).filter_by(guild_id=guild_id, excluded=True)
    struck = exists().where(strikes.c.game_id == daily_runs.c.game_id, strikes.c.guild_id == guild_id)
    finished = (daily_runs.c.day == day, daily_runs.c.over, daily_runs.c.game_id.is_not(None), ~attempts.INTERRUPTED)
    someone_else = (daily_runs.c.user_id != user_id, daily_runs.c.user_id.not_in(excluded), ~struck)
    others, beaten = db.execute(select(func.count(), func.count(slower)).where(*finished, *someone_else)).one()
    here = (daily_shares.c.guild_id == guild_id, daily_shares.c.day == day, daily_shares.c.millis.is_not(None))
    faster, own = case((daily_shares.c.millis < (millis or 0), 1)), case((daily_shares.c.user_id == user_id, 1))
    counts = select(func.count(), func.count(faster), func.count(own)).select_from(_SHARES).where(*here)
    solvers, ahead, is_ranked = db.execute(counts).one()
    streak, rank = attempts.streak_of(db, user_id, day), ahead + 1 if is_ranked else None
    return DailyStanding(streak, others, beaten if millis is not None else 0, rank, solvers)


def counts_in(db: Connection, guild_id: int, day: int, user_id: int) -> bool:
    mine = (daily_shares.c.guild_id == guild_id, daily_shares.c.day == day, daily_shares.c.user_id == user_id)
    return db.scalar(select(daily_shares.c.day).select_from(_ATTEMPTS).where(*mine)) is not None


def best(db: Connection, guild_id: int, days: range) -> list[Ranked]:
    """The first page of the ranking for those days."""
    rows = db.execute(_BEST, {"guild": guild_id, "first": days[0], "last": days[-1]}).all()
    scores = [(total, solved) for _, _, total, solved, _ in rows]
    return [Ranked(scores.index(score) + 1, *row) for score, row in zip(scores, rows, strict=True)]


def turnout(db: Connection, guild_id: int, day: int) -> tuple[int, int]:
    """How many have finished a Daily in a server, and how many of them solved it."""
    played, solved = db.execute(_TURNOUT, {"guild": guild_id, "today": day}).one()
    return played, solved


def server_streak(db: Connection, guild_id: int, today: int) -> int:
    """The days in a row on which someone in a server has solved the Daily, passing over any that it skipped."""
    days = set(db.scalars(_DAYS_SOLVED, {"guild": guild_id, "today": today}))
    skipped = set(db.scalars(_DAYS_SKIPPED, {"guild": guild_id}))
    day, length = today, 0
    while day == today or day in days or day in skipped:
        day, length = day - 1, length + (day in days)
    return length


@dataclass(frozen=True, slots=True)
class Ranked:
    rank: int
    user_id: int
    name: str
    value: float
    detail: int
    username: str | None = None
