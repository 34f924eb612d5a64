"""Connections to SQLite and PostgreSQL, and the two ways to use one without blocking the event loop."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import URL, Connection, Engine, NullPool, create_engine, event
from sqlalchemy.engine.interfaces import DBAPIConnection, DBAPICursor

# What `sqlalchemy.ext.asyncio` is built on. That package also imports the whole ORM, which nothing here uses.
from sqlalchemy.util import greenlet_spawn

from triadbot.errors import SetupError
from triadbot.store.postgres_url import read_url

T = TypeVar("T")
Query = Callable[[Connection], Any]

BUSY_SECONDS = 2
_SQLITE_OPTIONS = {"timeout": BUSY_SECONDS, "isolation_level": None}


async def on_loop(work: Callable[[], T]) -> T:
    """Runs plain code that uses aiosqlite or asyncpg. Other tasks go on whenever it waits for the database."""
    return await greenlet_spawn(work)


class Worker:
    """A thread with a connection of its own. Through aiosqlite, every statement would cross threads and back."""

    def __init__(self, engine: Engine, name: str) -> None:
        self._engine = engine
        self._connection: Connection | None = None
        self._thread = ThreadPoolExecutor(1, thread_name_prefix=name)

    async def run(self, work: Callable[[Connection], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._thread, self._run, work)

    async def close(self) -> None:
        await asyncio.get_running_loop().run_in_executor(self._thread, self._disconnect)

    def _run(self, work: Callable[[Connection], T]) -> T:
        if self._engine.dialect.is_async:
            # asyncpg needs an event loop on this thread, and its connection ends with that loop.
            return asyncio.run(on_loop(lambda: with_connection(self._engine, work)))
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


def with_connection(engine: Engine, work: Callable[[Connection], T]) -> T:
    with engine.connect() as connection:
        return work(connection)


def transact(db: Connection, queries: Sequence[Callable[[Connection], T]]) -> list[T]:
    if db.dialect.name == "sqlite":
        # A transaction that starts by reading fails at once if it later meets another writer.
        driver_cursor(db).execute("BEGIN IMMEDIATE")
    results = [query(db) for query in queries]
    if db.in_transaction():
        db.commit()
    else:
        # SQLAlchemy commits only what it knows to have begun, and the driver's cursor has run every statement.
        db.connection.commit()
    return results


def driver_cursor(db: Connection) -> DBAPICursor:
    """For SQLite's statements that every verdict waits for, where SQLAlchemy would take longer than the statement."""
    return db.connection.cursor()


def sqlite_engine(file: Path, *, pooled: bool) -> Engine:
    """A pool for the event loop, or else single connections for a Worker."""
    url = URL.create("sqlite+aiosqlite" if pooled else "sqlite", database=str(file))
    engine = create_engine(
        url, connect_args=_SQLITE_OPTIONS, poolclass=None if pooled else NullPool, hide_parameters=True
    )
    event.listen(engine, "connect", _configure)
    return engine


def _configure(connection: DBAPIConnection, _record: object) -> None:
    cursor = connection.cursor()
    cursor.execute("PRAGMA synchronous = FULL")
    cursor.execute("PRAGMA foreign_keys = ON")
    cursor.execute("PRAGMA secure_delete = ON")
    # In kilobytes, for each connection. The operating system caches the file as well.
    cursor.execute("PRAGMA cache_size = -512")
    cursor.close()


def postgres_engine(address: str, *, pooled: bool) -> Engine:
    url, arguments = read_url(address)
    pool = {"pool_pre_ping": True} if pooled else {"poolclass": NullPool}
    try:
        return create_engine(url, connect_args=arguments, hide_parameters=True, **pool)
    except ImportError:
        raise SetupError("PostgreSQL needs its driver, so install triadbot with its `postgres` extra.") from None
