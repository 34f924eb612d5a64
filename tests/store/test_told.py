from tests.game.tables import THREE_HAPS
from tests.store.saving import ANN, begin
from triadbot.game.formats.solo import PRACTICE
from triadbot.store import games


async def test_one_write_notes_each_games_own_count_and_leaves_the_others(db):
    ids = [(await begin(db, PRACTICE, PRACTICE.usual, ANN, grids=(THREE_HAPS,))).id for _ in range(3)]
    await db.write(games.note_told, {ids[0]: 4, ids[2]: 1})
    assert [record.told for record in await db.read(games.load_many, ids)] == [4, 0, 1]
