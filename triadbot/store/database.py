"""Runs queries. When `write` returns, its work is committed; when it raises, none of it is."""

from __future__ import annotations

import asyncio
import sqlite3
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError, IntegrityError
from sqlalchemy.exc import TimeoutError as PoolTimeoutError

from triadbot.errors import SetupError
from triadbot.store.engines import SqliteWriter, postgres_engine, sqlite_engine
from triadbot.store.migrate import is_current, migrate

P = ParamSpec("P")
T = TypeVar("T")

LARGEST_BATCH = 64


class StoreError(Exception):
    """The database cannot be used just now: it is locked, full or out of reach."""


class ConflictError(StoreError):
    """Another process wrote the same key first."""


def is_postgres(address: str) -> bool:
    return address.startswith(("postgresql://", "postgres://"))


@dataclass(slots=True)
class _Write:
    query: Callable[[Connection], Any]
    done: asyncio.Future[Any]


class Database:
    def __init__(self, address: str) -> None:
        """`address` is a SQLite file or a postgresql:// URL. Nothing is touched before `open`."""
        if "://" in address and not is_postgres(address):
            # It would quietly become the name of a new, empty file.
            raise SetupError("Name the database by a SQLite file's path or a postgresql:// URL, and no other URL.")
        self.file = None if is_postgres(address) else Path(address).expanduser().absolute()
        self.engine = sqlite_engine(self.file) if self.file else postgres_engine(address)
        self._sqlite = SqliteWriter(self.file) if self.file else None
        self.counts: Counter[str] = Counter()
        self._is_open = False
        self._waiting: list[_Write] = []
        self._writer: asyncio.Task[None] | None = None

    @property
    def name(self) -> str:
        """Where it is, with no password."""
        return str(self.file or self.engine.url.set(drivername="postgresql", query={}))

    def unwritable(self, why: object) -> SetupError:
        return SetupError(
            f"The database {self.name} can't be written ({why}), so mend that or change TRIADBOT_DATABASE."
        )

    async def open(self) -> None:
        """Creates or migrates the database. Raises SetupError if it cannot be used."""
        if self._is_open:
            return
        try:
            if self.file:
                self.file.parent.mkdir(parents=True, exist_ok=True)
                await self.read(is_current)
                await self.read(lambda db: db.exec_driver_sql("PRAGMA journal_mode = WAL").close())
            await self.write(migrate)
            self._is_open = True
        except (StoreError, OSError) as error:
            await self.close()
            raise self.unwritable(error) from error
        except SetupError:
            await self.close()
            raise

    async def close(self) -> None:
        if self._writer:
            await asyncio.wait([self._writer])
        await self.engine.dispose()
        if self._sqlite:
            await self._sqlite.close()

    async def read(self, query: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        self.counts["reads"] += 1
        return await self.run(lambda db: query(db, *args, **kwargs))

    async def run(self, work: Callable[[Connection], T]) -> T:
        """On a connection of the pool, with no transaction begun."""
        try:
            async with self.engine.connect() as connection:
                return await connection.run_sync(work)
        except Exception as error:
            raise _translated(error) from None

    async def write(self, query: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Runs `query` in a transaction, which other writes that are waiting may share.

        It may run on another thread, and again after a rollback, so it must change nothing but the database.
        """
        done: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._waiting.append(_Write(lambda db: query(db, *args, **kwargs), done))
        # A task of its own, so that cancelling a caller never leaves a transaction open.
        self._writer = self._writer or asyncio.create_task(self._drain())
        return await asyncio.shield(done)

    async def _drain(self) -> None:
        try:
            while self._waiting:
                batch, self._waiting = self._waiting[:LARGEST_BATCH], self._waiting[LARGEST_BATCH:]
                await self._commit(batch)
        finally:
            self._writer = None

    async def _commit(self, batch: Sequence[_Write]) -> None:
        try:
            work = partial(transact, queries=[write.query for write in batch])
            results = await (self._sqlite.run(work) if self._sqlite else self.run(work))
        except Exception as raised:
            error = _translated(raised)
            for write in batch:
                # Unless the database itself is at fault, one bad write must not fail its neighbours.
                if len(batch) > 1 and type(error) is not StoreError:
                    await self._commit([write])
                else:
                    self.counts["failed writes"] += 1
                    write.done.set_exception(error)
        else:
            self.counts["writes"] += len(batch)
            for write, result in zip(batch, results, strict=True):
                write.done.set_result(result)


def transact(db: Connection, queries: Sequence[Callable[[Connection], T]]) -> list[T]:
    if db.dialect.name == "sqlite":
        # A transaction that starts by reading fails at once if it later meets another writer.
        db.exec_driver_sql("BEGIN IMMEDIATE")
    results = [query(db) for query in queries]
    db.commit()
    return results


def _translated(error: Exception) -> Exception:
    if isinstance(error, DBAPIError):
        # Only the driver's own words: SQLAlchemy's would quote the statement and its values.
        return (ConflictError if isinstance(error, IntegrityError) else StoreError)(str(error.orig))
    # While it connects, asyncpg's errors reach us unwrapped.
    if isinstance(error, OSError | PoolTimeoutError | sqlite3.Error) or type(error).__module__.startswith("asyncpg"):
        return StoreError(str(error) or type(error).__name__)
    return error
