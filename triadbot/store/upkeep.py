"""Checking, backing up and moving a whole database."""

from __future__ import annotations

import os
import sqlite3
import tempfile
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import cast

from sqlalchemy import Connection, exists, func, insert, inspect, select, text
from sqlalchemy.exc import DBAPIError

from triadbot.errors import SetupError
from triadbot.store import once, sqlite_files
from triadbot.store.database import Database
from triadbot.store.engines import StoreError, sqlite_engine, transact, translated, with_connection
from triadbot.store.lock import sole_use_of
from triadbot.store.migrate import has_our_tables, is_current
from triadbot.store.postgres import PostgresWriter
from triadbot.store.records import Shards
from triadbot.store.tables import metadata

_ROWS_AT_ONCE = 2000


def damage(db: Connection) -> str | None:
    """Returns the first fault that SQLite's integrity check finds. PostgreSQL is not checked."""
    found = db.exec_driver_sql("PRAGMA integrity_check(1)").scalar() if db.dialect.name == "sqlite" else "ok"
    return None if found == "ok" else " ".join(str(found).split())


def back_up(source: Path, target: Path) -> None:
    """Copies a SQLite database with what is in its log. An earlier backup stays until the new one is whole."""
    try:
        sqlite_files.refuse_a_stale_log(source)
        _check_target(source, target)
        _write_backup(source, target.resolve())
    except (OSError, sqlite3.Error, DBAPIError) as error:
        why = error.strerror if isinstance(error, OSError) else translated(error)
        raise SetupError(f"No backup was written to {target} ({why}).") from None


def _check_target(source: Path, target: Path) -> None:
    """Raises SetupError unless the target is a new file, or an earlier backup of the same database."""
    source_id = _id_of(source)
    if source_id is None:
        raise SetupError(f"{source} is not Triad Hunt's database, so mend TRIADBOT_DATABASE.")
    if not target.resolve().parent.is_dir():
        raise SetupError(f"There is no folder {target.resolve().parent}, so make it first.")
    if target.is_dir():
        raise SetupError(f"{target} is a folder, so name a file in it, such as {target / source.name}.")
    if target.resolve() in (sqlite_files.beside(source, suffix) for suffix in ("", *sqlite_files.SIDE_FILES)):
        raise SetupError("That is the database itself, so give the backup another name.")
    if not target.exists():
        return
    for side in (sqlite_files.beside(target, suffix) for suffix in sqlite_files.SIDE_FILES):
        if side.exists():
            raise SetupError(f"{target} is a database in use and not a backup, as {side} shows, so give another name.")
    if not sqlite_files.is_without_a_log(target) or (target_id := _id_of(target)) is None:
        raise SetupError(f"{target} exists and is not a backup, so give the backup another name.")
    if target_id not in ("", source_id):
        raise SetupError(f"{target} is a backup of another database than {source}, so give this one another name.")


def _id_of(file: Path) -> str | None:
    """Returns a database's id, or "" if it has none yet, or None if it is not Triad Hunt's."""
    with sqlite_engine(file).connect() as db:
        return once.stored_id(db) if has_our_tables(db) else None


def _write_backup(source: Path, target: Path) -> None:
    # Only its owner can read a temporary file, and its name is no other file's.
    handle, name = tempfile.mkstemp(".partial", f"{target.name}.", target.parent)
    os.close(handle)
    try:
        with closing(sqlite3.connect(source)) as live, closing(sqlite3.connect(name)) as copy:
            live.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")
            if (found := copy.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
                raise sqlite3.DatabaseError(found)
        Path(name).replace(target)
    finally:
        Path(name).unlink(missing_ok=True)


async def copy(source: Database, target: Database) -> int:
    """Copies every row and returns their number. It is one transaction, so a failure leaves the target empty."""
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
