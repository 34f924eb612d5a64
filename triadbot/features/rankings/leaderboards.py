"""A server's rankings. Each reads running totals or a bounded span of days, never the games themselves."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from sqlalchemy import BigInteger, ColumnElement, Connection, Select, cast, func, or_, select

from triadbot.errors import PlayerError
from triadbot.features.daily.standings import PAGE, Ranked
from triadbot.features.daily.tables import daily_shares, daily_totals, streaks
from triadbot.features.matches.tables import ratings
from triadbot.game.cards import Deck
from triadbot.game.daily import Period, date_of, days_of
from triadbot.game.formats.format import AnyFormat
from triadbot.game.formats.registry import FORMATS
from triadbot.language import tr
from triadbot.play.settings import Calendars
from triadbot.store.records import NO_SERVER
from triadbot.store.tables import is_member, members, tallies

STREAK = "streak"
FURTHEST_BACK = 20_000


@dataclass(frozen=True, slots=True)
class Ranking:
    guild_id: int
    rows: Select[Any]
    """`user_id`, `value` and `detail`."""
    order: Callable[[Any], list[ColumnElement[Any]]]


@dataclass(frozen=True, slots=True)
class Page:
    places: list[Ranked]
    own: Ranked | None
    number: int
    pages: int


def times(guild_id: int, format_: AnyFormat, deck: Deck) -> Ranking:
    """Best time, and runs solved."""
    rows = select(tallies.c.user_id, tallies.c.best_millis.label("value"), tallies.c.ranked.label("detail"))
    here = rows.filter_by(guild_id=guild_id, format=format_.key, deck=deck.value)
    return Ranking(guild_id, here.where(tallies.c.best_millis.is_not(None)), lambda row: [row.value])


def points(guild_id: int, format_: AnyFormat) -> Ranking:
    """Points from hunts or puzzles, and how many were played."""
    totals = func.sum(tallies.c.points).label("value"), func.sum(tallies.c.ranked).label("detail")
    here = select(tallies.c.user_id, *totals).filter_by(guild_id=guild_id, format=format_.key)
    return Ranking(
        guild_id, here.where(tallies.c.ranked > 0).group_by(tallies.c.user_id), lambda row: [row.value.desc()]
    )


def rating(guild_id: int, format_: AnyFormat) -> Ranking:
    """The rating's mean, and rated matches."""
    rows = select(ratings.c.user_id, ratings.c.mu.label("value"), ratings.c.matches.label("detail"))
    return Ranking(guild_id, rows.filter_by(guild_id=guild_id, format=format_.key), lambda row: [row.value.desc()])


def daily(guild_id: int, days: range | None) -> Ranking:
    """Total time, and Dailies solved, on `days` or ever. Most solved comes first, and then the least time."""
    if days is None:
        rows = select(
            daily_totals.c.user_id, daily_totals.c.millis.label("value"), daily_totals.c.solved.label("detail")
        ).where(daily_totals.c.solved > 0)
    else:
        total = cast(func.sum(daily_shares.c.millis), BigInteger).label("value")
        rows = (
            select(daily_shares.c.user_id, total, func.count().label("detail"))
            .where(daily_shares.c.day.between(days[0], days[-1]), daily_shares.c.millis.is_not(None))
            .group_by(daily_shares.c.user_id)
        )
    return Ranking(guild_id, rows.filter_by(guild_id=guild_id), lambda row: [row.detail.desc(), row.value])


def streak(guild_id: int, today: int) -> Ranking:
    """The streak now, and the best ever, of those who have a solved Daily that counts here."""
    rows = (
        select(streaks.c.user_id, streaks.c.length.label("value"), streaks.c.best.label("detail"))
        .join_from(daily_totals, streaks, daily_totals.c.user_id == streaks.c.user_id)
        .where(daily_totals.c.guild_id == guild_id, daily_totals.c.solved > 0)
        .where(streaks.c.last_day + streaks.c.freezes >= today - 1, streaks.c.length > 0)
    )
    return Ranking(guild_id, rows, lambda row: [row.value.desc()])


def page(db: Connection, ranking: Ranking, number: int = 1, user_id: int | None = None) -> Page:
    """One page and the caller's own row, in one query. A number past the end gives the last page."""
    rows = ranking.rows.subquery()
    order = ranking.order(rows.c)
    ranked = (
        select(
            rows,
            members.c.name,
            func.rank().over(order_by=order).label("rank"),
            func.row_number().over(order_by=[*order, rows.c.user_id]).label("position"),
            func.count().over().label("total"),
        )
        .join_from(rows, members, is_member(ranking.guild_id, rows.c.user_id))
        .where(~members.c.excluded)
        .subquery()
    )
    on_page = range((number - 1) * PAGE + 1, number * PAGE + 1)
    wanted = or_(
        ranked.c.position.between(on_page[0], on_page[-1]), ranked.c.position == 1, ranked.c.user_id == user_id
    )
    found = db.execute(select(ranked).where(wanted).order_by(ranked.c.position)).all()
    pages = -(-found[0].total // PAGE) if found else 1
    if number > pages:
        return page(db, ranking, pages, user_id)
    places = {row.position: Ranked(row.rank, row.user_id, row.name, row.value, row.detail) for row in found}
    own = next((place for place in places.values() if place.user_id == user_id), None)
    return Page([place for position, place in places.items() if position in on_page], own, number, pages)


@dataclass(frozen=True, slots=True)
class Viewing:
    ranking: str
    """A format's key, or STREAK."""
    variant: str
    """The period of the Daily's ranking, or the deck of the practice ranking."""
    page: int
    user_id: int
    back: int = 0


@dataclass(frozen=True, slots=True)
class Shown:
    viewing: Viewing
    page: Page
    days: range | None
    """The Dailies that it covers, if it is of a period."""


async def look_up(calendars: Calendars, guild_id: int, viewing: Viewing) -> Shown:
    if guild_id == NO_SERVER:
        raise PlayerError(tr("Rankings belong to a server. Here, try `/stats`."))
    today = await calendars.today(viewing.user_id, guild_id)
    is_daily = viewing.ranking != STREAK and FORMATS[viewing.ranking].private
    days = days_of(Period(viewing.variant), today, viewing.back) if is_daily else None
    if viewing.back and days and days[-1] < 1:
        raise PlayerError(tr("That is before the first Daily, which was on {date}.", date=date_of(1)))
    ranking = daily(guild_id, days) if is_daily else _ranking(guild_id, viewing, today)
    return Shown(viewing, await calendars.db.read(page, ranking, viewing.page, viewing.user_id), days)


def _ranking(guild_id: int, viewing: Viewing, today: int) -> Ranking:
    if viewing.ranking == STREAK:
        return streak(guild_id, today)
    format_ = FORMATS[viewing.ranking]
    if format_.is_solo:
        return times(guild_id, format_, Deck(viewing.variant))
    return (points if format_.is_open else rating)(guild_id, format_)
