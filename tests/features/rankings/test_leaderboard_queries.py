from tests.game.tables import NOON, THREE_HAPS
from tests.store.saving import ANN, BO, CY, OTHER_SERVER, SERVER, act, beat, begin, forget, player, ranking, run
from triadbot.features.daily import attempts, standings
from triadbot.features.matches import ratings
from triadbot.features.rankings import leaderboards
from triadbot.game.actions import Action, Kind
from triadbot.game.cards import Deck
from triadbot.game.daily import Streak
from triadbot.game.formats.hunt import HUNT, HuntRules
from triadbot.game.formats.show import SHOW
from triadbot.game.formats.solo import PRACTICE
from triadbot.store import people, results


async def test_practice_ranks_each_persons_best_and_shares_a_tie(db):
    for user_id, millis in ((ANN, 900), (ANN, 500), (ANN, 700), (BO, 500), (CY, 600), (CY, None)):
        await run(db, user_id, millis)
    await run(db, CY, 100, guild_id=OTHER_SERVER)
    assert await ranking(db, leaderboards.times(SERVER, PRACTICE, Deck.CLASSIC)) == [
        (1, ANN, 500, 3),
        (1, BO, 500, 1),
        (3, CY, 600, 1),
    ]
    assert await db.read(results.personal_best, CY, PRACTICE, Deck.CLASSIC) == 100
    await db.write(people.set_excluded, SERVER, player(ANN), True)
    assert [row[1] for row in await ranking(db, leaderboards.times(SERVER, PRACTICE, Deck.CLASSIC))] == [BO, CY]


async def test_a_hunt_adds_up_points(db):
    hunt = await begin(db, HUNT, HuntRules(), grids=(THREE_HAPS,))
    await act(db, hunt, Action(Kind.HAP, NOON, 0, (THREE_HAPS.haps[0],)), joining=[player(ANN)])
    await act(db, hunt, Action(Kind.GYUL, NOON, 1), Action(Kind.CLOSE, NOON), joining=[player(BO)])
    assert await ranking(db, leaderboards.points(SERVER, HUNT)) == [(1, ANN, 1, 1), (2, BO, -1, 1)]


async def test_a_void_leaves_the_ratings_as_if_the_match_had_never_been_played(db):
    await beat(db, ANN, BO)
    voided = await beat(db, BO, CY)
    last = await beat(db, CY, ANN)
    await act(db, voided, Action(Kind.VOID, NOON))
    corrected = await ranking(db, leaderboards.rating(SERVER, SHOW)), await db.read(ratings.changes, last.id)

    for user_id in (ANN, BO, CY):
        await forget(db, user_id)
    await beat(db, ANN, BO)
    last = await beat(db, CY, ANN)
    assert (
        await ranking(db, leaderboards.rating(SERVER, SHOW)),
        await db.read(ratings.changes, last.id),
    ) == corrected


async def test_dailies_give_rankings_streaks_and_a_standing(db):
    for day in (1, 2):
        await db.write(attempts.keep_grid, day, THREE_HAPS)
    for user_id, day, millis in ((ANN, 1, 300), (ANN, 2, 100), (BO, 1, None), (BO, 2, 200), (CY, 2, None)):
        await run(db, user_id, millis, day=day)
    for days in (None, range(1, 3)):
        assert await ranking(db, leaderboards.daily(SERVER, days)) == [(1, ANN, 400, 2), (2, BO, 200, 1)]
    assert await ranking(db, leaderboards.streak(SERVER, 3)) == [(1, ANN, 2, 2), (2, BO, 1, 1)]
    assert await db.read(standings.standing, SERVER, 2, BO, 200) == standings.DailyStanding(Streak(2, 1, 1), 2, 1, 2, 2)
    assert [await db.read(standings.server_streak, SERVER, today) for today in (2, 3, 4)] == [2, 2, 0]
    assert [await db.write(attempts.share, OTHER_SERVER, 2, player(BO)) for _ in range(2)] == [True, False]
    assert await ranking(db, leaderboards.daily(OTHER_SERVER, None)) == [(1, BO, 200, 1)]
