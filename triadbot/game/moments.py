"""Reads a future time as people type it: `21:00`, `tomorrow 9pm`, `Sat 21:00`, `2027-01-09 21:00`, `in 2 hours`."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date, timedelta, tzinfo

from triadbot.game import days
from triadbot.game.actions import MINUTE
from triadbot.game.times import END_OF_DAY, TimeFlaw, UnclearTimeError, read_time, read_timestamp, tidy, with_digits

FURTHEST_DAYS = 366

_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_KOREAN_WEEKDAYS = "월화수목금토일"
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_DAYS_AHEAD = {"day after tomorrow": 2, "today": 0, "tomorrow": 1, "tmrw": 1, "tmr": 1, "오늘": 0, "내일": 1, "모레": 2}
_MINUTES_IN = {"m": 1, "분": 1, "h": 60, "시": 60, "d": 1440, "일": 1440, "w": 10080, "주": 10080}

_LENGTH = r"(\d+(?:\.\d+)?|an?\b) ?(m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?|w(?:eeks?)?|분|시간|일|주)(?![a-z])"
_LENGTHS = rf"(?:{_LENGTH}(?:,? and |,? )?)+"
_LATER = r"(?:from now|later|[후뒤]에?|있다가)"
_FROM_NOW = re.compile(rf"(?:in |after |\+ ?|지금부터 ?)?{_LENGTHS}{_LATER}?|now|지금")
# These have the form of a length of time, but are 21:00, 09:00, 21:00 and the tenth of the month.
_NO_LENGTH = re.compile(r"(?:1[3-9]|2[0-3])h|0\d ?h|(?:\d{4}|[6-9][03]0) ?h(?:rs)?|\d+ ?일")
_LENGTHS_IN_WORDS = {
    r"\bhalf (?:an )?hour\b|(?<!간 )(?<!간)반 ?시간": "30m",
    r"(?<=hour) and a half\b|(?<=hours) and a half\b|(?<=시간) ?반": " 30m",
    r"(?<=\d) and a half\b": ".5",
    "하루": "1일",
    "이틀": "2일",
    "사흘": "3일",
    "나흘": "4일",
    "일주일": "1주",
    "주일": "주",
    # Nobody plans a game for the small hours, so `1h30` is a length, while `9h30` is a time of day.
    r"^((?:in \d+|[0-5]) ?h ?\d\d)$": r"\1m",
}

_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|(?:nov|dec)(?:ember)?)\b\.?"
)
_DAY = r"(?<![\d:.])(?P<day>\d\d?)(?:st|nd|rd|th)?\b(?![:.]\d| ?[ap]\.?m\b)"
_YEAR = r"(?:,? (?P<year>20\d\d)\b(?=.*\d))?"
_DATES = (
    re.compile(r"\b(?P<year>\d{4})[-/.] ?(?P<month>\d\d?)[-/.] ?(?P<day>\d\d?)(?:t(?=\d)|\b\.?)"),
    re.compile(r"(?:(?P<year>\d{4})년 ?)?(?P<month>\d\d?)월 ?(?P<day>\d\d?)일"),
    re.compile(rf"{_DAY}\.? (?:of )?{_MONTH}{_YEAR}"),
    re.compile(rf"\b{_MONTH} {_DAY}{_YEAR}"),
    re.compile(r"\b(?P<first>\d\d?)(?:/|[.-](?=\d\d?[.-]\d{4}))(?P<second>\d\d?)(?:[/.-](?P<year>\d{4}|\d\d))?\b"),
)
_WEEKDAY = re.compile(
    r"(?:\b(?:(?P<next>next )|this )?(?P<english>(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun))(?:day)?\b\.?"
    r"|(?:이번 ?)?(?P<korean>[월화수목금토일](?=요일)|(?<!\w)[월화수목금토일](?!\w))(?:요일에?)?)"
)
_WEEK = re.compile(r"\bthis week\b|(?:이번 ?|금)주|(?P<next>\bnext week\b|(?<!다)(?:다음|담) ?주|차주)")
_DAYS_LATER = re.compile(rf"\bin (?P<english>\d{{1,3}}) days?\b|(?P<other>\d{{1,3}}) ?(?:days? |일 ?){_LATER}")
_NAMED_DAY = re.compile("|".join(_DAYS_AHEAD))
_FILLER = re.compile(r"\b(?:on|at(?= \d| noon| mid)|the(?= *$| +\d|  )|this)\b|,|\( *\)")


def read_moment(text: str, now: int, zone_for: Callable[[str], tzinfo]) -> int:
    """Returns the Unix milliseconds of a typed time. Raises UnclearTimeError if it is unclear, past or over a year off.

    `zone_for` looks up the time zone. It is passed the name of the zone in the text, or "" if the text names no zone.
    It is not called for a text such as "in 2 hours", which needs no zone.
    """
    words = with_digits(tidy(text))
    for pattern, length in _LENGTHS_IN_WORDS.items():
        words = re.sub(pattern, length, words)
    if (at := read_timestamp(words)) is None:
        is_length = _FROM_NOW.fullmatch(words) and not _NO_LENGTH.fullmatch(words)
        at = _from_now(words, now) if is_length else _by_the_calendar(words, now, zone_for)
    if at < now:
        raise UnclearTimeError(TimeFlaw.PAST)
    if at > now + FURTHEST_DAYS * END_OF_DAY * MINUTE:
        raise UnclearTimeError(TimeFlaw.TOO_FAR)
    return at


def _from_now(words: str, now: int) -> int:
    lengths = re.findall(_LENGTH, words)
    minutes = sum((1 if count.isalpha() else float(count)) * _MINUTES_IN[unit[0]] for count, unit in lengths)
    return now + round(minutes * MINUTE)


def _by_the_calendar(words: str, now: int, zone_for: Callable[[str], tzinfo]) -> int:
    # A space is put before an ISO time's offset, as in `t21:00-05:00`, since `read_time` needs one before a minus.
    words = re.sub(r"(?<=\dt)([\d:.]+)-", r"\1 -", words.replace("tonight", "today night"))
    written, words = _take(words, *_DATES)
    week, words = _take(words, _WEEK)
    weekday, words = _take(words, _WEEKDAY)
    named, words = _take(words, _NAMED_DAY, _DAYS_LATER)
    words = _FILLER.sub(" ", words)
    if week and not (written or weekday):
        raise UnclearTimeError(TimeFlaw.NOT_A_MOMENT)
    if (written or weekday or named) and not re.search(r"\d|noon|mid|정오|자정", words):
        raise UnclearTimeError(TimeFlaw.NO_TIME)
    try:
        time = read_time(words)
    except UnclearTimeError as error:
        raise UnclearTimeError(TimeFlaw.NOT_A_MOMENT) if error.cause is TimeFlaw.NOT_A_TIME else error from None

    zone = zone_for(time.zone)
    today = days.day_of(now, zone)
    later, minute = divmod(time.minute, END_OF_DAY)

    def on(day: date) -> int:
        return days.moment(day + timedelta(later), minute, zone)

    if not (written or weekday or named):
        return days.next_due(minute, zone, now)[1]
    if written:
        day = _written_date(written, today)
    elif named:
        day = today + timedelta(int(named[named.lastgroup]) if named.lastgroup else _DAYS_AHEAD[named[0]])
    elif week:
        monday = today + timedelta(7 * bool(week["next"]) - today.weekday())
        day = next(day for day in (monday + timedelta(ahead) for ahead in range(7)) if _falls_on(day, weekday))
    else:
        coming = (today + timedelta(ahead) for ahead in range(1 if weekday and weekday["next"] else 0, 8))
        day = next(day for day in coming if _falls_on(day, weekday) and on(day) > now)
    if not _falls_on(day, weekday):
        raise UnclearTimeError(TimeFlaw.WRONG_WEEKDAY)
    if abs(day - today).days > FURTHEST_DAYS:
        raise UnclearTimeError(TimeFlaw.PAST if day < today else TimeFlaw.TOO_FAR)
    if day == today and time.could_be_pm and on(day) < now:
        return days.moment(day, minute + END_OF_DAY // 2, zone)
    return on(day)


def _take(words: str, *patterns: re.Pattern[str]) -> tuple[re.Match[str] | None, str]:
    """Searches `words` for each pattern in turn. Returns the first regex match, and `words` with that text removed."""
    for pattern in patterns:
        if found := pattern.search(words):
            return found, f"{words[: found.start()]} {words[found.end() :]}"
    return None, words


def _falls_on(day: date, weekday: re.Match[str] | None) -> bool:
    if not weekday:
        return True
    if weekday["korean"]:
        return weekday["korean"] == _KOREAN_WEEKDAYS[day.weekday()]
    return weekday["english"].startswith(_WEEKDAYS[day.weekday()])


def _written_date(written: re.Match[str], today: date) -> date:
    """Returns the date that was typed. If it has no year, it is the next such date from today on."""
    said = written.groupdict()
    if "first" in said:
        month, day = sorted((int(said["first"]), int(said["second"])))
        if month != day <= 12:
            raise UnclearTimeError(TimeFlaw.DAY_OR_MONTH)
    else:
        month = int(said["month"]) if said["month"].isdigit() else _MONTHS.index(said["month"][:3]) + 1
        day = int(said["day"])
    years = [int(said["year"].rjust(3, "0").rjust(4, "2"))] if said["year"] else [today.year, today.year + 1]
    for year in years:
        with suppress(ValueError):
            if (found := date(year, month, day)) >= today or said["year"]:
                return found
    raise UnclearTimeError(TimeFlaw.NO_SUCH_DATE)
