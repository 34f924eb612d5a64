"""What players call each format."""

from __future__ import annotations

from triadbot.game.formats.format import AnyFormat
from triadbot.language import tr, tr_later

NAMES = {
    "practice": tr_later("Practice"),
    "daily": tr_later("Daily"),
    "hunt": tr_later("Open hunt"),
    "puzzle": tr_later("Three-grid puzzle"),
    "show": tr_later("Show rules"),
    "finale": tr_later("Finale"),
    "deathmatch": tr_later("Death Match"),
}


def format_name(format_: AnyFormat) -> str:
    return tr(NAMES.get(format_.key, format_.key))
