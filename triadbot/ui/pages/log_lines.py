"""The pieces of a line in a referee's log. It is a text file, so nothing is escaped."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import UTC, datetime

from triadbot.game.actions import RULINGS, SECOND
from triadbot.language import tr
from triadbot.store.records import Line, Record
from triadbot.ui.formats.names import seat_name


def log_time(at: int) -> str:
    return f"{datetime.fromtimestamp(at // SECOND, UTC):%Y-%m-%d %H:%M:%S}.{at % SECOND:03}"


def log_name(record: Record, seat: int) -> str:
    return " ".join(seat_name(record.rules, record.players, seat).split())


def referee_name(line: Line, referees: Mapping[int, str]) -> str | None:
    """None for a line that is no referee's."""
    if not line.referee_id and line.entry.action.kind not in RULINGS:
        return None
    name = " ".join(referees.get(line.referee_id or 0, "").split()) or line.referee_id or tr("Someone")
    return tr("referee {name}:", name=name)
