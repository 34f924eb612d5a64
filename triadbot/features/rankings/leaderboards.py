"""The queries for a server's rankings. Each reads running totals or a few days' results, never the games."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from sqlalchemy import BigInteger, ColumnElement, Connection, Select, cast, func, or_, select

from triadbot.errors import PlayerError
from triadbot.features.daily.attempts import INTERRUPTED
from triadbot.features.daily.runs import todays_number
from triadbot.features.daily.standings import PAGE, Ranked
from triadbot.features.daily.tables import daily_runs, daily_shares, daily_totals, streaks
from triadbot.features.matches.tables import ratings
from triadbot.features.races import queries as races
from triadbot.game.cards import Deck
from triadbot.game.daily import Period, begins, date_of, days_of
from triadbot.game.formats.format import AnyFormat
from triadbot.game.formats.policies import Ranking
from triadbot.game.formats.races import RUSH
from triadbot.game.formats.registry import FORMATS
from triadbot.game.formats.solo import DAILY, PRACTICE
from triadbot.language import tr
from triadbot.play.settings import Calendars
from triadbot.play.tasks import Clock
from triadbot.store.database import Database
from triadbot.store.records import NO_SERVER
from triadbot.store.tables import is_member, members, tallies

STREAK = "streak"
FURTHEST_BACK = 20_000
BY_PERIOD = (DAILY.key, RUSH.key)
BY_DECK = (PRACTICE.key, RUSH.key)


@dataclass(frozen=True, slots=True)
class RankingQuery:
    guild_id: int
    rows: Select[*tuple[Any, ...]]
    """This query gives a row for each player: `user_id`, the main figure as `value`, and a second as `detail`."""
    order: Callable[[Any], list[ColumnElement[Any]]]


@dataclass(frozen=True, slots=True)
class Page:
    places: list[Ranked]
    own: Ranked | None
    number: int
    pages: int


def times(guild_id: int, format_: AnyFormat, deck: Deck) -> RankingQuery:
    """Ranks players by their best time. The detail is how many ranked runs they solved."""
    rows = select(tallies.c.user_id, tallies.c.best_millis.label("value"), tallies.c.ranked.label("detail"))
    here = rows.filter_by(guild_id=guild_id, format=format_.key, deck=deck.value)
    return RankingQuery(guild_id, here.where(tallies.c.best_millis.is_not(None)), lambda row: [row.value])


def points(guild_id: int, format_: AnyFormat) -> RankingQuery:
    """Ranks players by their points from hunts or puzzles. The detail is how many they played."""
    totals = func.sum(tallies.c.points).label("value"), func.sum(tallies.c.ranked).label("detail")
    here = select(tallies.c.user_id, *totals).filter_by(guild_id=guild_id, format=format_.key)
    return RankingQuery(
        guild_id, here.where(tallies.c.ranked > 0).group_by(tallies.c.user_id), lambda row: [row.value.desc()]
    )


def rating(guild_id: int, format_: AnyFormat) -> RankingQuery:
    """Ranks players by their rating, ignoring its uncertainty. The detail is how many rated matches they played."""
    rows = select(ratings.c.user_id, ratings.c.mu.label("value"), ratings.c.matches.label("detail"))
    return RankingQuery(guild_id, rows.filter_by(guild_id=guild_id, format=format_.key), lambda row: [row.value.desc()])


def race_wins(guild_id: int) -> RankingQuery:
    """Ranks players by the races that they have won. The detail is how many they were ranked in."""
    return RankingQuery(guild_id, races.wins(guild_id), lambda row: [row.value.desc()])


def rush(guild_id: int, deck: Deck, period: range | None) -> RankingQuery:
    """Ranks players by their best rush score in `period`. A tie goes to the earlier rush, whose end is the detail."""
    return RankingQuery(guild_id, races.best_rushes(guild_id, deck, period), lambda row: [row.value.desc(), row.detail])


def daily(guild_id: int, days: range | None) -> RankingQuery:
    """Ranks players by Dailies solved (the detail), then by total time (the value). `days` of None means all time."""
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
    return RankingQuery(guild_id, rows.filter_by(guild_id=guild_id), lambda row: [row.detail.desc(), row.value])


def streak(guild_id: int, today: int) -> RankingQuery:
    """Ranks by present streak everyone who has solved a Daily in a server. The detail is their best streak."""
    user_id, is_unbroken = streaks.c.user_id, streaks.c.last_day + streaks.c.freezes >= today - 1
    timed = select(daily_totals).filter_by(guild_id=guild_id, user_id=user_id).where(daily_totals.c.solved > 0)
    # An interrupted Daily has no time, so it is in no total.
    interrupted = (
        select(daily_shares)
        .filter_by(guild_id=guild_id, user_id=user_id)
        .where(daily_runs.c.user_id == user_id, daily_runs.c.day == daily_shares.c.day, INTERRUPTED)
    )
    rows = select(user_id, streaks.c.length.label("value"), streaks.c.best.label("detail"))
    rows = rows.where(is_unbroken, streaks.c.length > 0, timed.exists() | interrupted.exists())
    return RankingQuery(guild_id, rows, lambda row: [row.value.desc()])


def page(db: Connection, ranking: RankingQuery, number: int = 1, user_id: int | None = None) -> Page:
    """Returns one page of a ranking and the row of `user_id`. A page number past the end gives the last page."""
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
    """Which page of which ranking a person has asked to see."""

    ranking: str
    """This is a format's key, or STREAK."""
    variant: str
    """This picks a span, such as a week, for the Daily's or the rush's ranking, or a deck for practice's ranking."""
    page: int
    user_id: int
    back: int = 0
    """This is 0 for the present day, week or month, 1 for the period before, and so on."""
    deck: Deck = Deck.CLASSIC
    """This is the deck of the rush's ranking."""


@dataclass(frozen=True, slots=True)
class Shown:
    viewing: Viewing
    page: Page
    days: range | None
    """These are the numbers of the Dailies in the day, week or month that is ranked. Other rankings have None."""


@dataclass(frozen=True, slots=True)
class Leaderboards:
    db: Database
    clock: Clock
    calendars: Calendars

    async def look_up(self, guild_id: int, viewing: Viewing) -> Shown:
        if guild_id == NO_SERVER:
            raise PlayerError(tr("Rankings belong to a server. Here, try `/stats`."))
        today = await todays_number(self.calendars, viewing.user_id, guild_id, self.clock.now())
        days = days_of(Period(viewing.variant), today, viewing.back) if viewing.ranking in BY_PERIOD else None
        if viewing.back and days and days[-1] < 1:
            raise PlayerError(tr("That is before the first Daily, which was on {date}.", date=date_of(1)))
        query = streak(guild_id, today) if viewing.ranking == STREAK else await self._query(guild_id, viewing, days)
        return Shown(viewing, await self.db.read(page, query, viewing.page, viewing.user_id), days)

    async def _query(self, guild_id: int, viewing: Viewing, days: range | None) -> RankingQuery:
        format_ = FORMATS[viewing.ranking]
        match format_.ranking:
            case Ranking.BEST_TIME:
                return times(guild_id, format_, Deck(viewing.variant))
            case Ranking.DAILY_TIMES:
                return daily(guild_id, days)
            case Ranking.POINTS:
                return points(guild_id, format_)
            case Ranking.RATING:
                return rating(guild_id, format_)
            case Ranking.BEST_SCORE:
                zone = await self.calendars.server_zone(guild_id)
                period = range(begins(days.start, zone), begins(days.stop, zone)) if days else None
                return rush(guild_id, viewing.deck, period)
            case Ranking.WINS:
                return race_wins(guild_id)
