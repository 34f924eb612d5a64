import asyncio
import selectors
from bisect import bisect_left
from random import Random

import pytest

from triadbot.chat.limiter import Limiter
from triadbot.errors import PlayerError
from triadbot.play.tasks import Urgency, with_urgency


class SkippingSelector(selectors.DefaultSelector):
    now = 0.0

    def select(self, timeout=None):
        assert timeout is not None, "nothing is left to wake the loop"
        self.now += timeout
        return []


def without_waiting(work):
    """Runs a coroutine on a loop whose clock jumps to the next timer."""
    selector = SkippingSelector()
    loop = asyncio.SelectorEventLoop(selector)
    loop.time = lambda: selector.now
    with asyncio.Runner(loop_factory=lambda: loop) as runner:
        return runner.run(work)


async def request(limiter, level=Urgency.REPLY, *, after=0, there=0.01, back=0.01, refused=False):
    """Makes one request through the limiter, and returns the time at which Discord received it."""
    await asyncio.sleep(after)
    with with_urgency(level):
        slot = await limiter.take()
    await asyncio.sleep(there)
    arrived = asyncio.get_running_loop().time()
    await asyncio.sleep(back)
    (limiter.refused if refused else limiter.responded)(slot)
    return arrived


def all_at_once(requests):
    async def gathered():
        return await asyncio.gather(*requests)

    return without_waiting(gathered())


def busiest(times, seconds=1.0):
    times = sorted(times)
    return max(bisect_left(times, at + seconds - 1e-6) - index for index, at in enumerate(times))


@pytest.mark.parametrize(("share", "most"), [(1, 50), (0.25, 12), (0.01, 1)])
def test_no_second_holds_too_many_however_the_network_bunches_them(share, most):
    limiter, rng = Limiter(50, share), Random(1)
    delays = [0.01, *(rng.choice([0.01, 0.02, 0.9]) for _ in range(400))]
    arrivals = all_at_once(request(limiter, rng.choice(list(Urgency)), there=delay) for delay in delays)
    assert busiest(arrivals) <= most
    assert max(arrivals) >= len(arrivals) / (50 * share) - 2


def test_no_second_holds_too_many_when_the_quick_way_there_follows_the_quick_way_back():
    limiter, journeys = Limiter(50), [(0.015, 0.01)] * 50 + [(0.01, 0.015)] * 50
    assert busiest(all_at_once(request(limiter, there=there, back=back) for there, back in journeys)) == 50


@pytest.mark.parametrize(("level", "least"), [(Urgency.TURN, 49), (Urgency.AGENDA, 45)])
def test_a_far_discord_still_gets_nearly_all_that_it_allows(level, least):
    limiter = Limiter(50)
    arrivals = all_at_once(request(limiter, level, there=0.1, back=0.1) for _ in range(1000))
    assert len(arrivals) / max(arrivals) >= least


def test_a_turn_does_not_wait_behind_the_agenda():
    limiter, moments = Limiter(50), [0.5 + number / 20 for number in range(100)]
    turns = [request(limiter, Urgency.TURN, after=at) for at in moments]
    arrivals = all_at_once([*turns, *(request(limiter, Urgency.AGENDA) for _ in range(500))])
    waits = sorted(arrived - at for arrived, at in zip(arrivals, moments, strict=False))
    assert waits[50] < 0.02
    assert waits[-1] < 0.5


def test_turns_go_first_but_do_not_stop_all_else():
    limiter = Limiter(50)
    levels = [Urgency.TURN] * 50 + [Urgency.AGENDA] * 200 + [Urgency.REPLY] * 200 + [Urgency.TURN] * 1000
    arrivals = all_at_once(request(limiter, level) for level in levels)
    early = [level for level, at in zip(levels, arrivals, strict=True) if 0.5 < at < 10.5]
    assert early.count(Urgency.TURN) >= 420
    assert early.count(Urgency.REPLY) > early.count(Urgency.AGENDA) > 0


def test_refusals_stay_under_the_rate_of_a_ban():
    limiter = Limiter(50)
    arrivals = all_at_once(request(limiter, refused=True) for _ in range(1500))
    assert busiest(arrivals, 60) < 1000
    assert limiter.refusals == 1500


def test_new_matches_are_refused_only_while_turns_wait_over_ten_seconds():
    async def overload():
        limiter = Limiter(50)
        waiting = [asyncio.create_task(request(limiter, Urgency.AGENDA)) for _ in range(600)]
        await asyncio.sleep(0.1)
        limiter.check_not_busy()
        waiting += [asyncio.create_task(request(limiter, Urgency.TURN)) for _ in range(600)]
        await asyncio.sleep(0.1)
        assert 11 < limiter.wait < 13
        with pytest.raises(PlayerError, match="try again in a few minutes"):
            limiter.check_not_busy()
        await asyncio.gather(*waiting)
        assert limiter.wait == 0

    without_waiting(overload())


def test_a_waiter_that_is_cancelled_leaves_the_queue():
    async def cancel_one():
        limiter = Limiter(1)
        _, second, third = (asyncio.create_task(request(limiter)) for _ in range(3))
        await asyncio.sleep(0.5)
        second.cancel()
        return await third

    assert without_waiting(cancel_one()) < 1.1
