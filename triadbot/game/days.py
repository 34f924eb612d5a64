"""Converts between Unix time and the dates and times of day in a time zone. It reads no clock.

An instant is Unix milliseconds, and a time of day is minutes after midnight. Each time of day maps to exactly one
instant on each date, even when daylight saving skips or repeats it.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from datetime import date, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

_DAY = timedelta(days=1)
FIRST_DAILY = date(2026, 1, 1)
_OFFSET_KEY = re.compile(r"UTC([+-])(\d\d):(\d\d)")


def zone_of(key: str) -> tzinfo:
    """Returns the zone for a stored key, such as `Asia/Seoul` or `UTC+05:30`. `str(zone)` gives the key back."""
    if offset := _OFFSET_KEY.fullmatch(key):
        ahead = timedelta(hours=int(offset[2]), minutes=int(offset[3]))
        return timezone(ahead if offset[1] == "+" else -ahead)
    return ZoneInfo(key)


def write_time(minute: int) -> str:
    return f"{minute // 60:02}:{minute % 60:02}"


def day_of(at: int, zone: tzinfo) -> date:
    return datetime.fromtimestamp(at // 1000, zone).date()


def moment(day: date, minute: int, zone: tzinfo) -> int:
    """Returns the Unix milliseconds of `minute` minutes past midnight on `day`, in the time zone `zone`.

    If a clock change skips that time, this is the instant of the change. If the time comes twice, this is the first.
    """
    wanted = datetime(day.year, day.month, day.day, *divmod(minute, 60), tzinfo=zone)
    # Near a clock change, the old and the new UTC offset give two instants. The answer lies between them.
    first, second = (int(wanted.replace(fold=fold).timestamp()) for fold in (0, 1))
    if first <= second:
        return first * 1000
    gap = range(second, first + 1)
    # Python compares two datetimes of the same zone by their local time, which is what this search needs.
    return gap[bisect_left(gap, wanted, key=lambda seconds: datetime.fromtimestamp(seconds, zone))] * 1000


def last_due(minute: int, zone: tzinfo, now: int) -> tuple[date, int]:
    """Returns the date and the Unix milliseconds at which it was last `minute` past midnight in `zone`, up to `now`."""
    # Clocks that go back over midnight show yesterday again after today has begun.
    day = day_of(now, zone) + _DAY
    while (due := moment(day, minute, zone)) > now:
        day -= _DAY
    return day, due


def next_due(minute: int, zone: tzinfo, now: int) -> tuple[date, int]:
    """Returns the date and the Unix milliseconds at which it is next `minute` past midnight in `zone`, after `now`."""
    day = last_due(minute, zone, now)[0] + _DAY
    return day, moment(day, minute, zone)


def daily_number(day: date) -> int:
    return (day - FIRST_DAILY).days + 1
