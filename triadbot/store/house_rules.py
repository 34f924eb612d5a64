"""Each server's house rules."""

from __future__ import annotations

from sqlalchemy import Connection, delete, func, select

from triadbot.game.formats.terms import Terms
from triadbot.store.sql import upsert
from triadbot.store.tables.matches import house_rules
from triadbot.store.terms import read_terms, write_terms


def save(db: Connection, guild_id: int, key: str, terms: Terms, most: int) -> bool:
    """False if the server has `most` other sets already."""
    others = select(func.count()).where(house_rules.c.guild_id == guild_id, house_rules.c.key != key)
    if (db.scalar(others) or 0) >= most:
        return False
    text = write_terms(terms)
    upsert(db, house_rules, {"guild_id": guild_id, "key": key, "terms": text}, {"terms": text})
    return True


def of_server(db: Connection, guild_id: int) -> dict[str, Terms]:
    rows = db.execute(select(house_rules).filter_by(guild_id=guild_id).order_by(house_rules.c.key))
    return {row.key: read_terms(row.terms) for row in rows}


def remove(db: Connection, guild_id: int, key: str) -> None:
    db.execute(delete(house_rules).filter_by(guild_id=guild_id, key=key))
