"""What a SQLite database leaves on disk, and who can read it."""

import asyncio
import os
import sqlite3
from contextlib import closing

import pytest

from triadbot.store import database, once
from triadbot.store.database import Database
from triadbot.store.lock import sole_use_of


@pytest.fixture
def db_address(tmp_path):
    before = os.umask(0o022)
    yield str(tmp_path / "data" / "test.db")
    os.umask(before)


def modes(db):
    return {file.name: file.stat().st_mode & 0o777 for file in db.file.parent.iterdir()}


async def test_only_its_owner_can_read_a_new_database(db):
    await db.write(once.set_note, "key", "1")
    assert modes(db) == dict.fromkeys(["test.db", "test.db-wal", "test.db-shm"], 0o600)


@pytest.mark.parametrize(("before", "after"), [(0o644, 0o600), (0o666, 0o600), (0o640, 0o640)])
async def test_an_existing_database_is_closed_to_everyone_but_a_chosen_group(db, db_address, before, after):
    again = Database(db_address)
    with sole_use_of(again):
        for file in db.file.parent.iterdir():
            file.chmod(before)
        await again.open()
        assert set(modes(db).values()) == {after}
        await again.close()


async def test_the_log_is_cleared_once_a_backup_in_progress_ends(db, monkeypatch):
    monkeypatch.setattr(database, "CLEAR_AGAIN_SECONDS", 0.01)
    wal = db.file.with_name("test.db-wal")
    await db.write(once.set_note, "key", "Zebulon")
    with closing(sqlite3.connect(db.file, isolation_level=None)) as backup:
        backup.execute("BEGIN")
        backup.execute("SELECT * FROM notes").fetchall()
        await db.write(once.set_note, "key", "")
        await db.clear_log()
        assert b"Zebulon" in wal.read_bytes()
    async with asyncio.timeout(10):
        while wal.stat().st_size:  # noqa: ASYNC110
            await asyncio.sleep(0.01)
    assert b"Zebulon" not in db.file.read_bytes()
