"""A SQLite database as files on disk: the main one, and those that are kept beside it.

The bot always uses a write-ahead log (the `-wal` file), and a backup never does. The main file's header says which of
the two it is.
"""

from __future__ import annotations

import logging
import sqlite3
import stat
from contextlib import closing, suppress
from pathlib import Path

from triadbot.errors import SetupError

log = logging.getLogger(__name__)

OWNER_ONLY = 0o600
SIDE_FILES = ("-wal", "-shm", "-journal", ".lock")

_MAGIC = b"SQLite format 3\0"
_LOG_MODE, _WITHOUT_A_LOG = slice(18, 20), b"\1\1"
# Writes wait while the log is cleared, so it waits only briefly for readers.
_CLEARING_SECONDS = 0.1


def beside(file: Path, suffix: str) -> Path:
    """Returns the path of a side file. SQLite keeps it beside the real file, and not beside a link to that."""
    return Path(f"{file.resolve()}{suffix}")


def is_without_a_log(file: Path) -> bool:
    """Says whether a SQLite file has the form of a backup. Call it only while this process has no connection to it.

    Closing a file drops every lock that the process holds on it, SQLite's too.
    """
    if not file.is_file():
        return False
    with file.open("rb") as opened:
        header = opened.read(_LOG_MODE.stop)
    return header.startswith(_MAGIC) and header[_LOG_MODE] == _WITHOUT_A_LOG


def refuse_a_stale_log(file: Path) -> None:
    """Raises SetupError if a restored backup has the old database's log beside it, which would corrupt it."""
    wal = beside(file, "-wal")
    if wal.is_file() and wal.stat().st_size and is_without_a_log(file):
        raise SetupError(
            f"{file} is a restored backup, but {wal.name} is left from the database that it replaced. "
            f"Delete {wal.name} and {beside(file, '-shm').name}, and try again."
        )


def create(file: Path) -> None:
    """Makes an empty file if there is none. SQLite gives its side files the same permissions."""
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with suppress(FileExistsError):
        file.resolve().touch(OWNER_ONLY, exist_ok=False)


def keep_private(file: Path) -> None:
    """Restricts to its owner each file that every user can open. A file shared only with a group stays as it is."""
    for each in (file, *(beside(file, suffix) for suffix in SIDE_FILES)):
        try:
            if (mode := each.stat().st_mode) & stat.S_IRWXO:
                each.chmod(mode & stat.S_IRWXU)
        except FileNotFoundError:
            pass
        except OSError as error:
            log.warning("Every user can read %s, and the bot can't change that (%s).", each, error.strerror)


def clear_log(file: Path) -> bool:
    """Moves the log into the main file and empties it. Says whether it could: a long read keeps it from doing so."""
    try:
        with closing(sqlite3.connect(file, timeout=_CLEARING_SECONDS)) as db:
            return not db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
    except sqlite3.Error:
        return False
