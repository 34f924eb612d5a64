import asyncio
import shutil
import sqlite3
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest

from triadbot.app import assemble
from triadbot.cli.main import run_command
from triadbot.errors import SetupError
from triadbot.store.database import Database

SAMPLE = Path(__file__).parents[1] / "store" / "versions" / "0001.db"


@pytest.fixture(scope="module")
def migrated(tmp_path_factory):
    """Gives the sample at today's schema. `copy-to` would migrate an older one, which would change its rows."""
    file = shutil.copy(SAMPLE, tmp_path_factory.mktemp("migrated") / "triadbot.db")
    asyncio.run(bring_up_to_date(file))
    return file


@pytest.fixture
def database(home, migrated):
    (home / "data").mkdir()
    return shutil.copy(migrated, home / "data" / "triadbot.db")


async def bring_up_to_date(file):
    db = Database(str(file))
    await db.open()
    await db.close()


def dump(file):
    """Returns every row, with its values by column name, since a migration may order the columns differently."""
    with closing(sqlite3.connect(file)) as db:
        db.row_factory = sqlite3.Row
        tables = db.execute("SELECT name FROM sqlite_master WHERE type = 'table' AND name != 'sqlite_sequence'")
        return Counter(
            (name, frozenset(dict(row).items())) for (name,) in tables for row in db.execute(f"SELECT * FROM {name}")
        )


@pytest.mark.parametrize("command", ["backup", "copy-to"])
def test_the_copy_holds_every_row_and_only_its_owner_can_read_it(database, home, command):
    assert run_command([command, "copy.db"], assemble) == 0
    assert (home / "copy.db").stat().st_mode & 0o777 == 0o600
    assert dump(home / "copy.db") == dump(database)


@pytest.mark.parametrize(
    ("words", "why"),
    [
        (["backup", "data/triadbot.db"], "the database itself"),
        (["backup", "notes.txt"], "not a backup"),
        (["backup", "nowhere/copy.db"], "There is no folder"),
        (["backup", "."], "is a folder"),
        (["backup", "data/triadbot.db-wal"], "the database itself"),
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


def run_sql(file, script):
    with closing(sqlite3.connect(file)) as db:
        db.executescript(script)


def files_in(folder):
    return {file: (file.read_bytes(), file.stat().st_mode) for file in folder.rglob("*") if file.is_file()}


def refusal(words, home, capsys):
    """Runs a command that must be refused and change no file, and returns what it printed."""
    before = files_in(home)
    assert run_command(words, assemble) != 0
    assert files_in(home) == before
    return "".join(capsys.readouterr())


def test_a_nightly_backup_replaces_the_last_one_and_nothing_beside_it(database, home):
    shutil.copy(SAMPLE, home / "nightly.db")
    (home / "nightly.db.partial").write_text("my notes")
    for night in ("one", "two"):
        run_sql(database, f"INSERT INTO notes VALUES ('{night}', '')")
        assert run_command(["backup", "nightly.db"], assemble) == 0
        assert dump(home / "nightly.db") == dump(database)
    assert sorted(file.name for file in home.iterdir()) == ["data", "nightly.db", "nightly.db.partial"]


@pytest.mark.parametrize("command", ["backup", "copy-to"])
@pytest.mark.parametrize(
    "script",
    [
        "CREATE TABLE recipes (name)",
        "PRAGMA journal_mode = WAL; CREATE TABLE recipes (name)",
        "CREATE TABLE games (name); CREATE TABLE alembic_version (version_num); "
        "INSERT INTO alembic_version VALUES ('0001')",
    ],
)
def test_another_programs_database_is_left_alone(database, home, capsys, monkeypatch, command, script):
    run_sql(home / "other.db", script)
    why = {"backup": "not a backup", "copy-to": "another program"}[command]
    assert why in refusal([command, "other.db"], home, capsys)
    monkeypatch.setenv("TRIADBOT_DATABASE", "other.db")
    why = {"backup": "not Triad Hunt's", "copy-to": "another program"}[command]
    assert why in refusal([command, "new.db"], home, capsys)


@pytest.mark.parametrize(("command", "why"), [("backup", "not a backup"), ("copy-to", "already holds")])
def test_swapped_names_leave_the_bots_database_alone(database, home, capsys, monkeypatch, command, why):
    assert run_command(["backup", "copy.db"], assemble) == 0
    monkeypatch.setenv("TRIADBOT_DATABASE", "copy.db")
    assert why in refusal([command, str(database)], home, capsys)
    with closing(sqlite3.connect(database, isolation_level=None)) as running:
        running.execute("INSERT INTO notes VALUES ('later', '')")
        before = dump(database)
        assert run_command([command, str(database)], assemble) == 2
        assert dump(database) == before


def test_a_new_database_does_not_replace_the_backup_of_a_lost_one(database, home, capsys):
    run_sql(database, "REPLACE INTO notes VALUES ('database id', 'lost')")
    assert run_command(["backup", "nightly.db"], assemble) == 0
    database.unlink()
    asyncio.run(bring_up_to_date(database))
    assert "backup of another database" in refusal(["backup", "nightly.db"], home, capsys)


@pytest.mark.parametrize("words", [["doctor"], ["backup", "again.db"], ["copy-to", "again.db"]])
@pytest.mark.parametrize("backup", ["copy.db", SAMPLE.with_name("0008.db")])
def test_a_backup_restored_beside_a_stale_log_is_refused_untouched(database, home, capsys, words, backup):
    assert run_command(["backup", "copy.db"], assemble) == 0
    wal = Path(f"{database}-wal")
    with closing(sqlite3.connect(database, isolation_level=None)) as crashing:
        crashing.executescript("PRAGMA journal_mode = WAL; DELETE FROM actions")
        left = wal.read_bytes()
    wal.write_bytes(left)
    shutil.copy(backup, database)
    with pytest.raises(SetupError, match="restored backup"):
        asyncio.run(bring_up_to_date(database))
    assert "Delete triadbot.db-wal" in refusal(words, home, capsys)
    wal.unlink()
    assert dump(database) == dump(backup)


def test_a_missing_database_is_not_backed_up_as_an_empty_one(home, capsys):
    assert run_command(["backup", "copy.db"], assemble) == 2
    assert "no database at" in capsys.readouterr().err
    assert list(home.iterdir()) == []
