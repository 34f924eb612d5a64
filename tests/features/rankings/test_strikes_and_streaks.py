"""Tests strikes and the streak board on the database alone."""

import json

from tests.game.tables import NOON, THREE_HAPS
from tests.store.saving import ANN, BO, CY, OTHER_SERVER, SERVER, act, begin, forget, player, ranking, run
from triadbot.app import STORAGE_HOOKS
from triadbot.features.daily import attempts, standings
from triadbot.features.privacy.export import as_json
from triadbot.features.rankings import checks, leaderboards
from triadbot.features.rankings.checks import Act, Check
from triadbot.game.actions import Action, Kind
from triadbot.game.cards import Deck
from triadbot.game.formats.solo import DAILY, PRACTICE
from triadbot.store import people


async def strike(db, record, check=Act.STRUCK):
    found = await db.read(checks.ranked_run, SERVER, record.id)
    return await db.write(checks.strike, SERVER, found, Check(check, CY, NOON, record.id))


async def test_a_frozen_streak_stays_in_the_ranking(db):
    for day in range(1, 8):
        await run(db, ANN, 5, day=day)
    assert [await ranking(db, leaderboards.streak(SERVER, today)) for today in (9, 10)] == [[(1, ANN, 7, 7)], []]


async def test_a_struck_daily_leaves_one_servers_totals_and_sharing_again_does_not_bring_it_back(db):
    await run(db, BO, 300, day=1)
    fast = await run(db, ANN, 100, day=1)
    await db.write(attempts.share, OTHER_SERVER, 1, player(ANN))
    assert [await strike(db, fast), await strike(db, fast)] == [True, False]
    await db.write(attempts.share, SERVER, 1, player(ANN))
    for days in (None, range(1, 2)):
        assert await ranking(db, leaderboards.daily(SERVER, days)) == [(1, BO, 300, 1)]
    assert [each.user_id for each in await db.read(standings.best, SERVER, range(1, 2))] == [BO]
    assert await db.read(standings.turnout, SERVER, 1) == (1, 1)
    assert await ranking(db, leaderboards.daily(OTHER_SERVER, None)) == [(1, ANN, 100, 1)]
    (listed,) = await db.read(checks.last_runs, SERVER, ANN)
    assert (listed.struck, listed.field, listed.field_median) == (True, 1, 300)
    assert await strike(db, fast, Act.RESTORED)
    assert await ranking(db, leaderboards.daily(SERVER, None)) == [(1, ANN, 100, 1), (2, BO, 300, 1)]


async def test_a_struck_run_is_not_among_those_that_a_result_is_ahead_of_in_that_server(db):
    fast, slow = await run(db, ANN, 100, day=1), await run(db, CY, 300, day=1)
    await run(db, BO, 200, day=1)

    async def ahead_of(guild_id):
        standing = await db.read(standings.standing, guild_id, 1, BO, 200)
        return standing.beaten, standing.others

    seen = [await ahead_of(SERVER)]
    for record, check in ((fast, Act.STRUCK), (slow, Act.STRUCK), (fast, Act.RESTORED)):
        await strike(db, record, check)
        seen.append(await ahead_of(SERVER))
    assert seen == [(1, 2), (1, 1), (0, 0), (0, 1)]
    assert await ahead_of(OTHER_SERVER) == (1, 2)


async def test_an_interrupted_daily_puts_its_solver_on_the_streak_board_of_each_server_where_it_counts(db):
    await run(db, BO, 100, day=1, guild_id=OTHER_SERVER)
    await run(db, BO, None, day=2)
    record = await begin(db, DAILY, DAILY.usual, ANN, day=2, grids=(THREE_HAPS,))
    haps = [Action(Kind.HAP, NOON, 0, (hap,)) for hap in THREE_HAPS.haps]
    await act(db, record, Action(Kind.AFRESH, NOON), *haps, Action(Kind.GYUL, NOON + 5, 0))
    await db.write(people.remember_name, OTHER_SERVER, player(ANN))
    assert await ranking(db, leaderboards.daily(SERVER, None)) == []
    assert await ranking(db, leaderboards.streak(SERVER, 2)) == [(1, ANN, 1, 1)]
    assert await ranking(db, leaderboards.streak(OTHER_SERVER, 2)) == [(1, BO, 1, 1)]
    await db.write(attempts.share, OTHER_SERVER, 2, player(ANN))
    assert await ranking(db, leaderboards.streak(OTHER_SERVER, 2)) == [(1, ANN, 1, 1), (1, BO, 1, 1)]


async def test_the_next_best_practice_run_stands_in_for_a_struck_one(db):
    best, second = await run(db, ANN, 100), await run(db, ANN, 200)
    elsewhere = await run(db, ANN, 50, guild_id=OTHER_SERVER)
    assert await db.read(checks.ranked_run, SERVER, elsewhere.id) is None
    seen = []
    for record, check in ((best, Act.STRUCK), (second, Act.STRUCK), (best, Act.RESTORED)):
        await strike(db, record, check)
        seen.append(await ranking(db, leaderboards.times(SERVER, PRACTICE, Deck.CLASSIC)))
    assert seen == [[(1, ANN, 200, 1)], [], [(1, ANN, 100, 1)]]


async def test_a_check_is_in_both_exports_names_neither_to_the_other_and_goes_with_them(db):
    await strike(db, await run(db, ANN, 100))
    anns, cys = [json.loads(await as_json(db, each, [], STORAGE_HOOKS)) for each in (ANN, CY)]
    assert (len(anns["checks_received"]), len(cys["checks_made"])) == (1, 1)
    assert str(CY) not in str(anns)
    assert str(ANN) not in str(cys)
    await forget(db, CY)
    assert [each.admin_id for each in await db.read(checks.last_checks, SERVER, ANN)] == [None]
    await forget(db, ANN)
    assert await db.read(checks.last_checks, SERVER, ANN) == []
