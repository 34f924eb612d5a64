"""The calendar: local days, times of day and zones. It reads no clock.

An instant is Unix milliseconds, and a time of day is minutes after midnight. In every zone, each time of day falls
due exactly once for each day, also when the clocks change.
"""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_left
from datetime import date, datetime, timedelta, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

MAX_SUGGESTIONS = 25
"""As many as Discord's autocomplete shows."""

_DAY = timedelta(days=1)
_FIRST_DAILY = date(2026, 1, 1)

_NAMED_TIME = re.compile(r"(?:12(?::00)? ?)?(?:(?P<noon>noon|midday)|midnight)")
_CLOCK_TIME = re.compile(
    r"(?P<hour>\d{1,2}?)(?:(?: ?[:.h] ?| )?(?P<minute>\d\d)(?::00)?)? ?(?:h|hrs|o['’]?clock)? ?"
    r"(?:(?P<half>[ap])\.? ?m?)?"
)

_REGIONS = ("Africa", "America", "Antarctica", "Arctic", "Asia", "Atlantic", "Australia", "Europe", "Indian", "Pacific")
_POPULAR_ZONES = (
    "UTC",
    "America/New_York",
    "America/Chicago",
    "America/Denver",
    "America/Los_Angeles",
    "America/Toronto",
    "America/Mexico_City",
    "America/Sao_Paulo",
    "Europe/London",
    "Europe/Paris",
    "Europe/Berlin",
    "Europe/Athens",
    "Europe/Moscow",
    "Africa/Lagos",
    "Africa/Johannesburg",
    "Asia/Dubai",
    "Asia/Kolkata",
    "Asia/Jakarta",
    "Asia/Singapore",
    "Asia/Shanghai",
    "Asia/Manila",
    "Asia/Seoul",
    "Asia/Tokyo",
    "Australia/Sydney",
    "Pacific/Auckland",
)

_OFFSET_KEY = re.compile(r"UTC([+-])(\d\d):(\d\d)")


def zone_of(key: str) -> tzinfo:
    """A stored zone: a name such as `Asia/Seoul`, or a fixed offset such as `UTC+05:30`. `str(zone)` is its key."""
    if offset := _OFFSET_KEY.fullmatch(key):
        ahead = timedelta(hours=int(offset[2]), minutes=int(offset[3]))
        return timezone(ahead if offset[1] == "+" else -ahead)
    return ZoneInfo(key)


def read_time(text: str) -> int:
    """A time of day as people type it. The ValueError's message is a sentence for them."""
    words = " ".join(unicodedata.normalize("NFKC", text).lower().split()).removeprefix("at ").rstrip(".")
    if named := _NAMED_TIME.fullmatch(words):
        return 12 * 60 if named["noon"] else 0
    clock = _CLOCK_TIME.fullmatch(words)
    if not clock:
        raise ValueError("I can't read that as a time of day: write it like 9, 9:30pm or 21:30, with no zone.")
    hour, minute, half = int(clock["hour"]), int(clock["minute"] or 0), clock["half"]
    if minute > 59 or hour * 60 + minute > 24 * 60:
        raise ValueError("There is no such time of day: hours run from 0 to 23, and minutes from 00 to 59.")
    if (half == "a" and hour > 12) or (half == "p" and hour in (0, 24)):
        raise ValueError("That hour does not go with its am or pm: write it like 9:30pm or 21:30.")
    if half:
        hour = hour % 12 + (12 if half == "p" else 0)
    return hour % 24 * 60 + minute


def write_time(minute: int) -> str:
    return f"{minute // 60:02}:{minute % 60:02}"


def day_of(at: int, zone: tzinfo) -> date:
    return datetime.fromtimestamp(at // 1000, zone).date()


def moment(day: date, minute: int, zone: tzinfo) -> int:
    """The first instant at which the zone's clocks show this time or a later one.

    So a time that the clocks skip is the end of the gap, and one that they repeat is its first occurrence.
    """
    wanted = datetime(day.year, day.month, day.day, *divmod(minute, 60), tzinfo=zone)
    # The offsets before and after a change give two readings, and the answer lies from one to the other.
    first, second = (int(wanted.replace(fold=fold).timestamp()) for fold in (0, 1))
    if first <= second:
        return first * 1000
    gap = range(second, first + 1)
    # Times that share a zone are compared by the clock face.
    return gap[bisect_left(gap, wanted, key=lambda seconds: datetime.fromtimestamp(seconds, zone))] * 1000


def day_ends(day: date, zone: tzinfo) -> int:
    """The first instant of the next day."""
    return moment(day + _DAY, 0, zone)


def last_due(minute: int, zone: tzinfo, now: int) -> tuple[date, int]:
    """The latest day whose moment has come, and that moment."""
    # Clocks that go back over midnight show yesterday again after today has begun.
    day = day_of(now, zone) + _DAY
    while (due := moment(day, minute, zone)) > now:
        day -= _DAY
    return day, due


def next_due(minute: int, zone: tzinfo, now: int) -> tuple[date, int]:
    """The earliest day whose moment is still to come, and that moment."""
    day = last_due(minute, zone, now)[0] + _DAY
    return day, moment(day, minute, zone)


def daily_number(day: date) -> int:
    return (day - _FIRST_DAILY).days + 1


def find_zone(text: str) -> ZoneInfo | None:
    """The zone of this name or city, in any letter case."""
    wanted = _fold(text)
    if wanted in _zone_names():
        return ZoneInfo(_zone_names()[wanted])
    zones = [ZoneInfo(name) for key, name in _zone_names().items() if _city(key) == wanted and _names_a_city(name)]
    # Some cities are listed twice, as Istanbul is under Asia and Europe. That is no ambiguity while the clocks agree.
    clocks = {tuple(datetime(2026, month, 1, tzinfo=zone).utcoffset() for month in range(1, 13)) for zone in zones}
    return zones[0] if len(clocks) == 1 else None


def suggest_zones(text: str) -> list[str]:
    """Zone names for what has been typed so far, the likeliest first."""
    wanted = _fold(text)
    if not wanted:
        return list(_POPULAR_ZONES)
    # `Etc/GMT+5` is five hours behind GMT, the opposite of what people mean by it.
    found = [(key, name) for key, name in _zone_names().items() if wanted in key and not key.startswith("etc/")]

    def unlikeliness(zone: tuple[str, str]) -> tuple[bool, ...]:
        key, name = zone
        starts = key.startswith(wanted) or _city(key).startswith(wanted)
        return wanted not in (key, _city(key)), not starts, name not in _POPULAR_ZONES

    return [name for _, name in sorted(found, key=unlikeliness)[:MAX_SUGGESTIONS]]


@cache
def _zone_names() -> dict[str, str]:
    """Every zone by its folded name. The two left out are not the same place, or any place, on every machine."""
    return {_fold(name): name for name in sorted(available_timezones() - {"localtime", "Factory"})}


def _fold(name: str) -> str:
    """Without case, accents, underscores and stray spaces, so that "São Paulo" meets `Sao_Paulo`."""
    letters = "".join(each for each in unicodedata.normalize("NFKD", name) if not unicodedata.combining(each))
    return "/".join(" ".join(part.split()) for part in letters.casefold().replace("_", " ").split("/"))


def _names_a_city(name: str) -> bool:
    return name.partition("/")[0] in _REGIONS and _city(name) not in ("North", "South", "West")


def _city(name: str) -> str:
    return name.rpartition("/")[2]
