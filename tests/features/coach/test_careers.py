from tests.game.tables import NOON
from tests.store.saving import ANN, BO, OTHER_SERVER, SERVER, beat, run
from triadbot.features.coach import careers
from triadbot.game.cards import Deck
from triadbot.game.daily import Streak
from triadbot.game.formats.solo import PRACTICE


async def test_other_people_see_only_the_part_of_a_career_that_is_in_their_server(db):
    await run(db, ANN, 300)
    await run(db, ANN, 100, guild_id=OTHER_SERVER)
    await run(db, ANN, 200, day=1, guild_id=OTHER_SERVER)
    await beat(db, ANN, BO)
    own, seen = [await db.read(careers.career, ANN, SERVER, 1, everywhere=each) for each in (True, False)]
    assert [(each.format.key, each.played, each.best_millis) for each in own.totals] == [
        ("practice", 2, 100),
        ("daily", 1, 200),
        ("show", 1, None),
    ]
    assert [(each.format.key, each.best_millis) for each in seen.totals] == [("practice", 300), ("show", None)]
    assert (own.streak, seen.streak) == (Streak(1, 1, 1), None)
    assert seen.times == {(PRACTICE, Deck.CLASSIC): [(NOON + 300, 300)]}
    assert len(await db.read(careers.recent_games, ANN, SERVER, 10)) == 2
