import pytest

from tests.game.tables import THREE_HAPS, TWO_HAPS
from tests.store.saving import ANN, OTHER_SERVER, run
from triadbot.features.daily import attempts
from triadbot.store import games
from triadbot.store.engines import ConflictError


async def test_a_day_has_one_grid_and_a_person_one_attempt(db):
    assert [await db.write(attempts.keep_grid, 5, grid) for grid in (THREE_HAPS, TWO_HAPS)] == [THREE_HAPS] * 2
    await run(db, ANN, None, day=5)
    with pytest.raises(ConflictError):
        await run(db, ANN, 10, day=5, guild_id=OTHER_SERVER)
    assert len(await db.read(games.ids_of, ANN)) == 1
    assert [await db.read(attempts.last_over, today) for today in (5, 6)] == [None, 5]
