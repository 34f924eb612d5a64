import pytest

from tests.game.tables import NOON, THREE_HAPS
from tests.store.saving import ANN, BO, CY, NAMES, SERVER, act, begin, forget, player, run
from triadbot.app import STORAGE_HOOKS
from triadbot.features.privacy import export
from triadbot.game.actions import Action, Kind
from triadbot.game.formats.hunt import HUNT
from triadbot.game.formats.show import SHOW
from triadbot.game.formats.solo import PRACTICE
from triadbot.game.formats.terms import match_terms
from triadbot.store import games, people
from triadbot.store.engines import ConflictError
from triadbot.store.records import Shards


async def test_a_game_comes_back_as_it_was_stored(db):
    record = await run(db, BO, 1234)
    assert await db.read(games.load, record.id) == record
    assert record.players[0].name == NAMES[BO]


async def test_of_two_processes_that_move_a_game_on_one_is_told_to_reload(db):
    record = await begin(db, SHOW, match_terms(SHOW).rules, ANN, BO)
    stale = await db.read(games.load, record.id)
    await act(db, record, Action(Kind.READY, NOON, 0))
    with pytest.raises(ConflictError):
        await act(db, stale, Action(Kind.RESIGN, NOON, 1))
    assert await db.read(games.load, record.id) == record


async def test_a_game_is_recovered_by_its_own_shard_until_its_ending_is_told(db):
    record = await run(db, ANN, 5)
    own = Shards(2).of(SERVER)
    assert await db.read(games.unclosed, Shards(2, frozenset({own}))) == [record]
    assert await db.read(games.unclosed, Shards(2, frozenset({1 - own}))) == []
    await db.write(games.close, record.id, len(record.lines))
    assert await db.read(games.unclosed, Shards()) == []


async def test_one_write_notes_each_games_own_count_and_leaves_the_others(db):
    ids = [(await begin(db, PRACTICE, PRACTICE.usual, ANN, grids=(THREE_HAPS,))).id for _ in range(3)]
    await db.write(games.note_told, {ids[0]: 4, ids[2]: 1})
    assert [record.told for record in await db.read(games.load_many, ids)] == [4, 0, 1]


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
