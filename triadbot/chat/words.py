"""Small pieces of wording that every message shares."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

from triadbot.game.actions import MINUTE, SECOND
from triadbot.game.formats.format import AnyFormat
from triadbot.game.formats.match import MatchRules
from triadbot.game.formats.state import Rules
from triadbot.game.formats.turns import AI_SEAT, TurnRules
from triadbot.game.grid import Trio, write_trio
from triadbot.language import tr, tr_later
from triadbot.store.records import Player, Record

_MARKUP = re.compile(r"[\\*_~`|\[\]]")
# After these, a zero-width space breaks a mention, a timestamp, an emoji's code or a link.
_ACTIVE = re.compile(r"[<@:/]|(?<=www)\.")
# At the start of a line, these make a heading, a quote or a list.
_LINE_MARKUP = re.compile(r"^(?=[#>+-])|^\d+(?=[.)])")
_MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}
_JOINERS = "\u200c\u200d"
_RIGHT_TO_LEFT = {"R", "AL", "AN"}

NAMES = {
    "practice": tr_later("Practice"),
    "daily": tr_later("Daily"),
    "hunt": tr_later("Hunt"),
    "puzzle": tr_later("Puzzle"),
    "show": tr_later("Show rules"),
    "finale": tr_later("Finale"),
    "deathmatch": tr_later("Death Match"),
}


@lru_cache(maxsize=4096)
def plain(text: str) -> str:
    """Someone's own text, on one line, so that Discord shows it and does nothing with it."""
    kept = (
        each
        for each in text
        if each.isspace() or each in _JOINERS or unicodedata.category(each) not in ("Cc", "Cf", "Cs")
    )
    line = " ".join("".join(kept).split())
    escaped = _LINE_MARKUP.sub(r"\g<0>\\", _ACTIVE.sub("\\g<0>\u200b", _MARKUP.sub(r"\\\g<0>", line)))
    if _RIGHT_TO_LEFT.isdisjoint(map(unicodedata.bidirectional, line)):
        return escaped
    # Isolated, or it would take the figures beside it into its own direction and turn a score around.
    return f"\N{FIRST STRONG ISOLATE}{escaped}\N{POP DIRECTIONAL ISOLATE}"


def signed(number: int) -> str:
    return f"{number:+}".replace("-", "−")


def figure(number: int) -> str:
    return str(number).replace("-", "−")


def stopwatch(millis: int, *, exact: bool = False) -> str:
    """A time to the tenth of a second, as people say it. `exact` gives the milliseconds, to part a tie."""
    minutes, rest = divmod(millis, MINUTE)
    seconds, fraction = divmod(rest, SECOND)
    decimals = f"{fraction:03}" if exact else fraction // 100
    return f"{minutes}:{seconds:02}.{decimals}" if minutes else tr("{seconds} s", seconds=f"{seconds}.{decimals}")


def badge(rank: int) -> str:
    return _MEDALS.get(rank, f"`{rank}`")


def span(millis: float) -> str:
    """A length of time, roughly."""
    seconds = max(0, round(millis / SECOND))
    if seconds < 100:
        return tr("{seconds} s", seconds=seconds)
    if seconds < 6000:
        return tr("{minutes} min", minutes=round(seconds / 60))
    return tr("{hours} h", hours=round(seconds / 3600))


def stamp(at: int, style: str = "R") -> str:
    """A time that each reader's client draws: `R` counts down, and `t`, `T` and `f` are in their own zone."""
    return f"<t:{at // SECOND}:{style}>"


def write_trios(trios: Iterable[Trio]) -> str:
    return ", ".join(map(write_trio, trios))


def listed(words: Sequence[str]) -> str:
    return tr("{others} and {last}", others=", ".join(words[:-1]), last=words[-1]) if len(words) > 1 else "".join(words)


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


def in_parts(texts: Iterable[str], room: int) -> list[str]:
    """The texts, one a line, in as few parts of `room` characters as keep them whole and in order."""
    parts: list[str] = []
    for text in texts:
        if parts and len(parts[-1]) + len(text) < room:
            parts[-1] += f"\n{text}"
        else:
            parts.append(text)
    return parts


def format_name(format_: AnyFormat) -> str:
    return tr(NAMES.get(format_.key, format_.key))


def match_name(format_: AnyFormat, house: str | None) -> str:
    """A match under house rules goes by their name. It needs escaping for a message."""
    return tr("House rules “{name}”", name=house) if house else format_name(format_)


def game_name(record: Record) -> str:
    """The name of a game's format, or of its house rules. It needs escaping for a message."""
    return match_name(record.format, record.rules.house if isinstance(record.rules, MatchRules) else None)


def seat_name(rules: Rules, players: Sequence[Player], seat: int) -> str:
    """As the person writes it, so it needs escaping for a message."""
    if isinstance(rules, TurnRules) and rules.level and seat == AI_SEAT:
        return {"easy": tr("AI (easy)"), "normal": tr("AI (normal)"), "hard": tr("AI (hard)")}[rules.level]
    return players[seat].name or tr("Someone")
