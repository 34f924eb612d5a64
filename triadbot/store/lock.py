"""Lets only one process use a SQLite file, or a shard on PostgreSQL, so that no call is judged twice."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress

from filelock import FileLock, Timeout

from triadbot.errors import SetupError
from triadbot.store.database import Database
from triadbot.store.engines import StoreError
from triadbot.store.postgres import PostgresWriter, ShardsTakenError
from triadbot.store.records import Shards
from triadbot.store.sqlite_files import beside

CHECK_SECONDS = 1.0


@contextmanager
def sole_use_of(db: Database) -> Iterator[None]:
    """Locks a SQLite file against other processes until the block or this process ends.

    It does nothing on PostgreSQL, where `serving` takes the locks.
    """
    if not db.file:
        yield
        return
    lock = FileLock(beside(db.file, ".lock"))
    try:
        db.file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock.acquire(blocking=False)
    except Timeout:
        raise SetupError(f"Another Triad Hunt process is using {db.name}, so stop it first.") from None
    except OSError as error:
        raise db.unusable(error.strerror) from None
    try:
        yield
    finally:
        lock.release()


async def serving(db: Database, shards: Shards, work: Callable[[], Awaitable[None]]) -> None:
    """Opens the database and runs `work`. On PostgreSQL it first locks these shards for this process.

    Raises SetupError if another process has any of the shards, or takes one while this process is cut off.
    """
    await db.open()
    if not isinstance(db.writer, PostgresWriter):
        await work()
        return
    try:
        await db.writer.hold(shards)
    except StoreError as error:
        raise db.unusable(error) from None
    working = asyncio.ensure_future(work())
    while not (await asyncio.wait([working], timeout=CHECK_SECONDS))[0]:
        # While the database is out of reach, nothing can be stored, and so no call is judged.
        with suppress(StoreError):
            try:
                await db.writer.check()
            except ShardsTakenError as error:
                raise SetupError(f"{error}. It started while this one was cut off, so this one stops.") from None
    working.result()
