"""Each release's schema has a small database in `versions/`, made by `make_version.py`. It must open whole for ever."""

import json
import shutil
from pathlib import Path

import pytest

from tests.store.saving import ANN, SERVER, all_rows, run
from triadbot.app import STORAGE_HOOKS
from triadbot.errors import SetupError
from triadbot.features.privacy.export import as_json
from triadbot.store import games, migrate, upkeep
from triadbot.store.database import Database

VERSIONS = Path(__file__).with_name("versions")
FILES = sorted(VERSIONS.glob("*.db"))


def within(old, new):
    """Says whether the new export holds all of the old one unchanged. It may have more keys."""
    if isinstance(old, dict):
        return all(key in new and within(value, new[key]) for key, value in old.items())
    return len(old) == len(new) and all(map(within, old, new)) if isinstance(old, list) else old == new


def replays_as_stored(record):
    """Checks that today's rules give each action its stored verdict, and returns the last state."""
    state = record.format.begin(record.rules, record.log[0].action)
    for entry in record.log[1:]:
        step = state.apply(entry.action)
        state = step.state
        assert step.verdict == entry.verdict, (record.id, entry)
    return state


def test_the_newest_migration_has_its_database():
    migrations = Path(migrate.__file__).with_name("migrations").glob("versions/*.py")
    assert max(each.name[:4] for each in migrations) == FILES[-1].stem


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
async def test_an_old_database_opens_whole(file, tmp_path):
    db = Database(shutil.copy(file, tmp_path))
    await db.open()
    for user_id, then in json.loads(file.with_suffix(".json").read_text("utf-8")).items():
        game_ids = await db.read(games.ids_of, int(user_id))
        assert within(then, json.loads(await as_json(db, int(user_id), game_ids, STORAGE_HOOKS)))
        for record in await db.read(games.load_many, [game["id"] for game in then["games"]]):
            replays_as_stored(record)
    await db.close()


async def test_copying_moves_every_row_and_new_games_count_on(tmp_path, address):
    source = Database(shutil.copy(FILES[-1], tmp_path / "source.db").as_posix())
    await source.open()
    newest = (await run(source, ANN, 5)).id
    await source.write(lambda c: c.exec_driver_sql(f"DELETE FROM games WHERE id = {newest}").close())
    rows = await source.read(all_rows)
    assert [name for name, found in rows.items() if not found] == []

    assert await upkeep.copy(source, Database(address)) == sum(map(len, rows.values()))
    target = Database(address)
    assert await target.read(all_rows) == rows
    assert (await run(target, ANN, 5, guild_id=SERVER)).id == newest + 1
    with pytest.raises(SetupError, match="already holds"):
        await upkeep.copy(source, target)
    await source.close()
    await target.close()
