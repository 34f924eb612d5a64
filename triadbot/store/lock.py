"""One process to a SQLite file. Two would each run every game's clocks."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from triadbot.errors import SetupError
from triadbot.store.database import Database


@contextmanager
def sole_use_of(db: Database) -> Iterator[None]:
    """The operating system lets go of the lock however the process ends. PostgreSQL is shared, and has none."""
    if not db.file:
        yield
        return
    lock = FileLock(f"{db.file.resolve()}.lock")
    try:
        db.file.parent.mkdir(parents=True, exist_ok=True)
        lock.acquire(blocking=False)
    except Timeout:
        raise SetupError(f"Another Triad Hunt process is using {db.name}, so stop it first.") from None
    except OSError as error:
        raise db.unwritable(error.strerror) from None
    try:
        yield
    finally:
        lock.release()
