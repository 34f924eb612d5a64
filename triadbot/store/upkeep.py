"""Checks a whole database for damage, and copies it into another database."""

from __future__ import annotations

from functools import partial
from typing import cast

from sqlalchemy import Connection, exists, func, insert, inspect, select, text
from sqlalchemy.exc import DBAPIError

from triadbot.errors import SetupError
from triadbot.store.database import Database
from triadbot.store.engines import StoreError, transact, translated, with_connection
from triadbot.store.lock import sole_use_of
from triadbot.store.migrate import is_current
from triadbot.store.postgres import PostgresWriter
from triadbot.store.records import Shards
from triadbot.store.tables import metadata

_ROWS_AT_ONCE = 2000


def damage(db: Connection) -> str | None:
    """Returns the first fault that SQLite's integrity check finds. PostgreSQL is not checked."""
    found = db.exec_driver_sql("PRAGMA integrity_check(1)").scalar() if db.dialect.name == "sqlite" else "ok"
    return None if found == "ok" else " ".join(str(found).split())


async def copy(source: Database, target: Database) -> int:
    """Copies a whole database into an empty one, and returns the number of rows. A failure leaves the target empty."""
    try:
        # Opening migrates a database, so neither is opened until both are known to be right.
        if not target.file or target.file.exists():
            target.check_files()
            await target.read(_check_empty)
        source.check_files()
        await source.read(is_current)
        with sole_use_of(source), sole_use_of(target):
            await source.open()
            if isinstance(source.writer, PostgresWriter):
                # This is refused while a bot runs, whose later writes would be left behind.
                await source.writer.hold(Shards())
            await target.open()
            async with source.engine.connect() as reading:
                copy_rows = partial(_copy_rows, cast(Connection, reading.sync_connection))
                return (await with_connection(target.engine, partial(transact, queries=[copy_rows])))[0]
    except (StoreError, DBAPIError, OSError) as error:
        raise SetupError(f"Nothing was copied, as a database failed ({translated(error)}).") from None
    finally:
        await source.close()
        await target.close()


def _check_empty(db: Connection) -> None:
    is_current(db)
    names = inspect(db).get_table_names()
    if any(db.scalar(select(exists().select_from(table))) for table in metadata.sorted_tables if table.name in names):
        raise SetupError("That database already holds Triad Hunt's data, so give an empty one.")


def _copy_rows(source: Connection, target: Connection) -> int:
    _check_empty(target)
    copied = 0
    for table in metadata.sorted_tables:
        for rows in source.execution_options(yield_per=_ROWS_AT_ONCE).execute(select(table)).mappings().partitions():
            target.execute(insert(table), [dict(row) for row in rows])
            copied += len(rows)
        if "id" in table.c and table.autoincrement_column is table.c.id:
            highest = target.scalar(func.max(table.c.id)) or 0
            _count_on_from(target, table.name, max(_last_id(source, table.name), highest))
    return copied


def _last_id(db: Connection, table: str) -> int:
    """Returns the last id that a table gave out. Old buttons carry deleted games' ids, so none may be used again."""
    if db.dialect.name == "sqlite":
        return db.scalar(text("SELECT seq FROM sqlite_sequence WHERE name = :name"), {"name": table}) or 0
    return db.scalar(text("SELECT pg_sequence_last_value(pg_get_serial_sequence(:name, 'id'))"), {"name": table}) or 0


def _count_on_from(db: Connection, table: str, last: int) -> None:
    values = {"name": table, "last": last}
    if db.dialect.name == "sqlite":
        db.execute(text("DELETE FROM sqlite_sequence WHERE name = :name"), values)
        db.execute(text("INSERT INTO sqlite_sequence VALUES (:name, :last)"), values)
    elif last:
        db.execute(text("SELECT setval(pg_get_serial_sequence(:name, 'id'), :last)"), values)
