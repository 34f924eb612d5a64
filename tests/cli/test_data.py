import asyncio
import shutil
import sqlite3
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest

from triadbot.app import assemble
from triadbot.cli.main import run_command
from triadbot.store.database import Database

SAMPLE = Path(__file__).parents[1] / "store" / "versions" / "0001.db"


@pytest.fixture
def database(home):
    (home / "data").mkdir()
    file = shutil.copy(SAMPLE, home / "data" / "triadbot.db")
    asyncio.run(bring_up_to_date(file))
    return file


async def bring_up_to_date(file):
    """`copy-to` would, and the rows would then differ by their new columns."""
    db = Database(str(file))
    await db.open()
    await db.close()


def dump(file):
    """By the columns' names, since a migrated table may hold them in another order than a new one."""
    with closing(sqlite3.connect(file)) as db:
        db.row_factory = sqlite3.Row
        tables = db.execute("SELECT name FROM sqlite_master WHERE type = 'table' AND name != 'sqlite_sequence'")
        return Counter(
            (name, frozenset(dict(row).items())) for (name,) in tables for row in db.execute(f"SELECT * FROM {name}")
        )


@pytest.mark.parametrize("command", ["backup", "copy-to"])
def test_the_copy_holds_every_row(database, home, command):
    assert run_command([command, "copy.db"], assemble) == 0
    assert dump(home / "copy.db") == dump(database)


@pytest.mark.parametrize(
    ("words", "why"),
    [
        (["backup", "data/triadbot.db"], "the database itself"),
        (["backup", "notes.txt"], "not a backup"),
        (["backup", "nowhere/copy.db"], "No such file"),
        (["backup", "."], "directory"),
        (["copy-to", "data/triadbot.db"], "the database in use"),
        (["copy-to", "notes.txt"], "not a database"),
    ],
)
def test_a_bad_target_is_refused_and_nothing_is_lost(database, home, capsys, words, why):
    (home / "notes.txt").write_text("my notes " * 100)
    before = dump(database)
    assert run_command(words, assemble) == 2
    assert why in capsys.readouterr().err
    assert ((home / "notes.txt").read_text(), dump(database)) == ("my notes " * 100, before)


def test_a_missing_database_is_not_backed_up_as_an_empty_one(home, capsys):
    assert run_command(["backup", "copy.db"], assemble) == 2
    assert "no database at" in capsys.readouterr().err
    assert list(home.iterdir()) == []


def test_doctor_finds_damage_and_a_missing_token(database, capsys):
    with database.open("r+b") as file:
        file.seek(5 * 4096)
        file.write(b"\xff" * 4096)
    assert run_command(["doctor"], assemble) == 1
    assert [line[:18] for line in capsys.readouterr().out.splitlines()[1:]] == [
        "FAIL  The database",
        "FAIL  DISCORD_TOKE",
    ]
