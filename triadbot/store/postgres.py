"""Writes to PostgreSQL, over a connection that can drop at any moment.

All of a process's writes use one connection, and that connection holds the locks on the process's shards. So a process
that has lost its shards can store nothing.
"""

from __future__ import annotations

import asyncio
import logging
import secrets
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from sqlalchemy import Connection, text
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

from triadbot.errors import SetupError
from triadbot.retries import Tries
from triadbot.store.engines import Query, StoreError, translated
from triadbot.store.records import Shards

log = logging.getLogger(__name__)

T = TypeVar("T")

ASK_AGAIN_SECONDS = 1.0
# The server takes a moment to notice that a process has ended.
TAKE_OVER_SECONDS = 3.0

_SHARD_LOCKS = 0x74726961  # "tria"
_MOST_SHARDS = 1 << 15
# With these, the server notices within half a minute that a machine has gone, and frees its shards.
_INTRODUCE = text(
    "SELECT set_config('application_name', :name, false), set_config('tcp_keepalives_idle', '10', false), "
    "set_config('tcp_keepalives_interval', '5', false), set_config('tcp_keepalives_count', '3', false), "
    "set_config('tcp_user_timeout', '25000', false)"
)
_END_OWN_OLD_SESSIONS = text(
    "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = :name AND pid <> pg_backend_pid()"
)
_HELD = text(
    "SELECT objid FROM pg_locks WHERE locktype = 'advisory' AND classid = :locks AND objsubid = 2 AND objid > 0 "
    "AND database = (SELECT oid FROM pg_database WHERE datname = current_database())"
)
_TAKE = text("SELECT pg_advisory_lock(:locks, key) FROM unnest(CAST(:keys AS integer[])) AS key")
# Each transaction leaves its number in the writer's one row. Setting the row waits for any transaction that has set it.
_RECEIPT = text(
    "INSERT INTO claims (key, at) VALUES (:name, :number) "
    "ON CONFLICT (key) DO UPDATE SET at = greatest(claims.at, :number) RETURNING at"
)


class ShardsTakenError(StoreError):
    """Another process serves some of the same servers."""


class _UnansweredCommitError(Exception):
    def __init__(self, results: list[Any]) -> None:
        self.results = results


class PostgresWriter:
    def __init__(self, engine: AsyncEngine, on_doubt: Callable[[Exception], None]) -> None:
        """`on_doubt` is called each time that the server can't be asked whether a commit went through."""
        self._engine, self._on_doubt = engine, on_doubt
        self._name = f"triadbot {secrets.token_hex(8)}"
        self._connection: AsyncConnection | None = None
        self._shards: Shards | None = None
        self._number = 0
        self._in_use = asyncio.Lock()
        self.closing = False

    async def commit(self, queries: Sequence[Query]) -> list[Any]:
        # The number is a time, so that the row expires as other claims do.
        self._number = max(self._number + 1, time.time_ns() // 1_000_000)
        try:
            return await self.run(partial(self._transact, queries=queries))
        except _UnansweredCommitError as unanswered:
            if await self._was_committed():
                return unanswered.results
            raise StoreError("the connection was lost before the commit") from None

    async def hold(self, shards: Shards) -> None:
        """Locks these shards for this process, now and after every reconnection.

        Raises SetupError if another process holds any of them.
        """
        await self.close()
        self._shards = shards
        pause = TAKE_OVER_SECONDS / 10
        async for _ in Tries(first_pause=pause, longest_pause=pause, most=11):
            try:
                return await self.check()
            except ShardsTakenError as error:
                refusal = error
        raise SetupError(f"{refusal}, so stop it first.")

    async def check(self) -> None:
        """Connects again if the connection has dropped."""
        await self.run(lambda db: db.exec_driver_sql("SELECT 1").close())

    async def run(self, work: Callable[[Connection], T]) -> T:
        """Runs `work` on the connection that all writes share, and rolls back whatever `work` does not commit."""
        async with self._in_use:
            try:
                return await self._run(work)
            except Exception as error:
                raise translated(error) from None

    async def close(self) -> None:
        async with self._in_use:
            await self._disconnect()
        self.closing = False

    async def _run(self, work: Callable[[Connection], T]) -> T:
        was_connected = self._connection is not None
        db = self._connection = self._connection or await self._connect()
        try:
            result = await db.run_sync(work)
            await db.rollback()
        except _UnansweredCommitError:
            await self._disconnect()
            raise
        except Exception as error:
            if db.invalidated or isinstance(error, OSError):
                await self._disconnect()
                if was_connected and not isinstance(error, TimeoutError):
                    # It may have dropped long ago, while nothing was being written.
                    return await self._run(work)
            else:
                await db.rollback()
            raise
        return result

    def _transact(self, db: Connection, queries: Sequence[Query]) -> list[Any]:
        results = [query(db) for query in queries]
        db.execute(_RECEIPT, {"name": self._name, "number": self._number})
        try:
            db.commit()
        except Exception:
            raise _UnansweredCommitError(results) from None
        return results

    async def _was_committed(self) -> bool:
        async for _ in Tries(longest_pause=ASK_AGAIN_SECONDS):
            if self.closing:
                break
            try:
                last = await self.run(lambda db: db.scalar(_RECEIPT, {"name": self._name, "number": 0}))
                return bool(last == self._number)
            except StoreError as error:
                log.warning("A commit got no answer, and the database can't yet be asked about it: %s", error)
                self._on_doubt(error)
        raise StoreError("the bot stopped before the database said whether this was stored")

    async def _connect(self) -> AsyncConnection:
        db = await self._engine.connect()
        try:
            await db.execute(_INTRODUCE, {"name": self._name})
            # The server may not know yet that our last connection is gone, and would keep its locks.
            while (await db.execute(_END_OWN_OLD_SESSIONS, {"name": self._name})).all():
                await db.exec_driver_sql("SELECT pg_sleep(0.02), pg_stat_clear_snapshot()")
            if self._shards:
                await db.run_sync(_take, self._shards)
            await db.commit()
        except BaseException:
            await db.invalidate()
            await db.close()
            raise
        return db

    async def _disconnect(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            with suppress(Exception):
                await connection.invalidate()
                await connection.close()


def _take(db: Connection, shards: Shards) -> None:
    """Locks these shards, or raises ShardsTakenError.

    Each lock's key includes the total number of shards, since that total decides which shard a server is on.
    """
    wanted = sorted(shards.ids or range(shards.count))
    # Of two processes that start together, the second waits here and then sees the first one's locks.
    db.execute(text("SELECT pg_advisory_xact_lock(:locks, 0)"), {"locks": _SHARD_LOCKS})
    for count, shard in (divmod(key, _MOST_SHARDS) for key in db.scalars(_HELD, {"locks": _SHARD_LOCKS}).all()):
        if count != shards.count:
            raise ShardsTakenError("Another Triad Hunt process uses this database with another TRIADBOT_SHARD_COUNT")
        if shard in wanted:
            raise ShardsTakenError(f"Another Triad Hunt process serves shard {shard} from this database")
    db.execute(_TAKE, {"locks": _SHARD_LOCKS, "keys": [shards.count * _MOST_SHARDS + shard for shard in wanted]})
