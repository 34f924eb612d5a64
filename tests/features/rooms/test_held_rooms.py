from tests.game.tables import NOON
from tests.store.saving import ANN, BO, SERVER, act, begin
from triadbot.features.rooms import queries as rooms_queries
from triadbot.game.actions import Action, Kind
from triadbot.game.formats.deathmatch import DEATHMATCH
from triadbot.game.formats.terms import match_terms


async def test_a_room_keeps_its_first_state_until_the_last_match_ends(db):
    first, second = [await begin(db, DEATHMATCH, match_terms(DEATHMATCH).rules, ANN, BO) for _ in range(2)]
    original = rooms_queries.Lock(SERVER, 8, ANN, 1 << 62, 0, 1024)
    await db.write(rooms_queries.hold, first.id, [original])
    await db.write(rooms_queries.hold, second.id, [rooms_queries.Lock(SERVER, 8, ANN, 0, 1024, 1024)])
    await act(db, first, Action(Kind.RESIGN, NOON, 0))
    assert await db.read(rooms_queries.unheld) == []
    await act(db, second, Action(Kind.RESIGN, NOON, 0))
    assert await db.read(rooms_queries.unheld, SERVER) == [original]
