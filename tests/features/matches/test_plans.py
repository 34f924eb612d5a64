from dataclasses import replace

from tests.game.tables import NO_HAPS, THREE_HAPS
from triadbot.features.matches import house_rules, plans
from triadbot.features.matches.plans import Plan
from triadbot.game.formats.house import House
from triadbot.store.records import Place, Player

TERMS = House(base="tv4", wrong=2).terms("ours").on_grids([THREE_HAPS, NO_HAPS]).in_tournament("Cup", hours=3)
HERE, THREAD = Place(2**62, 2**62 + 1), Place(2**62, 2**62 + 2)


async def test_an_appointment_is_read_back_whole_and_found_from_its_channel_and_its_thread(db):
    players, host = (Player(1, "Ann", username="ann"), Player(2, "Bo")), Player(3, "Host")
    plan = Plan(2**62 + 3, TERMS, players, HERE, "ko", host, starts_at=2**41, venue_id=THREAD.channel_id)
    await db.write(plans.put, plan, 2**41)
    await db.write(plans.put, replace(plan, id=4, lapses_at=5, referee=None), 5)
    for place, user_id, found in ((HERE, 1, [plan]), (THREAD, None, [plan]), (THREAD, 3, []), (Place(9, 9), 1, [])):
        assert await db.read(plans.appointments_at, place, user_id) == found
    assert await db.read(plans.count_made_by, 3, as_referee=True) == 1
    await db.write(plans.remove, plan.id)
    assert await db.read(plans.count_made_by, 3, as_referee=True) == 0


async def test_a_full_server_can_replace_a_set_of_rules_but_add_none(db):
    assert [await db.write(house_rules.save, 7, key, TERMS, 2) for key in "abca"] == [True, True, False, True]
    assert await db.read(house_rules.of_server, 7) == {"a": TERMS, "b": TERMS}


async def test_an_appointment_in_the_channel_itself_is_found_behind_many_earlier_ones_in_threads(db):
    plan = Plan(99, TERMS, (Player(1, "Ann"), Player(2, "Bo")), HERE, "en", starts_at=2**41, venue_id=HERE.channel_id)
    for each in (plan, *(replace(plan, id=id_, starts_at=id_, venue_id=id_) for id_ in range(1, 26))):
        await db.write(plans.put, each, 2**41)
    assert plan in await db.read(plans.appointments_at, HERE, None)
