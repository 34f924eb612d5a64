"""Which ranking someone has asked for, and its page."""

from __future__ import annotations

from dataclasses import dataclass

from triadbot.errors import PlayerError
from triadbot.game.cards import Deck
from triadbot.game.daily import Period, date_of, days_of
from triadbot.game.formats.registry import FORMATS
from triadbot.language import tr
from triadbot.play.calendars import Calendars
from triadbot.store import rankings
from triadbot.store.rankings import Page, Ranking
from triadbot.store.records import NO_SERVER

STREAK = "streak"
FURTHEST_BACK = 20_000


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
    ranking = rankings.daily(guild_id, days) if is_daily else _ranking(guild_id, viewing, today)
    return Shown(viewing, await calendars.db.read(rankings.page, ranking, viewing.page, viewing.user_id), days)


def _ranking(guild_id: int, viewing: Viewing, today: int) -> Ranking:
    if viewing.ranking == STREAK:
        return rankings.streak(guild_id, today)
    format_ = FORMATS[viewing.ranking]
    if format_.is_solo:
        return rankings.times(guild_id, format_, Deck(viewing.variant))
    return (rankings.points if format_.is_open else rankings.rating)(guild_id, format_)
