"""Connects to SQLite and PostgreSQL, and runs queries without blocking the event loop."""

from __future__ import annotations

import asyncio
import sqlite3
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import URL, Connection, Engine, NullPool, create_engine, event
from sqlalchemy.engine.interfaces import DBAPIConnection
from sqlalchemy.exc import DBAPIError, IntegrityError
from sqlalchemy.exc import TimeoutError as PoolTimeoutError
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

from triadbot.errors import SetupError
from triadbot.store.postgres_url import read_url

T = TypeVar("T")
Query = Callable[[Connection], Any]

BUSY_SECONDS = 2
_SQLITE_OPTIONS = {"timeout": BUSY_SECONDS, "isolation_level": None}


async def with_connection(engine: AsyncEngine, work: Callable[[Connection], T]) -> T:
    """Calls `work` with a connection, on the event loop. Other tasks run whenever it waits for the database."""
    async with engine.connect() as connection:
        return await connection.run_sync(work)


class Worker:
    """Runs queries on one thread that has its own connection.

    A whole query crosses threads once, where aiosqlite would cross for each statement.
    """

    def __init__(self, engine: Engine | AsyncEngine, name: str) -> None:
        self._engine = engine
        self._connection: Connection | None = None
        self._thread = ThreadPoolExecutor(1, thread_name_prefix=name)

    async def run(self, work: Callable[[Connection], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._thread, self._run, work)

    async def close(self) -> None:
        await asyncio.get_running_loop().run_in_executor(self._thread, self._disconnect)

    def _run(self, work: Callable[[Connection], T]) -> T:
        if isinstance(self._engine, AsyncEngine):
            # asyncpg needs an event loop on this thread, and its connection ends with that loop.
            return asyncio.run(with_connection(self._engine, work))
        connection = self._connection = self._connection or self._engine.connect()
        try:
            return work(connection)
        except BaseException:
            # Closing rolls back, whatever state the failure has left.
            self._disconnect()
            raise

    def _disconnect(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            connection.close()


class SqliteWriter(Worker):
    async def commit(self, queries: Sequence[Query]) -> list[Any]:
        return await self.run(lambda db: transact(db, queries))


def transact(db: Connection, queries: Sequence[Callable[[Connection], T]]) -> list[T]:
    if db.dialect.name == "sqlite":
        # A transaction that starts by reading fails at once if it later meets another writer.
        db.exec_driver_sql("BEGIN IMMEDIATE")
    results = [query(db) for query in queries]
    db.commit()
    return results


def sqlite_engine(file: Path) -> Engine:
    """Returns an engine with no pool, for use off the event loop."""
    url = URL.create("sqlite", database=str(file))
    engine = create_engine(url, connect_args=_SQLITE_OPTIONS, poolclass=NullPool, hide_parameters=True)
    event.listen(engine, "connect", _configure)
    return engine


def sqlite_pool(file: Path) -> AsyncEngine:
    url = URL.create("sqlite+aiosqlite", database=str(file))
    engine = create_async_engine(url, connect_args=_SQLITE_OPTIONS, hide_parameters=True)
    event.listen(engine.sync_engine, "connect", _configure)
    return engine


def _configure(connection: DBAPIConnection, _record: object) -> None:
    cursor = connection.cursor()
    cursor.execute("PRAGMA synchronous = FULL")
    cursor.execute("PRAGMA foreign_keys = ON")
    cursor.execute("PRAGMA secure_delete = ON")
    cursor.close()


def postgres_engine(address: str, *, pooled: bool) -> AsyncEngine:
    url, arguments = read_url(address)
    pool = {"pool_pre_ping": True} if pooled else {"poolclass": NullPool}
    try:
        return create_async_engine(url, connect_args=arguments, hide_parameters=True, **pool)
    except ImportError:
        raise SetupError("PostgreSQL needs its driver, so install triadbot with its `postgres` extra.") from None


class StoreError(Exception):
    """The database cannot be used just now: it is locked, full or out of reach."""


class ConflictError(StoreError):
    """A write failed because another process had already inserted a row with the same key."""


def translated(error: Exception) -> Exception:
    """Turns a driver's error into a StoreError, and returns any other error as it is."""
    if isinstance(error, DBAPIError):
        # Only the driver's own words are kept, since SQLAlchemy's would quote the statement and its values.
        return (ConflictError if isinstance(error, IntegrityError) else StoreError)(str(error.orig))
    # While it connects, asyncpg's errors reach us unwrapped.
    if isinstance(error, OSError | PoolTimeoutError | sqlite3.Error) or type(error).__module__.startswith("asyncpg"):
        return StoreError(str(error) or type(error).__name__)
    return error
