"""Holds the small pieces of wording that many messages share."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Sequence

from triadbot.card_words import deck_name
from triadbot.errors import PlayerError
from triadbot.game.actions import MINUTE, SECOND
from triadbot.game.cards import DeckChoice
from triadbot.game.formats.format import AnyFormat
from triadbot.game.formats.match import MatchRules
from triadbot.game.formats.races import RACE, RACE_RUN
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

LONGEST_SAVED_NAME = 32
NAMES = {
    "practice": tr_later("Practice"),
    "daily": tr_later("Daily"),
    "rush": tr_later("Rush"),
    "race": tr_later("Race"),
    "hunt": tr_later("Hunt"),
    "puzzle": tr_later("Puzzle"),
    "show": tr_later("Show rules"),
    "finale": tr_later("Finale"),
    "deathmatch": tr_later("Death Match"),
}


def one_line(text: str) -> str:
    """Returns a user's text on one line, without its control characters."""
    kept = (
        each
        for each in text
        if each.isspace() or each in _JOINERS or unicodedata.category(each) not in ("Cc", "Cf", "Cs")
    )
    return " ".join("".join(kept).split())


def plain(text: str) -> str:
    """Returns a user's text on one line, escaped so that Discord makes no formatting, mention or link of it."""
    line = one_line(text)
    escaped = _LINE_MARKUP.sub(r"\g<0>\\", _ACTIVE.sub("\\g<0>\u200b", _MARKUP.sub(r"\\\g<0>", line)))
    if _RIGHT_TO_LEFT.isdisjoint(map(unicodedata.bidirectional, line)):
        return escaped
    # Right-to-left text is isolated, or it would reverse the figures beside it and turn a score around.
    return f"\N{FIRST STRONG ISOLATE}{escaped}\N{POP DIRECTIONAL ISOLATE}"


def signed(number: int) -> str:
    return f"{number:+}".replace("-", "−")


def figure(number: int) -> str:
    return str(number).replace("-", "−")


def stopwatch(millis: int, *, exact: bool = False) -> str:
    """Writes a duration to a tenth of a second, or to the millisecond if `exact` is true."""
    minutes, rest = divmod(millis, MINUTE)
    seconds, fraction = divmod(rest, SECOND)
    decimals = f"{fraction:03}" if exact else fraction // 100
    return f"{minutes}:{seconds:02}.{decimals}" if minutes else tr("{seconds} s", seconds=f"{seconds}.{decimals}")


def badge(rank: int) -> str:
    return _MEDALS.get(rank, f"`{rank}`")


def span(millis: float) -> str:
    """Writes a duration rounded to whole seconds, minutes or hours."""
    seconds = max(0, round(millis / SECOND))
    if seconds < 100:
        return tr("{seconds} s", seconds=seconds)
    if seconds < 6000:
        return tr("{minutes} min", minutes=round(seconds / 60))
    return tr("{hours} h", hours=round(seconds / 3600))


def stamp(at: int, style: str = "R") -> str:
    """Returns Discord's markup for the time `at`, which each reader's app shows in its own way.

    Style `R` counts down, and `t`, `T` and `f` use the reader's zone.
    """
    return f"<t:{at // SECOND}:{style}>"


def write_trios(trios: Iterable[Trio]) -> str:
    return ", ".join(map(write_trio, trios))


def listed(words: Sequence[str]) -> str:
    return tr("{others} and {last}", others=", ".join(words[:-1]), last=words[-1]) if len(words) > 1 else "".join(words)


def lines(*parts: str | None) -> str:
    """Joins the parts that are not empty, one to a line."""
    return "\n".join(filter(None, parts))


def fitted(parts: Sequence[str], room: int, rest: str) -> str:
    """Joins as many of the parts as fit in `room` characters, one to a line.

    If some are left out, a last line `rest` is added, with their number in place of its `{}`.
    """
    kept: list[str] = []
    for part in parts:
        room -= len(part) + 1
        if room < 0:
            return lines(*kept, rest.format(len(parts) - len(kept)))
        kept.append(part)
    return lines(*kept)


def in_parts(texts: Iterable[str], room: int) -> list[str]:
    """Packs the texts, one to a line, into strings of at most `room` characters. No text is split."""
    parts: list[str] = []
    for text in texts:
        if parts and len(parts[-1]) + len(text) < room:
            parts[-1] += f"\n{text}"
        else:
            parts.append(text)
    return parts


def format_name(format_: AnyFormat) -> str:
    return tr(NAMES.get((RACE_RUN if format_ is RACE else format_).key, format_.key))


def match_name(format_: AnyFormat, house: str | None) -> str:
    """Returns the name of a match's house rules, or else of its format. It needs escaping for a message."""
    return tr("House rules “{name}”", name=house) if house else format_name(format_)


def game_name(record: Record) -> str:
    """Returns the name of a game's house rules, or else of its format. It needs escaping for a message."""
    return match_name(record.format, record.rules.house if isinstance(record.rules, MatchRules) else None)


def seat_name(rules: Rules, players: Sequence[Player], seat: int) -> str:
    """Returns the name of the person or AI in a seat. It needs escaping for a message."""
    if isinstance(rules, TurnRules) and rules.level and seat == AI_SEAT:
        return {"easy": tr("AI (easy)"), "normal": tr("AI (normal)"), "hard": tr("AI (hard)")}[rules.level]
    return players[seat].name or tr("Someone")


def deck_line(choice: DeckChoice) -> str:
    return tr("{deck} deck", deck=plain(choice.own.name) if choice.own else deck_name(choice.deck))


def name_to_save(name: str) -> str:
    """Returns a host's name for a deck or house rules, with its spaces and Unicode normalised.

    Raises PlayerError if it is too long, can't be printed, or has no letter or digit.
    """
    name = " ".join(unicodedata.normalize("NFC", name).split())
    if not (len(name) <= LONGEST_SAVED_NAME and name.isprintable() and re.search(r"\w", name)):
        raise PlayerError(
            tr("`name` needs a letter or a digit, and {most} characters at most.", most=LONGEST_SAVED_NAME)
        )
    return name


def name_key(name: str) -> str:
    """Returns the form in which saved names are compared, so that case and spacing don't matter."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())
