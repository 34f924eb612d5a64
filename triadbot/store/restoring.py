"""Puts a backup in a SQLite database's place, and keeps the database that it replaces.

One rename makes the change, so after a kill at any step the bot finds either the whole old database or the whole new
one. Only a damaged database may leave its log behind. The bot then refuses to start until the restore is run again.
"""

from __future__ import annotations

import os
import shutil
import sqlite3
import stat
import sys
from contextlib import suppress
from itertools import count
from pathlib import Path

from sqlalchemy.exc import DBAPIError

from triadbot.errors import SetupError
from triadbot.store import sqlite_files
from triadbot.store.backups import BackupError, copy_and_check, copying
from triadbot.store.database import Database
from triadbot.store.engines import sqlite_engine
from triadbot.store.lock import sole_use_of
from triadbot.store.migrate import has_our_tables, is_current
from triadbot.store.sqlite_files import OWNER_ONLY, beside
from triadbot.store.upkeep import damage

_LOGS = ("-wal", "-journal")


def restore(backup: Path, db: Database) -> Path | None:
    """Replaces the database with a backup. Returns the path of a copy of the old database, if there was one."""
    if not db.file:
        raise SetupError("This restores SQLite only: for PostgreSQL, use pg_restore.")
    try:
        with copying():
            _check(backup, db.file)
            with sole_use_of(db):
                return _replace(db.file.resolve(), backup)
    except BackupError as error:
        raise SetupError(f"{backup} could not be restored ({error}).") from None


def _check(backup: Path, database: Path) -> None:
    if not backup.is_file():
        raise SetupError(f"There is no file {backup}, so name a backup's .db file.")
    if backup.resolve() in sqlite_files.all_files(database):
        raise SetupError("That is the database itself, so name a backup of it.")
    sqlite_files.refuse_a_stale_log(backup)
    with sqlite_engine(backup).connect() as db:
        if not has_our_tables(db):
            raise SetupError(f"{backup} is not a backup of Triad Hunt, so name another file.")
        # This refuses a newer release's database.
        is_current(db)
        if found := damage(db):
            raise SetupError(f"{backup} is damaged ({found}), so name an earlier backup.")


def _replace(database: Path, backup: Path) -> Path | None:
    incoming = beside(database, "-incoming")
    sqlite_files.delete(incoming)
    try:
        incoming.touch(OWNER_ONLY)
        copy_and_check(backup, incoming)
        _merge_the_log(database)
        _give_the_same_access(database, incoming)
        kept = _keep(database)
        incoming.replace(database)
    finally:
        sqlite_files.delete(incoming)
    for suffix in (*_LOGS, "-shm"):
        beside(database, suffix).unlink(missing_ok=True)
    return kept


def _merge_the_log(database: Path) -> None:
    """Moves the write-ahead log into the main file, so that the file is complete. A damaged database is left alone."""
    if not sqlite_files.is_sqlite(database) or sqlite_files.has_a_stale_log(database):
        return
    try:
        with sqlite_engine(database).connect() as db:
            # This refuses another program's database. A newer release's may be replaced, to undo an upgrade.
            if not has_our_tables(db):
                is_current(db)
            db.exec_driver_sql("PRAGMA journal_mode = DELETE").close()
    except DBAPIError as error:
        if isinstance(error.orig, sqlite3.Error) and error.orig.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise SetupError(f"Another program has {database} open, so close that first.") from None


def _keep(database: Path) -> Path | None:
    """Copies the old database byte for byte, with any log files, and returns the copy's path.

    Even a damaged database is kept, since it may be of use.
    """
    suffixes = [suffix for suffix in (*_LOGS, "") if beside(database, suffix).exists()]
    if not suffixes:
        return None
    names = (database.with_name(f"{database.stem}-replaced-{number}.db") for number in count(1))
    kept = next(name for name in names if not any(map(os.path.lexists, (name, *sqlite_files.all_files(name)))))
    outgoing = beside(database, "-outgoing")
    try:
        for suffix in suffixes:
            outgoing.touch(OWNER_ONLY)
            with beside(database, suffix).open("rb") as source, outgoing.open("wb") as copy:
                shutil.copyfileobj(source, copy)
                copy.flush()
                os.fsync(copy.fileno())
            outgoing.replace(beside(kept, suffix))
    finally:
        outgoing.unlink(missing_ok=True)
    return beside(kept, suffixes[-1])


def _give_the_same_access(database: Path, incoming: Path) -> None:
    """Gives the restored file the old database's owner and group access, so the bot can open it if root restored it.

    On Windows a file takes its folder's permissions, so nothing is done.
    """
    if sys.platform != "win32":
        old = (database if database.exists() else database.parent).stat()
        if database.exists():
            incoming.chmod(OWNER_ONLY | (old.st_mode & stat.S_IRWXG))
        for file in (incoming, beside(database, ".lock")):
            with suppress(PermissionError, FileNotFoundError):
                os.chown(file, old.st_uid, old.st_gid, follow_symlinks=False)
