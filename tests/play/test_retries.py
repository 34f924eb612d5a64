"""The one retry loop, and the engine's uses of it."""

from asyncio import create_task, sleep

from tests.play.harness import now, on_a_fake_clock
from triadbot.game.actions import SECOND, Ending, Kind
from triadbot.play.display import GoneError
from triadbot.retries import Tries
from triadbot.store.engines import StoreError


async def seconds_of(tries):
    began = now()
    return [(tried, (now() - began) / SECOND) async for tried in tries]


@on_a_fake_clock
async def test_the_first_try_is_at_once_and_each_pause_doubles_up_to_the_longest(play):
    assert await seconds_of(Tries(longest_pause=5, most=6)) == list(enumerate([0, 1, 3, 7, 12, 17]))


@on_a_fake_clock
async def test_there_is_no_pause_after_the_last_try(play):
    began = now()
    assert await seconds_of(Tries(first_pause=3, most=2)) == [(0, 0), (1, 3)]
    assert now() - began == 3 * SECOND


@on_a_fake_clock
async def test_the_pause_stays_at_the_longest_after_thousands_of_tries(play):
    *_, (_, before), (_, last) = await seconds_of(Tries(first_pause=0.5, most=2000))
    assert last - before == 60


@on_a_fake_clock
async def test_a_listener_is_called_until_it_succeeds_and_holds_up_no_other(play):
    flaky, gone, failures = [], [], [StoreError("down")] * 3

    async def fails_at_first(game):
        flaky.append(now())
        if failures:
            raise failures.pop()

    async def has_no_channel(game):
        gone.append(now())
        raise GoneError("deleted")

    play.games.endings.listen(fails_at_first)
    play.games.endings.listen(has_no_channel)
    await play.run()
    await play.games.order(play.game, Kind.ABANDON)
    ended = now()
    await sleep(600)
    assert [(at - ended) / SECOND for at in flaky] == [0, 1, 3, 7]
    assert gone == [ended]


@on_a_fake_clock
async def test_a_game_is_abandoned_once_the_database_is_back(play):
    await play.run()
    play.db.down = True
    abandoning = create_task(play.games.abandon(play.game))
    await sleep(100)
    assert not play.game.state.ending
    play.db.down = False
    await sleep(30)
    assert (abandoning.done(), play.game.state.ending) == (True, Ending.ABANDONED)
