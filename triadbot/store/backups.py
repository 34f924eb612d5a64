"""Makes and checks backups of a SQLite database, both at the operator's request and automatically.

A copy gets its name only once it is whole and checked, so a kill leaves at most a `.partial` file.
"""

from __future__ import annotations

import hashlib
import os
import re
import shutil
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import date, timedelta
from pathlib import Path

from sqlalchemy.exc import DBAPIError

from triadbot.errors import SetupError
from triadbot.store import once, sqlite_files
from triadbot.store.engines import sqlite_engine, translated
from triadbot.store.migrate import has_our_tables

DAYS_KEPT = 14

_AUTOMATIC = int.from_bytes(b"auto")
"""The mark of an automatic backup, which is written in the `application_id` field of its SQLite header."""
_NAME = re.compile(
    r"triadbot-(?P<day>\d{4}-\d\d-\d\d)-(?P<label>[0-9a-f]{8})(-schema-\d{4})?\.db"
    r"(?P<unfinished>\.\w{8}\.partial(-journal|-wal|-shm)?)?"
)
_PAGES_AT_ONCE = 1000
_STEPS_AT_ONCE = 100_000


class BackupError(Exception):
    """A database could not be copied. The message is the cause."""


@contextmanager
def copying() -> Iterator[None]:
    """Turns a failure of the disk or of SQLite into a BackupError."""
    try:
        yield
    except OSError as error:
        raise BackupError(error.strerror or str(error)) from None
    except (sqlite3.Error, DBAPIError) as error:
        raise BackupError(str(translated(error))) from None


def id_of(file: Path) -> str | None:
    """Returns a database's id, or "" if it has none yet, or None if it is not Triad Hunt's."""
    with sqlite_engine(file).connect() as db:
        return once.stored_id(db) if has_our_tables(db) else None


def copy_and_check(
    source: Path, empty: Path, application_id: int = 0, is_cancelled: Callable[[], bool] = lambda: False
) -> None:
    """Copies a database, including its write-ahead log, into an empty file, and checks the copy for damage.

    Writes to the source go on meanwhile, and a stopped bot may start.
    """

    def after_each_step(*_progress: int) -> None:
        # Outside a transaction, each write to the source makes the copy start again. But a closed database has no
        # log, and there a transaction would lock out a bot that is starting.
        if not live.in_transaction and live.execute("PRAGMA journal_mode").fetchone()[0] == "wal":
            live.executescript("BEGIN; SELECT count(*) FROM sqlite_master")
        if is_cancelled():
            raise sqlite3.OperationalError("interrupted")

    with closing(sqlite3.connect(source)) as live, closing(sqlite3.connect(empty)) as copy:
        live.backup(copy, pages=_PAGES_AT_ONCE, progress=after_each_step)
        live.rollback()
        copy.executescript(f"PRAGMA journal_mode = DELETE; PRAGMA application_id = {application_id}")
        copy.set_progress_handler(is_cancelled, _STEPS_AT_ONCE)
        if (found := copy.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
            raise sqlite3.DatabaseError(" ".join(found.split()))


def back_up(source: Path, target: Path) -> None:
    """Copies the database to `target`, for `triadbot backup`. An old backup there stays until the new one is whole."""
    try:
        with copying():
            sqlite_files.refuse_a_stale_log(source)
            _check_target(source, target)
            with sqlite_files.replacing(target.resolve()) as partial:
                copy_and_check(source, partial)
    except BackupError as error:
        raise SetupError(f"No backup was written to {target} ({error}).") from None


def _check_target(source: Path, target: Path) -> None:
    """Raises SetupError unless the target is a new file, or an earlier backup of the same database."""
    source_id = id_of(source)
    if source_id is None:
        raise SetupError(f"{source} is not Triad Hunt's database, so mend TRIADBOT_DATABASE.")
    if not target.resolve().parent.is_dir():
        raise SetupError(f"There is no folder {target.resolve().parent}, so make it first.")
    if target.is_dir():
        raise SetupError(f"{target} is a folder, so name a file in it, such as {target / source.name}.")
    if target.resolve() in sqlite_files.all_files(source):
        raise SetupError("That is the database itself, so give the backup another name.")
    if not target.exists():
        return
    if side := sqlite_files.side_files(target):
        raise SetupError(f"{target} is a database in use and not a backup, as {side[0]} shows, so give another name.")
    if not sqlite_files.may_be_a_backup(target) or (target_id := id_of(target)) is None:
        raise SetupError(f"{target} exists and is not a backup, so give the backup another name.")
    if target_id not in ("", source_id):
        raise SetupError(f"{target} is a backup of another database than {source}, so give this one another name.")


class Backups:
    """Makes, lists and deletes the automatic backups of one database. Its methods block, and raise BackupError.

    The folder may hold anything else. A file counts as a copy only if its name has the right form and this database's
    label, and its header says that it was made automatically.
    """

    def __init__(self, database: Path, folder: Path) -> None:
        self._database, self.folder = database, folder
        self.failures = 0
        self.newest_made_at = 0.0
        """This is the Unix time of the newest daily copy, or 0 until `make_daily` has succeeded."""

    def make_daily(self, today: date, is_cancelled: Callable[[], bool] = lambda: False) -> None:
        """Makes the day's copy, unless it is there already."""
        with copying():
            file = self.folder / f"triadbot-{today}-{self._labels()[0]}.db"
            if not _is_automatic(file):
                self._make(file, is_cancelled)
            self.newest_made_at = file.stat().st_mtime

    def make_before_migration(self, today: date, revision: str) -> Path:
        """Copies the database before a migration, and returns the copy's path.

        A second try on the same day replaces the copy, so a migration that keeps failing does not fill the disk.
        """
        with copying():
            file = self.folder / f"triadbot-{today}-{self._labels()[0]}-schema-{revision}.db"
            self._make(file, lambda: False)
        return file

    def copies(self) -> list[Path]:
        """Returns the finished copies, oldest first."""
        with copying():
            return [file for file, name in self._named_as_ours() if not name["unfinished"] and _is_automatic(file)]

    def oldest_day(self) -> date | None:
        """Returns the day, in UTC, on which the oldest copy was made."""
        names = (_NAME.fullmatch(file.name) for file in self.copies())
        return next((date.fromisoformat(name["day"]) for name in names if name), None)

    def last_failure(self) -> str | None:
        """Returns why the last daily copy failed, if it did."""
        with copying(), sqlite_engine(self._database).connect() as db:
            return once.note(db, once.BACKUP_FAILURE) if has_our_tables(db) else None

    def prune(self, today: date) -> None:
        """Deletes expired copies, and unfinished copies left by a killed process. The newest copy always stays."""
        expired_on = str(today - timedelta(DAYS_KEPT))
        older = self.copies()[:-1]
        with copying():
            for file, name in self._named_as_ours():
                if name["unfinished"] or (file in older and name["day"] <= expired_on):
                    file.unlink()

    def _make(self, file: Path, is_cancelled: Callable[[], bool]) -> None:
        if os.path.lexists(file) and not _is_automatic(file):
            raise BackupError(f"{file.name} is there already, and is not an automatic copy")
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        # A copy that filled the database's disk would stop every game, so it must leave as much room as it takes.
        size = sum(each.stat().st_size for each in sqlite_files.all_files(self._database) if each.exists())
        if shutil.disk_usage(self.folder).free < 2 * size:
            raise BackupError("the disk is nearly full")
        with sqlite_files.replacing(file) as partial:
            copy_and_check(self._database, partial, _AUTOMATIC, is_cancelled)

    def _labels(self) -> list[str]:
        """Returns the short hashes that mark a file name as a copy of this database.

        The first is made from the database's id, unless it has no id yet. The last is made from its path.
        """
        sources = (id_of(self._database), str(self._database.resolve()))
        return [hashlib.sha256(os.fsencode(source)).hexdigest()[:8] for source in sources if source]

    def _named_as_ours(self) -> list[tuple[Path, re.Match[str]]]:
        labels = self._labels()
        files = sorted(self.folder.iterdir()) if self.folder.is_dir() else []
        return [(file, name) for file in files if (name := _NAME.fullmatch(file.name)) and name["label"] in labels]


def _is_automatic(file: Path) -> bool:
    """Says whether a file is an automatic copy that has never been used as a live database."""
    if file.is_symlink() or sqlite_files.side_files(file):
        return False
    return sqlite_files.is_without_a_log(file) and sqlite_files.application_id(file) == _AUTOMATIC
