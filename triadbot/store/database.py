"""Runs queries. When `write` returns, its work is committed; when it raises, none of it is."""

from __future__ import annotations

import asyncio
import logging
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

from sqlalchemy import Connection

from triadbot.errors import SetupError
from triadbot.retries import Tries
from triadbot.store import agenda, engines, sqlite_files
from triadbot.store.backups import BackupError, Backups
from triadbot.store.engines import (
    ConflictError,
    Query,
    SqliteWriter,
    StoreError,
    Worker,
    transact,
    translated,
    with_connection,
)
from triadbot.store.migrate import REVISIONS, migrate, revision_of
from triadbot.store.postgres import PostgresWriter
from triadbot.store.postgres_url import demanded_safeguards

log = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")

LARGEST_BATCH = 64
CLEAR_AGAIN_SECONDS = 1.0


def is_postgres(address: str) -> bool:
    return address.startswith(("postgresql://", "postgres://"))


@dataclass(slots=True)
class _Write:
    query: Query
    done: asyncio.Future[Any]


class Database:
    def __init__(self, address: str, backup_folder: Path | None = None) -> None:
        """`address` is a SQLite file or a postgresql:// URL. Nothing is touched before `open`."""
        if "://" in address and not is_postgres(address):
            # It would quietly become the name of a new, empty file.
            raise SetupError("Name the database by a SQLite file's path or a postgresql:// URL, and no other URL.")
        self.file = None if is_postgres(address) else Path(address).expanduser().absolute()
        self.backups = Backups(self.file, backup_folder) if self.file and backup_folder else None
        self.writer: SqliteWriter | PostgresWriter
        if self.file:
            self.engine = engines.sqlite_pool(self.file)
            self.writer = SqliteWriter(engines.sqlite_engine(self.file), "writing")
            self._long_reader = Worker(engines.sqlite_engine(self.file), "reading")
        else:
            self.engine = engines.postgres_engine(address, pooled=True)
            self.writer = PostgresWriter(engines.postgres_engine(address, pooled=False), self._fail_waiting)
            self._long_reader = Worker(engines.postgres_engine(address, pooled=False), "reading")
        self.counts: Counter[str] = Counter()
        self.wake_agenda: Callable[[int], None] = lambda _due_at: None
        """This is called after each write that puts something on the agenda, with the time when that is due."""
        self._safeguards = [] if self.file else demanded_safeguards(address)
        self._is_open = False
        self._waiting: list[_Write] = []
        self._draining: asyncio.Task[None] | None = None
        self._clearing: asyncio.Task[None] | None = None

    @property
    def name(self) -> str:
        """The database's file or URL, with no password."""
        return str(self.file or self.engine.url.set(drivername="postgresql", query={}))

    def unusable(self, why: object, verb: str = "written") -> SetupError:
        message = f"The database {self.name} can't be {verb} ({why}), so mend that or change TRIADBOT_DATABASE."
        if self._safeguards:
            message += (
                f" The driver lacks {self._safeguards[0]}, so the server's certificate is verified in its place."
                " If a private authority signed it, give that authority's file as sslrootcert."
            )
        return SetupError(message)

    def check_files(self) -> None:
        """Raises SetupError if the first connection would damage the database. `open` calls this itself."""
        try:
            if self.file:
                sqlite_files.refuse_a_stale_log(self.file)
        except OSError as error:
            raise self.unusable(error.strerror) from None

    async def open(self) -> None:
        """Creates or migrates the database. Raises SetupError if it cannot be used."""
        if self._is_open:
            return
        self.check_files()
        try:
            if self.file:
                sqlite_files.create(self.file)
                # A newer release's database, or another program's, is refused here, before anything in it changes.
                revision = await self.writer.run(revision_of)
                if self.backups and revision and revision != REVISIONS[-1]:
                    await asyncio.to_thread(_back_up_before_migration, self.backups, revision)
                await self.writer.run(_use_a_write_ahead_log)
                sqlite_files.keep_private(self.file)
            await self.writer.run(partial(transact, queries=[migrate]))
            # The last process may have ended between a deletion and the clearing that follows it.
            await self.clear_log()
            self._is_open = True
        except Exception as raised:
            await self.close()
            if isinstance(error := translated(raised), StoreError):
                raise self.unusable(error) from None
            raise

    async def close(self) -> None:
        if self._clearing:
            self._clearing.cancel()
        if self._draining:
            if isinstance(self.writer, PostgresWriter):
                self.writer.closing = True
            await asyncio.wait([self._draining])
        await self.engine.dispose()
        await self._long_reader.close()
        await self.writer.close()
        was_open, self._is_open = self._is_open, False
        if self.file and was_open:
            await asyncio.to_thread(sqlite_files.stop_using_a_log, self.file)

    async def read(self, query: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        self.counts["reads"] += 1
        try:
            return await with_connection(self.engine, lambda db: query(db, *args, **kwargs))
        except Exception as error:
            raise translated(error) from None

    async def read_long(self, query: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Runs a slow read on a separate thread, so that no game waits for it. Such reads run one at a time."""
        self.counts["reads"] += 1
        try:
            return await self._long_reader.run(lambda db: query(db, *args, **kwargs))
        except Exception as error:
            raise translated(error) from None

    async def write(self, query: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Runs `query` in a transaction, which other writes that are waiting may share.

        It may run on another thread, and again after a rollback, so it must change nothing but the database.
        """
        done: asyncio.Future[tuple[T, int | None]] = asyncio.get_running_loop().create_future()
        self._waiting.append(_Write(lambda db: (query(db, *args, **kwargs), agenda.take_earliest_due(db)), done))
        # The writing is a task of its own, so that cancelling a caller never leaves a transaction open.
        self._draining = self._draining or asyncio.create_task(self._drain())
        result, due_at = await done
        if due_at is not None:
            self.wake_agenda(due_at)
        return result

    async def clear_log(self) -> None:
        """Empties SQLite's write-ahead log, which holds older copies of rows. Call it after deleting people's data.

        If a backup or another long read is using the log, this returns, and the log is cleared once that read ends.
        """
        if self.file and not await asyncio.to_thread(sqlite_files.clear_log, self.file):
            if self._clearing:
                self._clearing.cancel()
            self._clearing = asyncio.create_task(_clear_log_later(self.file))

    async def _drain(self) -> None:
        try:
            while self._waiting:
                batch, self._waiting = self._waiting[:LARGEST_BATCH], self._waiting[LARGEST_BATCH:]
                await self._commit(batch)
        finally:
            self._draining = None

    async def _commit(self, batch: Sequence[_Write]) -> None:
        try:
            results = await self.writer.commit([write.query for write in batch])
        except Exception as raised:
            error = translated(raised)
            # Unless the database itself is at fault, one bad write must not fail its neighbours.
            if len(batch) > 1 and (isinstance(error, ConflictError) or not isinstance(error, StoreError)):
                for write in batch:
                    await self._commit([write])
            else:
                self._fail(batch, error)
        else:
            self.counts["writes"] += len(batch)
            for write, result in zip(batch, results, strict=True):
                if not write.done.cancelled():
                    write.done.set_result(result)

    def _fail_waiting(self, error: Exception) -> None:
        waiting, self._waiting = self._waiting, []
        self._fail(waiting, error)

    def _fail(self, writes: Sequence[_Write], error: Exception) -> None:
        self.counts["failed writes"] += len(writes)
        for write in writes:
            if not write.done.cancelled():
                write.done.set_exception(error)


async def _clear_log_later(file: Path) -> None:
    async for _ in Tries(first_pause=CLEAR_AGAIN_SECONDS, longest_pause=5 * CLEAR_AGAIN_SECONDS):
        if await asyncio.to_thread(sqlite_files.clear_log, file):
            return


def _back_up_before_migration(backups: Backups, revision: str) -> None:
    try:
        copy = backups.make_before_migration(datetime.now(UTC).date(), revision)
    except BackupError as error:
        raise SetupError(
            f"The database needs an upgrade, but can't be backed up to {backups.folder} first ({error}). "
            "Nothing was changed. Mend that, or set TRIADBOT_BACKUPS to another folder."
        ) from None
    log.info("Upgrading the database. The old one is backed up as %s", copy)


def _use_a_write_ahead_log(db: Connection) -> None:
    db.exec_driver_sql("PRAGMA journal_mode = WAL").close()
