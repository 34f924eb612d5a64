"""How a Daily went in a server. Someone excluded there, and a struck run, count in none of it."""

from __future__ import annotations

from dataclasses import dataclass

from sqlalchemy import Connection, and_, case, exists, func, select

from triadbot.game.daily.streaks import Streak
from triadbot.store import dailies
from triadbot.store.tables.dailies import dailies as dealt
from triadbot.store.tables.dailies import daily_runs, daily_shares
from triadbot.store.tables.daily_servers import strikes
from triadbot.store.tables.people import members

_SHARES = daily_shares.join(
    members,
    and_(
        members.c.guild_id == daily_shares.c.guild_id, members.c.user_id == daily_shares.c.user_id, ~members.c.excluded
    ),
)
_ATTEMPTS = _SHARES.join(
    daily_runs,
    and_(
        daily_runs.c.user_id == daily_shares.c.user_id,
        daily_runs.c.day == daily_shares.c.day,
        ~exists().where(strikes.c.game_id == daily_runs.c.game_id, strikes.c.guild_id == daily_shares.c.guild_id),
    ),
)


@dataclass(frozen=True, slots=True)
class Standing:
    """How one finished run compares."""

    streak: Streak
    others: int
    """Other people, anywhere, who have finished this Daily."""
    beaten: int
    server_rank: int | None
    server_solvers: int


def standing(db: Connection, guild_id: int, day: int, user_id: int, millis: int | None) -> Standing:
    slower = case((func.coalesce(daily_runs.c.millis > (millis or 0), True), 1))
    excluded = select(members.c.user_id).filter_by(guild_id=guild_id, excluded=True)
    finished = (daily_runs.c.day == day, daily_runs.c.over, daily_runs.c.game_id.is_not(None))
    someone_else = (daily_runs.c.user_id != user_id, daily_runs.c.user_id.not_in(excluded))
    others, beaten = db.execute(select(func.count(), func.count(slower)).where(*finished, *someone_else)).one()
    here = (daily_shares.c.guild_id == guild_id, daily_shares.c.day == day, daily_shares.c.millis.is_not(None))
    faster, own = case((daily_shares.c.millis < (millis or 0), 1)), case((daily_shares.c.user_id == user_id, 1))
    counts = select(func.count(), func.count(faster), func.count(own)).select_from(_SHARES).where(*here)
    solvers, ahead, is_ranked = db.execute(counts).one()
    streak, rank = dailies.streak_of(db, user_id, day), ahead + 1 if is_ranked else None
    return Standing(streak, others, beaten if millis is not None else 0, rank, solvers)


def counts_in(db: Connection, guild_id: int, day: int, user_id: int) -> bool:
    mine = (daily_shares.c.guild_id == guild_id, daily_shares.c.day == day, daily_shares.c.user_id == user_id)
    return db.scalar(select(daily_shares.c.day).select_from(_ATTEMPTS).where(*mine)) is not None


def turnout(db: Connection, guild_id: int, day: int) -> tuple[int, int]:
    """How many have finished a Daily in a server, and how many of them solved it."""
    here = (daily_shares.c.guild_id == guild_id, daily_shares.c.day == day, daily_runs.c.over)
    counts = select(func.count(), func.count(daily_shares.c.millis)).select_from(_ATTEMPTS).where(*here)
    played, solved = db.execute(counts).one()
    return played, solved


def server_streak(db: Connection, guild_id: int, today: int) -> int:
    """The days in a row on which someone in a server has solved the Daily."""
    # One look into the index for each day, however many played on it.
    solved = (daily_shares.c.guild_id == guild_id, daily_shares.c.millis.is_not(None))
    listed = select(dealt.c.day).where(dealt.c.day <= today)
    someone = select(daily_shares.c.day).select_from(_SHARES).where(*solved, daily_shares.c.day == dealt.c.day)
    days = set(db.scalars(listed.where(someone.exists())))
    last = first = today if today in days else today - 1
    while first in days:
        first -= 1
    return last - first
