"""The few statements that SQLite and PostgreSQL share in meaning but not in SQLAlchemy's types."""

from __future__ import annotations

from collections.abc import Mapping

from sqlalchemy import Connection, Table
from sqlalchemy.dialects import postgresql, sqlite

Values = Mapping[str, object]


def _insert(db: Connection, table: Table) -> postgresql.Insert | sqlite.Insert:
    return sqlite.insert(table) if db.dialect.name == "sqlite" else postgresql.insert(table)


def insert_new(db: Connection, table: Table, values: Values) -> bool:
    """Inserts a row unless its key is taken, and says whether it did."""
    return db.execute(_insert(db, table).on_conflict_do_nothing(), values).rowcount == 1


def upsert(db: Connection, table: Table, values: Values, changes: Values) -> None:
    """Inserts a row, or makes `changes` to the one that has its key."""
    statement = _insert(db, table).on_conflict_do_update(index_elements=list(table.primary_key), set_=changes)
    db.execute(statement, values)
