"""The terms of a match as text. The text is a stored format."""

from __future__ import annotations

import json
from dataclasses import asdict, replace
from typing import Any

from triadbot.game.formats.registry import FORMATS
from triadbot.game.formats.terms import Terms
from triadbot.store.encoding import read_grids, read_rules, write_grids


def write_terms(terms: Terms) -> str:
    parts = {"format": terms.format.key, "rules": asdict(terms.rules), "grids": write_grids(terms.grids)}
    return json.dumps({**vars(terms), **parts}, separators=(",", ":"))


def read_terms(text: str) -> Terms:
    stored = json.loads(text)
    format_, grids = FORMATS[stored.pop("format")], stored.pop("grids")
    rules: Any = read_rules(format_, json.dumps(stored.pop("rules")))
    terms = Terms(format_, rules, **stored)
    return replace(terms, grids=read_grids(terms.deck, grids))
