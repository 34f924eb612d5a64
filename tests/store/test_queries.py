import pytest

from tests.game.tables import NOON, THREE_HAPS, TWO_HAPS
from tests.store.saving import ANN, BO, CY, NAMES, OTHER_SERVER, SERVER, act, all_rows, beat, begin, forget, player, run
from triadbot.app import STORAGE_HOOKS
from triadbot.features.coach import careers
from triadbot.features.daily import attempts, standings
from triadbot.features.matches import ratings
from triadbot.features.privacy import deletion, export
from triadbot.features.rankings import leaderboards
from triadbot.features.rooms import queries as rooms_queries
from triadbot.features.schedules import queries
from triadbot.features.servers import memberships
from triadbot.game.actions import DAY, Action, Kind
from triadbot.game.cards import Deck
from triadbot.game.daily import Streak, closes
from triadbot.game.formats.deathmatch import DEATHMATCH
from triadbot.game.formats.hunt import HUNT, HuntRules
from triadbot.game.formats.show import SHOW
from triadbot.game.formats.solo import DAILY, PRACTICE
from triadbot.game.formats.terms import match_terms
from triadbot.store import agenda, games, people, results
from triadbot.store.errors import ConflictError
from triadbot.store.records import Shards


async def ranking(db, board):
    return [
        (each.rank, each.user_id, each.value, each.detail) for each in (await db.read(leaderboards.page, board)).places
    ]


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


async def test_a_day_has_one_grid_and_a_person_one_attempt(db):
    assert [await db.write(attempts.keep_grid, 5, grid) for grid in (THREE_HAPS, TWO_HAPS)] == [THREE_HAPS] * 2
    await run(db, ANN, None, day=5)
    with pytest.raises(ConflictError):
        await run(db, ANN, 10, day=5, guild_id=OTHER_SERVER)
    assert len(await db.read(games.ids_of, ANN)) == 1
    assert [await db.read(attempts.last_over, today) for today in (5, 6)] == [None, 5]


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


async def test_forgetting_a_person_leaves_only_the_mark_of_todays_daily(db):
    await db.write(people.set_colourblind, ANN, True)
    await run(db, ANN, 5, day=1)
    await run(db, ANN, 5, day=2)
    match = await beat(db, BO, ANN)
    await forget(db, ANN, 2)
    left = {name: rows for name, rows in (await db.read(export.rows_about, ANN)).items() if rows}
    assert left == {"daily_runs": [{"user_id": ANN, "day": 2, "game_id": None, "over": True, "millis": None}]}
    assert (await db.read(games.load, match.id)).log == match.log
    await db.write(deletion.drop_expired, closes(2), STORAGE_HOOKS)
    assert str(ANN) not in str(await db.read(all_rows))


async def test_a_server_that_was_left_is_dropped_after_thirty_days(db):
    await beat(db, ANN, BO)
    daily = await run(db, ANN, 5, day=1)
    await db.write(memberships.take_roll, {SERVER, OTHER_SERVER}, lambda _: True, NOON)
    assert await db.write(memberships.take_roll, {OTHER_SERVER}, lambda _: True, NOON) == [SERVER]
    assert not await db.write(deletion.drop_expired, NOON + 30 * DAY - 1, STORAGE_HOOKS)
    while await db.write(deletion.drop_expired, NOON + 30 * DAY, STORAGE_HOOKS):
        pass
    assert await db.read(games.ids_of, ANN) == [daily.id]
    assert [row.guild_id for row in (await db.read(all_rows))["servers"]] == [OTHER_SERVER]


async def test_a_room_keeps_its_first_state_until_the_last_match_ends(db):
    first, second = [await begin(db, DEATHMATCH, match_terms(DEATHMATCH).rules, ANN, BO) for _ in range(2)]
    original = rooms_queries.Lock(SERVER, 8, ANN, 1 << 62, 0, 1024)
    await db.write(rooms_queries.hold, first.id, [original])
    await db.write(rooms_queries.hold, second.id, [rooms_queries.Lock(SERVER, 8, ANN, 0, 1024, 1024)])
    await act(db, first, Action(Kind.RESIGN, NOON, 0))
    assert await db.read(rooms_queries.unheld) == []
    await act(db, second, Action(Kind.RESIGN, NOON, 0))
    assert await db.read(rooms_queries.unheld, SERVER) == [original]


async def test_a_days_post_is_claimed_once(db):
    schedule, day = queries.Schedule(SERVER, DAILY, 7, 540, "UTC", None, NOON), "67"
    await db.write(queries.save, schedule)
    early, (item,) = [(await db.read(agenda.due, at, [queries.POST], Shards(), 9))[0] for at in (NOON - 1, NOON)]
    assert (early, await db.read(queries.of_item, item)) == ([], schedule)
    claim, new = await db.write(queries.claim, schedule, day, NOON)
    assert (new, await db.write(queries.claim, schedule, day, NOON + 5)) == (True, (claim, False))
    await db.write(queries.amend, claim, sent=True)
    assert [each.sent for each in await db.read(queries.claims, schedule)] == [True]
