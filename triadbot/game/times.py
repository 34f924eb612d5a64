"""Reads a time of day as people type it, in English or Korean. The caller looks up any zone that the text names."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass
from enum import Enum, auto

END_OF_DAY = 24 * 60
_LONGEST = 100

_ENGLISH_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_KOREAN_HOURS = ("한", "두", "세", "네", "다섯", "여섯", "일곱", "여덟", "아홉", "열", "열한", "열두")
_NUMBER_WORD = re.compile(
    rf"\b(?:{'|'.join(_ENGLISH_NUMBERS)})\b|(?:열 ?[한두]|{'|'.join(_KOREAN_HOURS)})(?= ?(?:시|주))"
)

_TIMESTAMP = re.compile(r"<t:(\d{1,11})(?::[a-z])?>")
_NAMED = re.compile(r"(?:12(?::00)? ?)?(?:(?P<noon>noon|midday|정오)|midnight|자정)(?P<rest>.*)")
_KOREAN = re.compile(r"(?P<hour>\d\d?) ?시(?!간) ?(?:(?P<minute>\d\d?) ?분|(?P<half_past>반))?에?(?P<rest>.*)")
_CLOCK = re.compile(
    r"(?P<hour>\d{1,2}?)(?:(?: ?[:.h] ?| )?(?P<minute>\d\d)(?::00(?:\.0+)?)?)?(?![\d:])"
    r"(?: ?(?:hrs|h|o['’]?clock)\b)?(?: ?(?P<half>[ap])(?:\.? ?m)?\b\.?)?(?P<rest>.*)"
)
_PART_OF_DAY = re.compile(
    r"(?:in the |at )?(?:(?P<a>\bmorning\b|오전|아침|새벽)|(?P<p>\b(?:afternoon|evening)\b|오후|저녁)"
    r"|(?P<night>\bnight\b|밤)|(?P<day>낮))"
)
# A minus needs a space before it and none after, or `9:00-10:00` would be nine o'clock in Hawaii.
_ZONE = re.compile(r"[ ,]*(?:in )?\(?(?P<zone>(?:[^\W\d]|\+\d|(?<= )-\d\d:?\d\d)[^()]*)\)?")


class TimeFlaw(Enum):
    NOT_A_TIME = auto()
    NO_SUCH_TIME = auto()
    WRONG_HALF = auto()
    NOT_A_MOMENT = auto()
    NO_TIME = auto()
    NO_SUCH_DATE = auto()
    DAY_OR_MONTH = auto()
    WRONG_WEEKDAY = auto()
    PAST = auto()
    TOO_FAR = auto()


class UnclearTimeError(ValueError):
    def __init__(self, cause: TimeFlaw) -> None:
        super().__init__(cause.name)
        self.cause = cause


@dataclass(frozen=True, slots=True)
class ClockTime:
    minute: int
    """The minutes after midnight. `END_OF_DAY` is the midnight that ends a day, as in "Saturday midnight"."""
    zone: str = ""
    """The zone's name as it was typed, or empty if the text names none."""
    could_be_pm: bool = False
    """Whether the text leaves open which half of the day it means, as "8" does and "8am" and "08:00" don't."""


def tidy(text: str) -> str:
    """Returns the text in lower case, with plain digits, signs and spaces. Text too long to be a time becomes empty."""
    if len(text) > _LONGEST:
        return ""
    words = unicodedata.normalize("NFKC", text).lower().replace("−", "-").replace("–", "-").split()
    return " ".join(words).strip("`\"'“”").rstrip(".!")


def with_digits(words: str) -> str:
    """Replaces the English and Korean words for one to twelve with digits, so "nine pm" becomes "9 pm"."""

    def digits(word: re.Match[str]) -> str:
        return str((*_ENGLISH_NUMBERS, *_KOREAN_HOURS).index(word[0].replace(" ", "")) % 12 + 1)

    return _NUMBER_WORD.sub(digits, words)


def read_timestamp(text: str) -> int | None:
    """Returns the Unix milliseconds of a Discord timestamp such as `<t:1767225600>`, or None for any other text."""
    stamp = _TIMESTAMP.fullmatch(tidy(text))
    return int(stamp[1]) * 1000 if stamp else None


def read_time(text: str) -> ClockTime:
    """Reads a time of day such as "9pm", "21:00 KST" or "오후 9시". Raises UnclearTimeError for anything else."""
    words = with_digits(tidy(text))
    part = _PART_OF_DAY.search(words)
    words = _PART_OF_DAY.sub("", words, count=1).strip().removeprefix("at ").lstrip("@ ")
    if named := _NAMED.fullmatch(words):
        return ClockTime(12 * 60 if named["noon"] else END_OF_DAY, _zone_in(named["rest"]))
    if not (clock := _KOREAN.fullmatch(words) or _CLOCK.fullmatch(words)):
        raise UnclearTimeError(TimeFlaw.NOT_A_TIME)
    said, zone = clock.groupdict(), _zone_in(clock["rest"])
    hour, minute = int(said["hour"]), 30 if said.get("half_past") else int(said["minute"] or 0)
    if minute > 59 or hour * 60 + minute > END_OF_DAY:
        raise UnclearTimeError(TimeFlaw.NO_SUCH_TIME)
    half = said.get("half") or (part.lastgroup if part else None)
    could_be_pm = not half and hour < 12 and not said["hour"].startswith("0")
    return ClockTime(_hour_of_day(hour, half) * 60 + minute, zone, could_be_pm)


def _hour_of_day(hour: int, part: str | None) -> int:
    """Returns the hour on a 24-hour clock. `part` is "a" (am), "p" (pm), "night", "day" or None.

    The result can be over 24, since 1 o'clock on Saturday night is early on Sunday.
    """
    if (part == "a" and hour > 12) or (part == "p" and hour in (0, 24)):
        raise UnclearTimeError(TimeFlaw.WRONG_HALF)
    match part:
        case "a":
            return hour % 12
        case "p":
            return hour % 12 + 12
        case "night":
            return hour % 12 + (24 if hour % 12 < 5 and not 12 < hour < 24 else 12)
        case "day" if hour < 7:
            return hour + 12
    return hour


def _zone_in(rest: str) -> str:
    if not rest.strip():
        return ""
    if not (found := _ZONE.fullmatch(rest)):
        raise UnclearTimeError(TimeFlaw.NOT_A_TIME)
    return found["zone"].strip()
