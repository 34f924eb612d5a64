import tracemalloc
from functools import reduce

import pytest

from benchmarks.replays import crowded
from triadbot.game.formats.hunt import HUNT
from triadbot.game.formats.puzzle import PUZZLE


@pytest.mark.parametrize("format_", [PUZZLE, HUNT])
def test_a_replay_gives_the_state_that_playing_gave(format_):
    record = crowded(format_, 20)
    start, *rest = (entry.action for entry in record.log)
    played = reduce(lambda state, action: state.apply(action).state, rest, format_.begin(record.rules, start))
    assert record.replay() == played
    assert len(played.results()) == 20


def bytes_allocated_per_line(record):
    """Adds up the most that is allocated while each line of the log is applied, so that copying shows."""
    start, *rest = (entry.action for entry in record.log)
    total = 0

    def measured():
        nonlocal total
        for action in rest:
            tracemalloc.reset_peak()
            before, _ = tracemalloc.get_traced_memory()
            yield action
            total += tracemalloc.get_traced_memory()[1] - before

    tracemalloc.start()
    try:
        record.format.begin(record.rules, start).after(measured())
    finally:
        tracemalloc.stop()
    return total / len(rest)


@pytest.mark.parametrize("format_", [PUZZLE, HUNT])
def test_a_line_costs_no_more_in_a_game_of_ten_times_the_players(format_):
    small, large = (bytes_allocated_per_line(crowded(format_, size)) for size in (100, 1000))
    assert large < 1.5 * small
