from dataclasses import replace
from random import Random

import pytest

from tests.game.tables import NOON, THREE_HAPS, TWO_HAPS
from triadbot.game.actions import MINUTE, SECOND, Action, Kind, Outcome, Refusal, RefusedError, Result
from triadbot.game.ai import Level, time_to_clear
from triadbot.game.formats.races import RACE_RUN, RUSH, Progress, ranks


def begin(format_, **rules):
    return format_.begin(replace(format_.usual, **rules), Action(Kind.START, NOON, grids=(TWO_HAPS, THREE_HAPS)))


def do(state, kind, seconds, *trios):
    return state.apply(Action(kind, NOON + round(seconds * SECOND), 0, trios)).state


def clear(state, shown, gyul):
    state = do(state, Kind.SHOWN, shown)
    for hap in state.leg.grid.haps:
        state = do(state, Kind.HAP, gyul, hap)
    return do(state, Kind.GYUL, gyul)


def test_a_race_counts_only_the_time_in_which_a_grid_is_on_show():
    run = clear(clear(begin(RACE_RUN), shown=2, gyul=12), shown=15, gyul=35.001)
    assert run.progress == Progress((10_000, 20_001), haps=5, mistakes=0, millis=30_001)
    assert run.results() == (Result(Outcome.SOLVED, millis=30_001),)


def test_a_repeated_hap_and_an_early_gyul_add_time_but_take_none_of_the_limit():
    run = do(begin(RACE_RUN, limit=10 * MINUTE), Kind.SHOWN, 0)
    run = do(do(do(run, Kind.HAP, 1, (1, 4, 9)), Kind.HAP, 2, (1, 4, 9)), Kind.GYUL, 3)
    assert (run.penalties, run.left, run.ending) == (40 * SECOND, 10 * MINUTE, None)


def test_the_clock_of_a_rush_stands_still_while_the_next_grid_is_on_its_way():
    rush = clear(begin(RUSH), shown=0, gyul=30)
    rush = rush.apply(rush.due(NOON, Random(1))).state
    rush = do(do(rush, Kind.SHOWN, 50), Kind.HAP, 200, (1, 2, 3))
    assert rush.scoring() == ((30_000, 1), (30_000, 2), (30_000, 5), (180_000, 6))
    with pytest.raises(RefusedError) as refused:
        do(rush, Kind.HAP, 200.001, (1, 5, 9))
    assert refused.value.refusal is Refusal.LATE


def test_a_mistake_in_the_last_ten_seconds_ends_a_rush():
    rush = do(do(do(begin(RUSH), Kind.SHOWN, 0), Kind.HAP, 1, (1, 4, 9)), Kind.GYUL, 171)
    assert rush.results() == (Result(Outcome.FINISHED, 1, ranked=True),)


def test_unfinished_runs_rank_by_grids_then_haps_then_mistakes_and_equal_runs_share_a_rank():
    runs = {
        "fewer grids": Progress((), haps=6),
        "more mistakes": Progress((1,), haps=3, mistakes=1),
        "fewer haps": Progress((1,), haps=2),
        "best unfinished": Progress((9,), haps=3),
        "slow": Progress((5, 5), millis=10),
        "quick": Progress((1, 2), millis=3),
        "as quick": Progress((2, 1), mistakes=1, millis=3),
    }
    assert list(ranks(runs).items()) == [
        *[("quick", 1), ("as quick", 1), ("slow", 3), ("best unfinished", 4)],
        *[("more mistakes", 5), ("fewer haps", 6), ("fewer grids", 7)],
    ]


def test_a_harder_ai_clears_grids_sooner():
    def total(level):
        return sum(time_to_clear(THREE_HAPS, level, Random(seed), wrong=10_000, early=30_000) for seed in range(30))

    assert total(Level.HARD) < total(Level.NORMAL) < total(Level.EASY)
