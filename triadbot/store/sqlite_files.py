"""Handles a SQLite database's files: the main file, and the side files that SQLite and the bot keep beside it.

The main file's header says whether it uses a write-ahead log (the `-wal` file). It does so only while the bot has it
open, or after a crash. So a log beside a backup, or beside a plain copy of a closed database, is not that file's own.
"""

from __future__ import annotations

import logging
import os
import sqlite3
import stat
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from triadbot.errors import SetupError

log = logging.getLogger(__name__)

OWNER_ONLY = 0o600
SIDE_FILES = ("-wal", "-shm", "-journal", ".lock")

_MAGIC = b"SQLite format 3\0"
_LOG_MODE, _WITHOUT_A_LOG = slice(18, 20), b"\1\1"
_APPLICATION_ID = slice(68, 72)
_CLOSED = int.from_bytes(b"shut")
"""The mark that the bot writes in the header's `application_id` when it closes a database. No backup has this mark."""
# Writes wait while the log is cleared, so it waits only briefly for readers.
_CLEARING_SECONDS = 0.1


def beside(file: Path, suffix: str) -> Path:
    """Returns the path of a side file, such as `-wal`. As in SQLite, symbolic links are followed first."""
    return Path(f"{file.resolve()}{suffix}")


def all_files(file: Path) -> list[Path]:
    """Returns the paths of the main file and of every side file that it may have."""
    return [beside(file, suffix) for suffix in ("", *SIDE_FILES)]


def side_files(file: Path) -> list[Path]:
    """Returns the side files that exist."""
    return [each for each in all_files(file)[1:] if each.exists()]


def delete(file: Path) -> None:
    for each in all_files(file):
        each.unlink(missing_ok=True)


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yields a temporary file to write, which replaces `target` if the block succeeds. Only its owner can read it."""
    handle, name = tempfile.mkstemp(".partial", f"{target.name}.", target.parent)
    os.close(handle)
    try:
        yield Path(name)
        Path(name).replace(target)
    finally:
        delete(Path(name))


def _header(file: Path) -> bytes:
    """Returns a file's SQLite header, if the file exists. Call it only while this process has no connection to it.

    Closing a file drops every lock that the process holds on it, SQLite's too.
    """
    if not file.is_file():
        return b""
    with file.open("rb") as opened:
        return opened.read(_APPLICATION_ID.stop)


def is_sqlite(file: Path) -> bool:
    return _header(file).startswith(_MAGIC)


def is_without_a_log(file: Path) -> bool:
    """Says whether a file is a SQLite database that uses no write-ahead log, as is true of every backup."""
    return is_sqlite(file) and _header(file)[_LOG_MODE] == _WITHOUT_A_LOG


def application_id(file: Path) -> int:
    return int.from_bytes(_header(file)[_APPLICATION_ID])


def may_be_a_backup(file: Path) -> bool:
    """Says whether a file could be a backup: a SQLite database that the bot has never run on."""
    return is_without_a_log(file) and application_id(file) != _CLOSED


def stop_using_a_log(file: Path) -> None:
    """Moves the write-ahead log into the main file, and marks the file as closed and as having no log.

    If another program has the database open, the log stays in use.
    """
    uri = f"{file.as_uri()}?mode=rw"
    with suppress(sqlite3.Error), closing(sqlite3.connect(uri, timeout=0, uri=True)) as db:
        db.executescript(f"PRAGMA application_id = {_CLOSED}; PRAGMA journal_mode = DELETE")


def has_a_stale_log(file: Path) -> bool:
    """Says whether a restored backup has the old database's log beside it, which would corrupt it."""
    wal = beside(file, "-wal")
    return wal.is_file() and wal.stat().st_size > 0 and is_without_a_log(file)


def refuse_a_stale_log(file: Path) -> None:
    if has_a_stale_log(file):
        wal = beside(file, "-wal")
        raise SetupError(
            f"{file} is a restored backup, but {wal.name} is left from the database that it replaced. "
            f"Delete {wal.name} and {beside(file, '-shm').name}, and try again."
        )


def create(file: Path) -> None:
    """Creates the file, empty and open only to its owner, unless it exists. Its side files get the same access."""
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with suppress(FileExistsError):
        file.resolve().touch(OWNER_ONLY, exist_ok=False)


def keep_private(file: Path) -> None:
    """Restricts each of the database's files to its owner, if the file is open to every user of the computer.

    A file that is shared only with a group stays as it is.
    """
    if os.name == "nt":
        # Windows has no such modes. There, a file takes its folder's permissions.
        return
    for each in all_files(file):
        try:
            if (mode := each.stat().st_mode) & stat.S_IRWXO:
                each.chmod(mode & stat.S_IRWXU)
        except FileNotFoundError:
            pass
        except OSError as error:
            log.warning("Every user can read %s, and the bot can't change that (%s).", each, error.strerror)


def clear_log(file: Path) -> bool:
    """Moves the write-ahead log into the main file and empties it.

    Returns False if that fails, as during a long read.
    """
    try:
        with closing(sqlite3.connect(file, timeout=_CLEARING_SECONDS)) as db:
            return not db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
    except sqlite3.Error:
        return False
