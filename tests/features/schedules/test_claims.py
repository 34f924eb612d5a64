from tests.game.tables import NOON
from tests.store.saving import SERVER
from triadbot.features.schedules import queries
from triadbot.game.formats.solo import DAILY
from triadbot.store import agenda
from triadbot.store.records import Shards


async def test_a_days_post_is_claimed_once(db):
    schedule, day = queries.Schedule(SERVER, DAILY, 7, 540, "UTC", None, NOON), "67"
    await db.write(queries.save, schedule)
    early, (item,) = [(await db.read(agenda.due, at, [queries.POST], Shards(), 9))[0] for at in (NOON - 1, NOON)]
    assert (early, await db.read(queries.of_item, item)) == ([], schedule)
    claim, new = await db.write(queries.claim, schedule, day, NOON)
    assert (new, await db.write(queries.claim, schedule, day, NOON + 5)) == (True, (claim, False))
    await db.write(queries.amend, claim, sent=True)
    assert [each.sent for each in await db.read(queries.claims, schedule)] == [True]
