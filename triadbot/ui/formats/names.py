"""What players call each format, and each seat."""

from __future__ import annotations

from collections.abc import Sequence

from triadbot.game.formats.format import AnyFormat
from triadbot.game.formats.match import MatchRules
from triadbot.game.formats.state import Rules
from triadbot.game.formats.turns import AI_SEAT, TurnRules
from triadbot.language import tr, tr_later
from triadbot.store.records import Player, Record

NAMES = {
    "practice": tr_later("Practice"),
    "daily": tr_later("Daily"),
    "hunt": tr_later("Hunt"),
    "puzzle": tr_later("Puzzle"),
    "show": tr_later("Show rules"),
    "finale": tr_later("Finale"),
    "deathmatch": tr_later("Death Match"),
}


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
