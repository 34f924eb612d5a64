import asyncio
import threading
from functools import partial

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import event

from triadbot.errors import SetupError
from triadbot.standin.waiting import PATIENCE
from triadbot.store import once
from triadbot.store.database import Database
from triadbot.store.engines import transact
from triadbot.store.migrate import is_current, run_migrations
from triadbot.store.tables import metadata


async def test_the_migrations_make_the_schema_that_the_code_expects(address):
    db = Database(address)
    await db.writer.run(partial(transact, queries=[run_migrations]))
    assert await db.read(lambda c: compare_metadata(MigrationContext.configure(c), metadata)) == []
    assert await db.read(is_current)
    await db.close()


async def test_a_read_only_file_is_refused_at_the_start(tmp_path):
    db = Database(str(tmp_path / "test.db"))
    await db.open()
    await db.close()
    db = Database(db.name)

    # A file's permissions would not stop root, who runs the tests in a container.
    @event.listens_for(db.writer._engine, "do_connect")
    def read_only(_dialect, _record, arguments, options):
        arguments[0], options["uri"] = f"{db.file.as_uri()}?mode=ro", True

    with pytest.raises(SetupError, match=r"can't be written.*readonly"):
        await db.open()


async def test_a_long_read_holds_up_no_other_work(db):
    begun, done = threading.Event(), threading.Event()

    def slowly(connection):
        begun.set()
        assert done.wait(PATIENCE)
        return once.note(connection, "key")

    reading = asyncio.create_task(db.read_long(slowly))
    await asyncio.to_thread(begun.wait)
    await db.write(once.set_note, "key", "1")
    assert await db.read(once.note, "key") == "1"
    done.set()
    assert await reading == "1"


async def test_one_bad_write_fails_alone_and_leaves_nothing(db):
    def half_done(connection):
        once.set_note(connection, "bad", "x")
        raise ValueError

    writes = db.write(once.set_note, "a", "1"), db.write(half_done), db.write(once.set_note, "b", "2")
    # Writes that wait together share a transaction.
    results = await asyncio.gather(*writes, return_exceptions=True)
    assert [type(each) for each in results] == [type(None), ValueError, type(None)]
    assert [await db.read(once.note, key) for key in ("a", "bad", "b")] == ["1", None, "2"]


async def test_a_cancelled_caller_leaves_no_transaction_open(db, db_address):
    loop = asyncio.get_running_loop()

    def cancelled_midway(connection):
        loop.call_soon_threadsafe(writing.cancel)
        once.set_note(connection, "a", "1")

    writing = asyncio.create_task(db.write(cancelled_midway))
    await asyncio.wait([writing])
    assert writing.cancelled()
    await db.write(once.set_note, "b", "2")
    other = Database(db_address)
    await other.write(once.set_note, "c", "3")
    assert await other.read(once.note, "a") == "1"
    await other.close()


async def test_a_write_that_fails_after_its_caller_was_cancelled_spoils_no_other(db):
    first = asyncio.create_task(db.write(once.set_note, "a", "1"))
    failing = asyncio.create_task(db.write(lambda _: 1 / 0))
    last = asyncio.create_task(db.write(once.set_note, "b", "2"))
    await asyncio.sleep(0)
    failing.cancel()
    await asyncio.wait_for(asyncio.gather(first, last), PATIENCE)
    assert [await db.read(once.note, key) for key in "ab"] == ["1", "2"]


async def test_only_the_first_claim_wins(db):
    assert sorted(await asyncio.gather(*(db.write(once.claim, "key", 0) for _ in range(3)))) == [False, False, True]


async def test_sqlite_commits_to_the_disk_and_checks_its_keys(tmp_path):
    db = Database(str(tmp_path / "test.db"))
    await db.open()
    pragmas = ("journal_mode", "synchronous", "foreign_keys")
    assert await db.write(lambda c: [c.exec_driver_sql(f"PRAGMA {name}").scalar() for name in pragmas]) == ["wal", 2, 1]
    await db.close()


async def test_opening_a_new_database_twice_at_once_migrates_once(postgres):
    both = [Database(postgres), Database(postgres)]
    await asyncio.gather(*(db.open() for db in both))
    assert await both[0].read(lambda c: c.exec_driver_sql("SELECT count(*) FROM alembic_version").scalar()) == 1
    await asyncio.gather(*(db.close() for db in both))


async def test_a_newer_releases_database_is_refused(db, db_address):
    await db.write(lambda c: c.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'").close())
    with pytest.raises(SetupError, match="newer release"):
        await Database(db_address).open()


@pytest.mark.parametrize("address", ["mysql://host/db", "sqlite:///data/triadbot.db"])
def test_another_url_is_not_taken_for_a_file(address):
    with pytest.raises(SetupError, match="postgresql://"):
        Database(address)
