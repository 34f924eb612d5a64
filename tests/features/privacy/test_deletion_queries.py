from tests.game.tables import NOON
from tests.store.saving import ANN, BO, OTHER_SERVER, SERVER, all_rows, beat, forget, run
from triadbot.app import STORAGE_HOOKS
from triadbot.features.privacy import deletion, export
from triadbot.features.servers import memberships
from triadbot.game.actions import DAY
from triadbot.game.daily import closes
from triadbot.store import games, people


async def test_forgetting_a_person_leaves_only_the_mark_of_todays_daily(db):
    await db.write(people.set_colourblind, ANN, True)
    await run(db, ANN, 5, day=1)
    await run(db, ANN, 5, day=2)
    match = await beat(db, BO, ANN)
    await forget(db, ANN, 2)
    left = {name: rows for name, rows in (await db.read(export.rows_about, ANN)).items() if rows}
    assert left == {"daily_runs": [{"user_id": ANN, "day": 2, "game_id": None, "over": True, "millis": None}]}
    assert (await db.read(games.load, match.id)).log == match.log
    await db.write(deletion.drop_expired, closes(2), STORAGE_HOOKS)
    assert str(ANN) not in str(await db.read(all_rows))


async def test_a_server_that_was_left_is_dropped_after_thirty_days(db):
    await beat(db, ANN, BO)
    daily = await run(db, ANN, 5, day=1)
    await db.write(memberships.take_roll, {SERVER, OTHER_SERVER}, lambda _: True, NOON)
    assert await db.write(memberships.take_roll, {OTHER_SERVER}, lambda _: True, NOON) == [SERVER]
    assert not await db.write(deletion.drop_expired, NOON + 30 * DAY - 1, STORAGE_HOOKS)
    while await db.write(deletion.drop_expired, NOON + 30 * DAY, STORAGE_HOOKS):
        pass
    assert await db.read(games.ids_of, ANN) == [daily.id]
    assert [row.guild_id for row in (await db.read(all_rows))["servers"]] == [OTHER_SERVER]
