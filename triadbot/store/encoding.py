"""Turns rules and actions into rows and back. Databases hold these texts, so their form must never change."""

from __future__ import annotations

import json
from collections.abc import Iterable
from dataclasses import asdict
from functools import cache
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import Row

from triadbot.game.actions import Action, Entry, Kind, Verdict
from triadbot.game.cards import Deck
from triadbot.game.formats.format import AnyFormat
from triadbot.game.formats.released import whole_rules
from triadbot.game.formats.state import Rules
from triadbot.game.grid import Grid, trio_of, write_trio
from triadbot.store.records import Line, Way


def write_rules(rules: Rules) -> str:
    return json.dumps(asdict(rules), separators=(",", ":"))


def read_rules(format_: AnyFormat, text: str) -> Rules:
    """Reads a game's stored rules. Raises ValueError if they are not this format's."""
    return _reader_of(format_).validate_python(whole_rules(format_.key, json.loads(text)))


@cache
def _reader_of(format_: AnyFormat) -> TypeAdapter[Rules]:
    return TypeAdapter(type(format_.usual))


def write_grids(grids: Iterable[Grid]) -> str:
    """Returns grids as text to store. Each card is its index in its deck, as in `3 17 20 …`, with `;` between grids."""
    return ";".join(" ".join(str(card.index) for card in grid.cards) for grid in grids)


def read_grids(deck: Deck, text: str | None) -> tuple[Grid, ...]:
    return tuple(Grid.from_indexes(deck, map(int, part.split())) for part in text.split(";")) if text else ()


def line_values(game_id: int, seq: int, line: Line) -> dict[str, object]:
    action = line.entry.action
    source_id, source_part = line.source or (None, None)
    return {
        "game_id": game_id,
        "seq": seq,
        "kind": action.kind.value,
        "at": action.at,
        "seat": action.seat,
        "trios": " ".join(map(write_trio, action.trios)) or None,
        "grids": write_grids(action.grids) or None,
        "number": action.number,
        "reason": action.reason or None,
        "verdict": line.entry.verdict and line.entry.verdict.value,
        "source_id": source_id,
        "source_part": source_part,
        "referee_id": line.referee_id,
        "way": line.way and line.way.value,
    }


def read_line(deck: Deck, row: Row[Any]) -> Line:
    trios = tuple(trio_of(map(int, trio.split("-"))) for trio in (row.trios or "").split())
    action = Action(Kind(row.kind), row.at, row.seat, trios, read_grids(deck, row.grids), row.number, row.reason or "")
    source = (row.source_id, row.source_part) if row.source_id else None
    return Line(
        Entry(action, Verdict(row.verdict) if row.verdict else None),
        source,
        row.referee_id,
        Way(row.way) if row.way else None,
    )
