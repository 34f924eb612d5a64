"""The queries behind exclusions, deletions and unreadable games, on both databases."""

from tests.game.tables import NOON, THREE_HAPS
from tests.store.saving import ANN, BO, CY, SERVER, act, begin, forget, player
from triadbot.app import STORAGE_HOOKS
from triadbot.features.privacy import export
from triadbot.game.actions import Action, Kind
from triadbot.game.formats.hunt import HUNT
from triadbot.store import games, people
from triadbot.store.records import Shards


async def hunt_with_a_penalty_for_ann(db):
    hunt = await begin(db, HUNT, HUNT.usual, grids=(THREE_HAPS,))
    calls = [Action(Kind.GYUL, NOON, 0), *(Action(Kind.HAP, NOON, seat, (THREE_HAPS.haps[seat],)) for seat in (1, 2))]
    return await act(db, hunt, *calls, joining=[player(each) for each in (ANN, BO, CY)])


async def test_who_is_left_out_is_read_afresh_at_the_end_and_then_stays(db):
    hunt = await hunt_with_a_penalty_for_ann(db)
    await forget(db, ANN)
    await db.write(people.set_excluded, SERVER, player(BO), excluded=True)
    assert (await db.read(games.load, hunt.id)).seat_of(ANN) == 0
    await act(db, hunt, Action(Kind.CLOSE, NOON))
    await db.write(people.set_excluded, SERVER, player(BO), excluded=False)

    ended = await db.read(games.load, hunt.id)
    assert [(each.user_id, each.left_out) for each in ended.players] == [(None, True), (BO, True), (CY, False)]
    assert [row["ranked"] for row in (await db.read(export.rows_about, CY))["tallies"]] == [0]


async def test_a_game_that_is_set_aside_keeps_no_deleted_persons_id(db):
    hunt = await hunt_with_a_penalty_for_ann(db)
    await forget(db, ANN)
    await db.write(lambda c: c.exec_driver_sql("UPDATE games SET deck = 'tarot'").close())
    await db.write(games.set_aside, Shards(), (), NOON, STORAGE_HOOKS)
    assert "tarot" in (await db.read(games.already_aside))[hunt.id]
    assert await db.read(games.ids_of, ANN) == await db.read(games.unclosed_ids, Shards()) == []
    assert (await db.read(games.raw_rows_of, hunt.id, BO))[0]["outcome"] == "abandoned"
