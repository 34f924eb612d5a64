"""Small pieces of wording that every message shares."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

from triadbot.game.actions import MINUTE, SECOND, Find
from triadbot.game.grid import Trio, write_trio

_MARKUP = re.compile(r"[\\*_~`|\[\]]")
# After these, a zero-width space breaks a mention, a timestamp, an emoji's code or a link.
_ACTIVE = re.compile(r"[<@:/]|(?<=www)\.")
_JOINER = "\u200d"


@lru_cache(maxsize=4096)
def plain(text: str) -> str:
    """Someone's own text, on one line, so that Discord shows it and does nothing with it."""
    visible = (each for each in " ".join(text.split()) if each == _JOINER or unicodedata.category(each)[0] != "C")
    return _ACTIVE.sub("\\g<0>\u200b", _MARKUP.sub(r"\\\g<0>", "".join(visible)))


def count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def signed(number: int) -> str:
    return f"{number:+}".replace("-", "−")


def figure(number: int) -> str:
    return str(number).replace("-", "−")


def stopwatch(millis: int) -> str:
    """A score, to the millisecond."""
    minutes, rest = divmod(millis, MINUTE)
    return f"{minutes}:{rest / SECOND:06.3f}" if minutes else f"{rest / SECOND:.3f} s"


def span(millis: float) -> str:
    """A length of time, roughly."""
    seconds = max(0, round(millis / SECOND))
    if seconds < 100:
        return f"{seconds} s"
    return f"{round(seconds / 60)} min" if seconds < 6000 else f"{round(seconds / 3600)} h"


def stamp(at: int, style: str = "R") -> str:
    """A time that each reader's client draws: `R` counts down, and `t`, `T` and `f` are in their own zone."""
    return f"<t:{at // SECOND}:{style}>"


def write_trios(trios: Iterable[Trio]) -> str:
    return ", ".join(map(write_trio, trios))


def found_line(found: Sequence[Find]) -> str:
    return f"Found: {write_trios(find.hap for find in found) or 'none yet'}"


def listed(words: Sequence[str]) -> str:
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else "".join(words)


def lines(*parts: str | None) -> str:
    """The parts that are not empty, one a line."""
    return "\n".join(filter(None, parts))


def fitted(parts: Sequence[str], room: int, rest: str) -> str:
    """The first parts that fit in `room` characters. `rest` has a `{}` for the number left out."""
    kept: list[str] = []
    for part in parts:
        room -= len(part) + 1
        if room < 0:
            return lines(*kept, rest.format(len(parts) - len(kept)))
        kept.append(part)
    return lines(*kept)
