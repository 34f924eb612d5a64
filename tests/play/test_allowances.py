"""The one limiter for people."""

from asyncio import sleep

import pytest

from tests.play.harness import now, on_a_fake_clock
from triadbot.game.actions import SECOND
from triadbot.play.limits import TOO_MANY_CALLS, Allowance, LimitError, export_allowance


@on_a_fake_clock
async def test_each_person_has_a_minute_that_opens_with_their_first_request(play):
    calls = Allowance(play.clock, 2)
    assert calls.allows(1)
    await sleep(30)
    assert [calls.allows(user_id) for user_id in (1, 1, 2, 2, 2)] == [True, False, True, True, False]
    await sleep(29.999)
    assert not calls.allows(1)
    await sleep(0.001)
    assert (calls.allows(1), calls.allows(2)) == (True, False)


@on_a_fake_clock
async def test_only_the_first_refusal_in_a_minute_is_new(play):
    calls, repeated = Allowance(play.clock, 1, TOO_MANY_CALLS), []
    for _ in range(2):
        calls.spend(1)
        for _ in range(2):
            with pytest.raises(LimitError, match="more than 1 calls") as refused:
                calls.spend(1)
            repeated.append(refused.value.repeated)
        await sleep(60)
    assert repeated == [False, True, False, True]


@on_a_fake_clock
async def test_the_export_that_passes_the_limit_is_whole_and_the_next_is_told_when_to_come_back(play):
    exports, again = export_allowance(play.clock), now() // SECOND + 600
    exports.spend(1, 1999)
    exports.spend(1, 50_000)
    await sleep(599)
    with pytest.raises(LimitError, match=f"<t:{again}:R>"):
        exports.spend(1, 1)
    await sleep(1)
    assert exports.allows(1)


@on_a_fake_clock
async def test_an_export_of_nothing_still_counts(play):
    exports = export_allowance(play.clock)
    assert [exports.allows(1, 0) for _ in range(101)] == [True] * 100 + [False]
