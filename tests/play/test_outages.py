"""An outage of over ten seconds takes a solo run's time away, and nothing else."""

import asyncio

from tests.game.tables import THREE_HAPS
from tests.play.harness import PLAYERS, on_a_fake_clock
from triadbot.game.actions import Outcome, Result
from triadbot.game.formats.hunt import HUNT
from triadbot.store.records import Shards

INTERRUPTED = Result(Outcome.SOLVED, millis=None, ranked=False)


async def solve(play):
    for call in ("1-2-3", "1-5-9", "2-4-6", "gyul"):
        await play.call(0, call)
    return play.game.state.results()[0]


async def after_a_crash(play, played_for, down_for):
    await play.run()
    await asyncio.sleep(played_for)
    await play.crash(down_for)
    await play.recover()
    return await solve(play)


@on_a_fake_clock
async def test_a_long_outage_leaves_a_solved_run_with_no_time(play):
    for played_for, down_for in ((0.5, 12.1), (31, 12.1), (20, 90 * 60)):
        assert await after_a_crash(play, played_for, down_for) == INTERRUPTED


@on_a_fake_clock
async def test_a_restart_of_under_ten_seconds_changes_nothing_however_long_ago_the_last_call_was(play):
    for played_for in (0.5, 31, 20 * 60):
        result = await after_a_crash(play, played_for, 9.9)
        assert (result.ranked, result.millis // 1000) == (True, int(played_for + 9.9))


@on_a_fake_clock
async def test_a_call_that_comes_before_the_shard_is_ready_is_not_timed_either(play):
    await play.run()
    await asyncio.sleep(1)
    await play.crash(60)
    await play.games.recover(Shards())
    play.game = await play.games.fetch(play.game.id)
    assert await solve(play) == INTERRUPTED


@on_a_fake_clock
async def test_an_outage_lasts_until_the_gateway_has_connected(play):
    await play.run()
    await asyncio.sleep(1)
    await play.crash(1)
    play.display.sessions = 0
    await play.recover()
    await asyncio.sleep(15)
    play.display.sessions = 1
    assert await solve(play) == INTERRUPTED


@on_a_fake_clock
async def test_an_interruption_outlasts_a_second_restart(play):
    await play.run()
    for down_for in (60, 1):
        await asyncio.sleep(5)
        await play.crash(down_for)
        await play.recover()
    assert await solve(play) == INTERRUPTED


@on_a_fake_clock
async def test_a_lost_gateway_or_database_counts_as_an_outage(play):
    for part, name, while_down in ((play.display, "hears", False), (play.db, "down", True)):
        for seconds, is_ranked in ((8, True), (13, False)):
            await play.run()
            await asyncio.sleep(5)
            setattr(part, name, while_down)
            await asyncio.sleep(seconds)
            setattr(part, name, not while_down)
            await asyncio.sleep(5)
            assert (await solve(play)).ranked is is_ranked


@on_a_fake_clock
async def test_a_gateway_that_is_open_but_silent_counts_as_an_outage(play):
    for seconds, is_ranked in ((8, True), (13, False)):
        await play.run()
        await asyncio.sleep(5)
        play.display.is_silent = lambda _game: True
        await asyncio.sleep(seconds)
        del play.display.is_silent
        await asyncio.sleep(5)
        assert (await solve(play)).ranked is is_ranked


@on_a_fake_clock
async def test_a_host_that_slept_was_down(play):
    await play.run()
    await asyncio.sleep(1)
    asyncio.get_running_loop()._now += 60
    assert await solve(play) == INTERRUPTED


@on_a_fake_clock
async def test_a_hunt_whose_deadline_a_lost_session_has_moved_is_shown_again(play):
    await play.start(HUNT, PLAYERS[:0], (THREE_HAPS,))
    play.display.sessions += 1
    await asyncio.sleep(602)
    assert play.display.told == [["start"], []]
    assert not play.game.state.ending
