"""Connections to SQLite and PostgreSQL."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from sqlalchemy import URL, Connection, NullPool, create_engine, event, make_url
from sqlalchemy.engine.interfaces import DBAPIConnection
from sqlalchemy.exc import ArgumentError
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

from triadbot.errors import SetupError

T = TypeVar("T")

BUSY_SECONDS = 2
POSTGRES_SECONDS = 15
_SQLITE_OPTIONS = {"timeout": BUSY_SECONDS, "isolation_level": None}


class SqliteWriter:
    """Runs each whole transaction on one thread. Through aiosqlite, every statement would cross threads and back."""

    def __init__(self, file: Path) -> None:
        self._engine = create_engine(
            URL.create("sqlite", database=str(file)), poolclass=NullPool, connect_args=_SQLITE_OPTIONS
        )
        self._connection: Connection | None = None
        event.listen(self._engine, "connect", _configure)
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="writing")

    async def run(self, work: Callable[[Connection], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._thread, self._run, work)

    async def close(self) -> None:
        await asyncio.get_running_loop().run_in_executor(self._thread, self._disconnect)

    def _run(self, work: Callable[[Connection], T]) -> T:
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


def sqlite_engine(file: Path) -> AsyncEngine:
    engine = create_async_engine(URL.create("sqlite+aiosqlite", database=str(file)), connect_args=_SQLITE_OPTIONS)
    event.listen(engine.sync_engine, "connect", _configure)
    return engine


def _configure(connection: DBAPIConnection, _record: object) -> None:
    cursor = connection.cursor()
    cursor.execute("PRAGMA synchronous = FULL")
    cursor.execute("PRAGMA foreign_keys = ON")
    cursor.execute("PRAGMA secure_delete = ON")
    # In kilobytes, for each connection. The operating system caches the file as well.
    cursor.execute("PRAGMA cache_size = -512")
    cursor.close()


def postgres_engine(address: str) -> AsyncEngine:
    try:
        url = make_url(address).set(drivername="postgresql+asyncpg")
        if "sslmode" in url.query:
            # Hosts hand out URLs with libpq's name for what asyncpg calls `ssl`.
            url = url.difference_update_query(["sslmode"]).update_query_dict({"ssl": str(url.query["sslmode"])})
        timeouts = {"timeout": POSTGRES_SECONDS, "command_timeout": POSTGRES_SECONDS}
        return create_async_engine(url, connect_args=timeouts, pool_pre_ping=True)
    except (ArgumentError, ValueError):
        raise SetupError("Write the database's URL as postgresql://user:password@host:port/name.") from None
    except ImportError:
        raise SetupError("PostgreSQL needs its driver, so install triadbot with its `postgres` extra.") from None
