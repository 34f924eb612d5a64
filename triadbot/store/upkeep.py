"""Checking, backing up and moving a whole database."""

from __future__ import annotations

import sqlite3
from contextlib import closing
from functools import partial
from pathlib import Path

from sqlalchemy import Connection, exists, func, insert, select, text

from triadbot.errors import SetupError
from triadbot.store.database import Database, StoreError
from triadbot.store.engines import transact, with_connection
from triadbot.store.postgres import PostgresWriter
from triadbot.store.records import Shards
from triadbot.store.tables import metadata

_ROWS_AT_ONCE = 2000
_SQLITE_HEADER = b"SQLite format 3\0"


def damage(db: Connection) -> str | None:
    """The first thing that SQLite's integrity check finds. PostgreSQL looks after itself."""
    found = db.exec_driver_sql("PRAGMA integrity_check(1)").scalar() if db.dialect.name == "sqlite" else "ok"
    return None if found == "ok" else " ".join(str(found).split())


def back_up(source: Path, target: Path) -> None:
    """A plain copy would lose what is still in the log. An old backup stays until the new one is whole."""
    unfinished = target.with_name(f"{target.name}.partial") if target.name else target
    try:
        if target.exists():
            _check_replaceable(source, target)
        unfinished.unlink(missing_ok=True)
        unfinished.touch(mode=0o600)
        with closing(sqlite3.connect(source)) as live, closing(sqlite3.connect(unfinished)) as copy:
            live.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")
            if (found := copy.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
                raise sqlite3.DatabaseError(found)
        unfinished.replace(target)
    except (OSError, sqlite3.Error) as error:
        if unfinished.is_file():
            unfinished.unlink()
        why = error.strerror if isinstance(error, OSError) else error
        raise SetupError(f"No backup was written to {target} ({why}).") from None


def _check_replaceable(source: Path, target: Path) -> None:
    if target.samefile(source):
        raise SetupError("That is the database itself, so give the backup another name.")
    with target.open("rb") as file:
        if file.read(len(_SQLITE_HEADER)) not in (b"", _SQLITE_HEADER):
            raise SetupError(f"{target} exists and is not a backup, so give the backup another name.")


async def copy(source: Database, target: Database) -> int:
    """Every row, in one transaction, so that a copy that fails leaves the target empty. Returns their number."""
    try:
        await source.open()
        await target.open()
        if isinstance(source.writer, PostgresWriter):
            # Refused while a bot runs, whose later writes would be left behind.
            await source.writer.hold(Shards())
        return await source.read(
            lambda reading: with_connection(target.engine, partial(transact, queries=[partial(_copy_rows, reading)]))[0]
        )
    except StoreError as error:
        raise SetupError(f"Nothing was copied, as a database failed ({error}).") from None
    finally:
        await source.close()
        await target.close()


def _copy_rows(source: Connection, target: Connection) -> int:
    if any(target.scalar(select(exists().select_from(table))) for table in metadata.sorted_tables):
        raise SetupError("That database already holds Triad Hunt's data, so give an empty one.")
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
    """Old buttons carry the ids of deleted games too, so these must never be given out again."""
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
