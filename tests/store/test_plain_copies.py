"""A copy of the stopped bot's database, made without `triadbot backup`, is as safe to put back as a backup."""

import shutil

import pytest

from triadbot.errors import SetupError
from triadbot.store import once
from triadbot.store.database import Database


async def test_a_plain_copy_beside_a_later_log_is_refused_untouched_and_opens_whole_without_it(tmp_path):
    file, wal, copy = (tmp_path / name for name in ("test.db", "test.db-wal", "copy.db"))
    db = Database(str(file))
    await db.open()
    await db.write(once.set_note, "key", "copied")
    await db.close()
    shutil.copy(file, copy)

    await db.open()
    await db.write(once.set_note, "key", "later")
    left_by_a_crash = wal.read_bytes()
    await db.close()
    wal.write_bytes(left_by_a_crash)
    shutil.copy(copy, file)

    with pytest.raises(SetupError, match=r"Delete test\.db-wal"):
        await db.open()
    assert (file.read_bytes(), wal.read_bytes()) == (copy.read_bytes(), left_by_a_crash)
    wal.unlink()
    await db.open()
    assert await db.read(once.note, "key") == "copied"
    await db.close()
