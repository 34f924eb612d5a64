import cProfile

import pytest

from tests.game.tournaments.large import WORK, large


@pytest.mark.parametrize("name", WORK)
def test_a_field_eight_times_as_large_takes_about_eight_times_as_many_calls(name):
    system, work = WORK[name]
    calls = []
    for count in (128, 1024):
        record = large(system, count)
        with cProfile.Profile() as profile:
            work(record)
        calls.append(sum(each.callcount for each in profile.getstats()))
    assert calls[1] < 12 * calls[0]
