"""A Daily belongs to a calendar date, and a `day` is its number. Each place reaches that date by its own zone."""

from __future__ import annotations

from datetime import date, timedelta, timezone, tzinfo
from enum import StrEnum

from triadbot.game import days

LAST_ZONE = timezone(timedelta(hours=-12))
"""A date ends here after it has ended everywhere else."""


class Period(StrEnum):
    TODAY = "today"
    WEEK = "week"
    MONTH = "month"
    ALL = "all"


def date_of(day: int) -> date:
    return date.fromordinal(day - days.daily_number(date.min) + 1)


def day_at(at: int, zone: tzinfo) -> int:
    """The Daily that a place in this zone plays at that moment."""
    return max(days.daily_number(days.day_of(at, zone)), oldest_open(at))


def oldest_open(at: int) -> int:
    """No attempt at an earlier Daily can start, anywhere."""
    return days.daily_number(days.day_of(at, LAST_ZONE))


def begins(day: int, zone: tzinfo) -> int:
    return days.moment(date_of(day), 0, zone)


def closes(day: int) -> int:
    return begins(day + 1, LAST_ZONE)


def week_of(day: int, back: int = 0) -> range:
    """From Monday to Sunday."""
    monday = day - date_of(day).weekday() - 7 * back
    return range(monday, monday + 7)


def month_of(day: int, back: int = 0) -> range:
    today = date_of(day)
    month = today.year * 12 + today.month - 1 - back
    return range(*(days.daily_number(date(each // 12, each % 12 + 1, 1)) for each in (month, month + 1)))


def days_of(period: Period, today: int, back: int = 0) -> range | None:
    """The Dailies of the period that is `back` before the present one. None is all of them."""
    match period:
        case Period.TODAY:
            return range(today - back, today - back + 1)
        case Period.WEEK:
            return week_of(today, back)
        case Period.MONTH:
            return month_of(today, back)
    return None
