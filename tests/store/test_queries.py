import pytest

from tests.game.tables import NOON
from tests.store.saving import ANN, BO, NAMES, SERVER, act, begin, run
from triadbot.game.actions import Action, Kind
from triadbot.game.formats.show import SHOW
from triadbot.game.formats.terms import match_terms
from triadbot.store import games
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
