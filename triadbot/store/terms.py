"""The terms of a match as text, and each server's house rules. The text is a stored format."""

from __future__ import annotations

import json
from dataclasses import asdict, replace
from typing import Any

from sqlalchemy import Connection, delete, func, select

from triadbot.game.formats.registry import FORMATS
from triadbot.game.formats.terms import Terms
from triadbot.store.encoding import read_grids, read_rules, write_grids
from triadbot.store.sql import upsert
from triadbot.store.tables.matches import house_rules


def write_terms(terms: Terms) -> str:
    parts = {"format": terms.format.key, "rules": asdict(terms.rules), "grids": write_grids(terms.grids)}
    return json.dumps({**vars(terms), **parts}, separators=(",", ":"))


def read_terms(text: str) -> Terms:
    stored = json.loads(text)
    format_, grids = FORMATS[stored.pop("format")], stored.pop("grids")
    rules: Any = read_rules(format_, json.dumps(stored.pop("rules")))
    terms = Terms(format_, rules, **stored)
    return replace(terms, grids=read_grids(terms.deck, grids))


def save_house(db: Connection, guild_id: int, key: str, terms: Terms, most: int) -> bool:
    """False if the server has `most` other sets already."""
    others = select(func.count()).where(house_rules.c.guild_id == guild_id, house_rules.c.key != key)
    if (db.scalar(others) or 0) >= most:
        return False
    text = write_terms(terms)
    upsert(db, house_rules, {"guild_id": guild_id, "key": key, "terms": text}, {"terms": text})
    return True


def houses(db: Connection, guild_id: int) -> dict[str, Terms]:
    rows = db.execute(select(house_rules).filter_by(guild_id=guild_id).order_by(house_rules.c.key))
    return {row.key: read_terms(row.terms) for row in rows}


def delete_house(db: Connection, guild_id: int, key: str) -> None:
    db.execute(delete(house_rules).filter_by(guild_id=guild_id, key=key))
