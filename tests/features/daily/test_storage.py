import shutil

import pytest

from tests.game.tables import NOON, THREE_HAPS, TWO_HAPS
from tests.store.saving import ANN, BO, CY, OTHER_SERVER, SERVER, player, ranking, run
from tests.store.test_versions import VERSIONS
from triadbot.features.daily import attempts, scoreboard_queries, standings
from triadbot.features.rankings import leaderboards
from triadbot.features.schedules import queries
from triadbot.game.daily import Streak
from triadbot.store import agenda, games, people
from triadbot.store.database import Database
from triadbot.store.engines import ConflictError
from triadbot.store.records import Player, Shards


async def test_a_daily_that_is_solved_out_of_order_closes_the_gap(db):
    for day in (1, 3):
        await run(db, ANN, 5, day=day)
    assert (await db.read(attempts.streak_of, ANN, 3)).length == 1
    await run(db, ANN, 5, day=2)
    assert await db.read(attempts.streak_of, ANN, 3) == Streak(3, 3, 3)


async def test_a_scoreboard_counts_failures_and_leaves_out_the_excluded(db):
    for user_id, millis in ((ANN, 100), (BO, 200), (CY, None)):
        await run(db, user_id, millis, day=5)
    await db.write(people.set_excluded, SERVER, player(ANN), True)
    for channel_id in (None, 7, 8):
        await db.write(scoreboard_queries.note_result, SERVER, 5, channel_id)
    board = await db.read(scoreboard_queries.load, SERVER, 5)
    scores = await db.read(scoreboard_queries.scores, board)
    assert (board.channel_id, [each.user_id for each in scores.top], scores.played, scores.solved) == (7, [BO], 2, 1)
    assert await db.read(standings.standing, SERVER, 5, BO, 200) == standings.DailyStanding(Streak(5, 1, 1), 1, 1, 1, 1)


@pytest.mark.parametrize("not_before", [0, NOON])
async def test_a_result_during_a_scoreboards_change_stays_on_the_agenda(db, not_before):
    await db.write(
        scoreboard_queries.save_shown,
        scoreboard_queries.Scoreboard(SERVER, 5, not_before=not_before),
        NOON,
        new_podium=False,
    )
    await db.write(scoreboard_queries.note_result, SERVER, 5, 7)
    (item,), _ = await db.read(agenda.due, NOON, [scoreboard_queries.SCOREBOARD], Shards(), 9)

    await db.write(scoreboard_queries.note_result, SERVER, 5, 7)
    await db.write(agenda.move_on, item, None)
    left, _ = await db.read(agenda.due, NOON + 9, [scoreboard_queries.SCOREBOARD], Shards(), 9)
    assert [each.key for each in left] == [item.key]


async def test_a_setting_that_changes_while_the_champions_role_moves_has_it_move_again(db):
    await db.write(scoreboard_queries.outdate_recent, SERVER, 5)
    for changes in (1, 2):
        (item,), _ = await db.read(agenda.due, NOON, [scoreboard_queries.CHAMPION], Shards(), 9)
        for _ in range(changes):
            await db.write(scoreboard_queries.outdate_recent, SERVER, 5)
        await db.write(agenda.move_on, item, None)
        left, _ = await db.read(agenda.due, NOON, [scoreboard_queries.CHAMPION], Shards(), 9)
        assert [each.key for each in left] == [item.key]


async def test_the_first_releases_streaks_results_and_schedules_are_kept(tmp_path):
    db = Database(shutil.copy(VERSIONS / "af2febb" / "games.db", tmp_path))
    await db.open()
    server, ann, bo = (1456074443980800000 + each for each in (25, 29, 30))
    assert await ranking(db, leaderboards.streak(server, 2)) == [(1, ann, 2, 2), (2, bo, 1, 1)]
    assert await ranking(db, leaderboards.daily(server, None)) == [(1, ann, 20_000, 2), (2, bo, 25_000, 1)]
    items, _ = await db.read(agenda.due, 2**62, [queries.POST], Shards(), 9)
    hunt, daily = [await db.read(queries.of_item, item) for item in items]
    assert [item.due_at for item in items] == [hunt.due_at, daily.due_at] == [1767394800000, 1767481200000]
    await db.write(attempts.begin, 99, day=3, player=Player(ann), guild_id=0)
    await db.write(attempts.finish, 3, ann, 5)
    assert await db.read(attempts.streak_of, ann, 3) == Streak(3, 3, 3)
    await db.close()


async def test_a_day_has_one_grid_and_a_person_one_attempt(db):
    assert [await db.write(attempts.keep_grid, 5, grid) for grid in (THREE_HAPS, TWO_HAPS)] == [THREE_HAPS] * 2
    await run(db, ANN, None, day=5)
    with pytest.raises(ConflictError):
        await run(db, ANN, 10, day=5, guild_id=OTHER_SERVER)
    assert len(await db.read(games.ids_of, ANN)) == 1
    assert [await db.read(attempts.last_over, today) for today in (5, 6)] == [None, 5]
