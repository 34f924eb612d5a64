"""Automatic copies, copies made by hand, and `triadbot restore`, on files."""

import asyncio
import os
import re
import shlex
import shutil
import signal
import sqlite3
import subprocess
from contextlib import closing
from datetime import date, timedelta
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.cli.test_data import SAMPLE, dump, files_in, refusal, run_sql
from tests.rig.forking import Fork, fork_of
from tests.store.killing import migrate
from triadbot.app import assemble
from triadbot.cli.main import run_command
from triadbot.errors import SetupError
from triadbot.settings import load_settings
from triadbot.store import backups as module
from triadbot.store import once, upkeep
from triadbot.store.backups import BackupError, Backups
from triadbot.store.database import Database
from triadbot.store.lock import sole_use_of

DAY = date(2030, 1, 20)
LATER = "INSERT INTO notes VALUES ('later', '')"


@pytest.fixture
def database(home):
    (home / "data").mkdir()
    return shutil.copy(SAMPLE.with_name("0008.db"), home / "data" / "triadbot.db")


@pytest.fixture
def backups(database):
    return Backups(database, database.with_name("backups"))


def crash_after(database, statement):
    """Leaves the statement's change only in the log, as a killed bot does."""
    wal = Path(f"{database}-wal")
    with closing(sqlite3.connect(database, isolation_level=None)) as db:
        db.executescript(f"PRAGMA journal_mode = WAL; {statement}")
        left = {file: file.read_bytes() for file in (database, wal)}
    for file, content in left.items():
        file.write_bytes(content)


def with_later(rows):
    return rows + type(rows)([("notes", frozenset({"key": "later", "value": ""}.items()))])


def damage(file, page):
    with file.open("r+b") as opened:
        opened.seek(page * 4096)
        opened.write(b"\xff" * 4096)


def days_of(backups):
    return [(date.fromisoformat(file.name[9:19]) - DAY).days for file in backups.copies()]


async def kills(home, tmp_path_factory, *work):
    """Yields after a kill at each step of the work, and after one whole run. Each run starts from the same files."""
    aside = tmp_path_factory.mktemp("kills")
    shutil.copytree(home / "data", aside / "data")
    for step in count(1):
        shutil.rmtree(home / "data")
        shutil.copytree(aside / "data", home / "data")
        command = [str(Path(__file__).with_name("killing.py")), str(step), *work]
        process = Fork(fork_of(command, home, {}, aside / "log"))
        await process.start()
        status = await process.wait()
        assert status in (0, -signal.SIGKILL), (aside / "log").read_text()
        yield
        if status == 0:
            assert step > 4
            return


@pytest.mark.parametrize(
    ("value", "folder"), [("", "data/backups"), ("OFF", None), ("'my copies' # nightly", "my copies")]
)
def test_the_setting_names_a_folder_or_switches_copies_off(home, monkeypatch, value, folder):
    monkeypatch.setenv("TRIADBOT_BACKUPS", value)
    assert load_settings().backup_folder == (folder and home / folder)


@pytest.mark.parametrize("value", ["false", "On", "s3://bucket", "$HOME/copies"])
def test_what_is_not_meant_as_a_folder_is_refused(home, monkeypatch, value):
    monkeypatch.setenv("TRIADBOT_BACKUPS", value)
    with pytest.raises(SetupError, match=r"TRIADBOT_BACKUPS .* a folder"):
        load_settings()


def test_a_copy_is_private_and_holds_what_is_still_in_the_log(database, backups):
    before = dump(database)
    crash_after(database, LATER)
    backups.make_daily(DAY)
    (copy,) = backups.folder.iterdir()
    assert (dump(copy), copy.stat().st_mode & 0o777) == (with_later(before), 0o600)


def test_writes_go_on_during_a_copy_and_do_not_make_it_start_again(database, backups, monkeypatch):
    monkeypatch.setattr(module, "_PAGES_AT_ONCE", 10)
    run_sql(database, "PRAGMA journal_mode = WAL")
    before, keys = dump(database), count()
    with closing(sqlite3.connect(database, isolation_level=None, timeout=0)) as playing:

        def write():
            playing.execute("INSERT INTO notes VALUES (?, '')", (key := next(keys),))
            return key > 100

        backups.make_daily(DAY, is_cancelled=write)
    assert next(keys) > 2
    assert dump(backups.copies()[0]) == before


@pytest.mark.parametrize("cause", ["interrupted", "nearly full", "malformed|Page|page"])
def test_a_copy_that_fails_leaves_no_file(database, backups, monkeypatch, cause):
    if cause == "nearly full":
        monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=database.stat().st_size + 4096))
    elif cause != "interrupted":
        damage(database, 5)
    with pytest.raises(BackupError, match=cause):
        backups.make_daily(DAY, is_cancelled=lambda: cause == "interrupted")
    assert not any(backups.folder.iterdir())


def test_copies_go_after_14_days_but_the_newest_stays(backups):
    backups.make_before_migration(DAY - timedelta(15), "0008")
    for age in (14, 13, 0):
        backups.make_daily(DAY - timedelta(age))
    backups.prune(DAY)
    assert days_of(backups) == [-13, 0]
    backups.prune(DAY + timedelta(100))
    assert days_of(backups) == [0]


def test_no_other_file_is_pruned_or_replaced(database, backups, home):
    backups.make_daily(DAY)
    (ours,) = backups.copies()

    def aged(days):
        return ours.with_name(ours.name.replace(str(DAY), str(DAY - timedelta(days))))

    aged(20).write_text("my notes")
    aged(21).mkdir()
    aged(22).symlink_to(ours)
    assert run_command(["backup", str(aged(23))], assemble) == 0
    run_sql(shutil.copy(ours, aged(24)), "PRAGMA journal_mode = WAL")
    for name in (f"keep-{aged(25).name}", f"{aged(25).name}.partial", "notes.db.abcd1234.partial"):
        shutil.copy(ours, ours.with_name(name))
    other = shutil.copy(database, home / "triadbot.db")
    run_sql(other, "REPLACE INTO notes VALUES ('database id', 'another bot')")
    Backups(other, backups.folder).make_daily(DAY - timedelta(26))

    before = files_in(home)
    backups.prune(DAY)
    with pytest.raises(BackupError, match="not an automatic copy"):
        backups.make_daily(DAY - timedelta(23))
    assert files_in(home) == before


@pytest.mark.parametrize("version", ["0001", "0008"])
async def test_a_migration_is_preceded_by_one_copy_of_the_old_database(database, backups, version):
    before = dump(shutil.copy(SAMPLE.with_name(f"{version}.db"), database))
    for _start in range(2):
        await migrate(Database(str(database), backups.folder))
    assert [dump(copy) for copy in backups.copies()] == [before]
    assert dump(database) != before


@pytest.mark.parametrize("words", [[], ["copy-to", "new.db"]])
def test_a_migration_does_not_start_without_its_copy(database, home, monkeypatch, capsys, words):
    monkeypatch.setattr("triadbot.cli.serve.start_logging", lambda _: None)
    (home / "a file").touch()
    monkeypatch.setenv("TRIADBOT_BACKUPS", "a file")
    monkeypatch.setenv("DISCORD_TOKEN", "a.token")
    monkeypatch.setenv("TRIADBOT_API_URL", "http://127.0.0.1:1/api/v10")
    before = database.read_bytes()
    assert run_command(words, assemble) == 2
    assert "can't be backed up" in capsys.readouterr().err
    assert database.read_bytes() == before


async def test_a_kill_at_any_step_of_a_daily_copy_leaves_only_whole_copies(database, backups, home, tmp_path_factory):
    before = dump(database)
    backups.make_daily(DAY - timedelta(20))
    crash_after(database, LATER)
    async for _ in kills(home, tmp_path_factory, "daily", str(DAY)):
        copies = [dump(file) for file in sorted(backups.folder.glob("*.db"))]
        assert copies in ([before], [before, with_later(before)], [with_later(before)])
        backups.make_daily(DAY)
        backups.prune(DAY)
        assert [dump(file) for file in backups.folder.iterdir()] == [dump(database)] == [with_later(before)]


async def test_a_kill_at_any_step_of_an_upgrade_leaves_the_old_data(database, backups, home, tmp_path_factory):
    before = dump(database)
    async for _ in kills(home, tmp_path_factory, "migrate"):
        copies = [dump(file) for file in backups.folder.glob("*.db")]
        assert copies == [before] or (copies, dump(database)) == ([], before)


async def test_a_kill_at_any_step_of_a_restore_leaves_the_old_or_the_new(database, home, tmp_path_factory):
    old, new = with_later(dump(database)), dump(SAMPLE)
    shutil.copy(SAMPLE, "backup.db")
    crash_after(database, LATER)
    async for _ in kills(home, tmp_path_factory, "restore", "backup.db"):
        # Reading would merge the log, so this reads a copy, and the second restore meets just what the kill left.
        left = shutil.copytree(home / "data", tmp_path_factory.mktemp("left") / "data")
        kept = [dump(file) for file in left.glob("*-replaced-*.db")]
        assert (dump(left / database.name), kept) in [(old, []), (old, [old]), (new, [old])]
        assert run_command(["restore", "backup.db"], assemble) == 0
        assert (dump(database), dump(database.with_name("triadbot-replaced-1.db"))) == (new, old)
        assert {file.suffix for file in database.parent.iterdir()} <= {".db", ".lock"}


@pytest.mark.parametrize("state", ["damaged", "deleted", "overwritten with a backup"])
def test_a_broken_database_is_kept_with_its_log_and_the_log_is_taken_away(database, home, state):
    crash_after(database, LATER)
    if state == "damaged":
        damage(database, 0)
    elif state == "deleted":
        database.unlink()
    else:
        shutil.copy(SAMPLE, database)
    before = sorted(file.read_bytes() for file in database.parent.iterdir())
    assert run_command(["restore", str(shutil.copy(SAMPLE, "backup.db"))], assemble) == 0
    assert sorted(file.read_bytes() for file in database.parent.glob("*-replaced-1.*")) == before
    assert not Path(f"{database}-wal").exists()
    assert dump(database) == dump(SAMPLE)


def test_a_restore_on_a_new_machine_takes_in_the_log_beside_the_file(home):
    before = dump(shutil.copy(SAMPLE, "moved.db"))
    crash_after(home / "moved.db", LATER)
    assert run_command(["restore", "moved.db"], assemble) == 0
    assert dump("data/triadbot.db") == with_later(before)
    assert Path("data/triadbot.db").stat().st_mode & 0o777 == 0o600


def test_a_restore_undoes_an_upgrade_and_keeps_the_owner_and_group(database):
    run_sql(database, "UPDATE alembic_version SET version_num = '9999'")
    owner = os.getuid() or 10001
    os.chown(database, owner, -1)
    database.chmod(0o640)
    assert run_command(["restore", str(shutil.copy(SAMPLE, "backup.db"))], assemble) == 0
    assert (database.stat().st_uid, database.stat().st_mode & 0o777, dump(database)) == (owner, 0o640, dump(SAMPLE))


@pytest.mark.parametrize(
    ("name", "why"),
    [
        ("missing.db", "no file"),
        ("data", "no file"),
        ("data/triadbot.db", "the database itself"),
        ("notes.txt", "not a database"),
        ("empty.db", "not a backup"),
        ("other.db", "not a backup"),
        ("newer.db", "newer release"),
        ("damaged.db", "damaged|malformed"),
        ("short.db", "damaged|malformed"),
    ],
)
def test_a_bad_file_is_not_restored(database, home, capsys, name, why):
    (home / "notes.txt").write_text("my notes " * 100)
    (home / "empty.db").touch()
    (home / "short.db").write_bytes(SAMPLE.read_bytes()[:-8192])
    run_sql("other.db", "CREATE TABLE recipes (name)")
    run_sql(shutil.copy(SAMPLE, "newer.db"), "UPDATE alembic_version SET version_num = '9999'")
    damage(shutil.copy(SAMPLE, home / "damaged.db"), 5)
    assert re.search(why, refusal(["restore", name], home, capsys))


def test_a_database_in_use_or_another_programs_is_not_replaced(database, home, capsys, monkeypatch):
    shutil.copy(SAMPLE, "backup.db")
    with sole_use_of(Database(str(database))):
        assert "stop it first" in refusal(["restore", "backup.db"], home, capsys)
    monkeypatch.setattr("triadbot.store.engines._SQLITE_OPTIONS", {"timeout": 0})
    with closing(sqlite3.connect(database, isolation_level=None)) as viewer:
        viewer.executescript(f"PRAGMA journal_mode = WAL; {LATER}")
        assert run_command(["restore", "backup.db"], assemble) == 2
        assert "close that first" in capsys.readouterr().err
    database.unlink()
    run_sql(database, "CREATE TABLE recipes (name)")
    assert "another program" in refusal(["restore", "backup.db"], home, capsys)


async def test_the_manuals_lines_back_up_and_restore_postgresql(database, home, postgres):
    manual = (Path(__file__).parents[2] / "docs" / "operations.md").read_text("utf-8")

    async def run(program):
        words = shlex.split(re.search(rf"^{program} .*", manual, re.MULTILINE)[0], comments=True)
        words = [word.replace("$TRIADBOT_DATABASE", postgres) for word in words]
        await asyncio.to_thread(subprocess.run, words, check=True)

    await upkeep.copy(Database(str(database)), Database(postgres))
    await run("pg_dump")
    db = Database(postgres)
    await db.write(lambda connection: connection.exec_driver_sql(LATER).close())
    await db.close()
    await run("pg_restore")
    await upkeep.copy(Database(postgres), Database("back.db"))
    assert dump("back.db") == dump(database)


async def test_the_bot_can_start_and_write_during_a_backup_of_its_stopped_database(tmp_path, monkeypatch):
    db, copy, loop = Database(str(tmp_path / "test.db")), tmp_path / "copy.db", asyncio.get_running_loop()
    await db.open()
    await db.close()
    monkeypatch.setattr(module, "_PAGES_AT_ONCE", 20)
    steps = count()

    async def play():
        await db.open()
        await db.write(once.set_note, "step", str(next(steps)))

    def after_each_step():
        asyncio.run_coroutine_threadsafe(play(), loop).result()
        # A copy that began again at every write would never end.
        return next(steps) > 200

    await asyncio.to_thread(module.copy_and_check, db.file, copy, 0, after_each_step)
    await db.close()
    assert module.id_of(copy) is not None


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
