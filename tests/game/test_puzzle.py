from itertools import combinations

import pytest

from tests.game.tables import FIRST, NOON, THREE_HAPS, TWO_HAPS, Table, refused
from triadbot.game.actions import DAY, HOUR, Kind, Outcome, Refusal, Result
from triadbot.game.calls import read_entries
from triadbot.game.formats.puzzle import PUZZLE, PuzzleRules
from triadbot.game.formats.state import Hosting


def three_grids(**numbers):
    return Table(PUZZLE, PuzzleRules(**numbers), THREE_HAPS, TWO_HAPS, THREE_HAPS)


def scores_at_the_reveal(puzzle):
    return [result.score for result in puzzle.wait_out().results()]


def test_each_right_hap_scores_a_point_and_each_wrong_one_costs_a_point():
    puzzle = three_grids().first("answer 1-2-3 1-5-9", number=1).first("answer 1-4-9 7-8-9", number=2)
    puzzle.first("answer 2-4-6", number=3).other("answer 7-8-9", number=1)
    assert puzzle.wait_out().results() == (
        Result(Outcome.FINISHED, 3, ranked=True),
        Result(Outcome.FINISHED, -1, ranked=True),
    )


def test_a_hap_counts_only_for_the_grid_that_it_was_given_for():
    assert scores_at_the_reveal(three_grids().first("answer 1-4-9", number=1)) == [-1]


def test_a_trio_listed_twice_counts_once():
    assert scores_at_the_reveal(three_grids().first("answer 1-2-3 3-2-1 1-5-9 7-8-9 7-8-9 7-8-9", number=1)) == [1]


def test_listing_every_trio_loses():
    puzzle = three_grids().do(Kind.ANSWER, FIRST, trios=tuple(combinations(range(1, 10), 3)), number=1)
    assert scores_at_the_reveal(puzzle) == [3 - 81]


def test_a_new_answer_replaces_only_that_persons_answer_to_that_grid():
    puzzle = three_grids().first("answer 7-8-9", number=1).first("answer 1-4-9", number=2)
    puzzle.other("answer 7-8-9", number=1).first("answer 1-2-3", number=1)
    assert scores_at_the_reveal(puzzle) == [2, -1]


def test_an_empty_answer_takes_an_answer_back():
    assert scores_at_the_reveal(three_grids().first("answer 7-8-9", "answer", number=1)) == [0]


@pytest.mark.parametrize("answer", ["answer 1-2-3", "answer 7-8-9"])
def test_an_answer_is_private_and_gets_no_verdict_before_the_reveal(answer):
    puzzle = three_grids().first(answer, number=1)
    assert puzzle.step.quiet
    assert puzzle.verdict is None
    assert puzzle.results() == (Result(Outcome.PLAYING),)


def test_the_reveal_comes_a_day_after_the_post_however_late_the_last_answer():
    puzzle = three_grids().after(23 * HOUR).first("answer 1-2-3", number=1)
    assert puzzle.deadline == NOON + DAY
    assert puzzle.wait_out().revealed
    assert puzzle.wait is None


def test_no_answer_is_taken_after_the_reveal():
    puzzle = three_grids().wait_out()
    with refused(Refusal.OVER):
        puzzle.first("answer 1-2-3", number=1)
    assert puzzle.results() == ()


def test_a_scheduled_puzzle_is_revealed_with_the_next_post():
    puzzle = three_grids(scheduled=True)
    assert puzzle.deadline > NOON + DAY + HOUR  # the longest day, when the clocks go back
    assert puzzle.after(DAY).do(Kind.CLOSE).revealed


def test_a_puzzle_that_loses_its_schedule_is_revealed_a_day_after_its_post():
    assert three_grids(scheduled=True).after(HOUR).do(Kind.UNSCHEDULE).deadline == NOON + DAY


def test_an_abandoned_puzzle_is_never_scored():
    puzzle = three_grids().first("answer 1-2-3", number=1).do(Kind.ABANDON)
    assert not puzzle.revealed
    assert puzzle.results() == (Result(Outcome.ABANDONED),)


@pytest.mark.parametrize("call", ["hap 1-2-3", "gyul", "hint"])
def test_a_public_call_gets_no_verdict_either(call):
    with refused(Refusal.NOT_IN_THIS_FORMAT):
        three_grids().first(call, number=1)


def hosted(**numbers):
    return Table(PUZZLE, PuzzleRules().hosted(Hosting(), **numbers), THREE_HAPS, TWO_HAPS)


def ranks(puzzle, seats=(0, 1)):
    return [(each.rank, each.seat) for each in puzzle.wait_out().standings(seats)]


@pytest.mark.parametrize(("wrong", "score"), [(None, 0), (0, 1), (3, -2)])
def test_a_hosts_puzzle_has_their_penalty_and_counts_toward_no_ranking(wrong, score):
    puzzle = hosted(wrong=wrong).first("answer 1-2-3 7-8-9", number=1)
    assert puzzle.wait_out().results() == (Result(Outcome.FINISHED, score, ranked=False),)


def test_a_hosts_deadline_holds_even_if_the_reveal_is_late():
    puzzle = hosted(open_for=72 * HOUR).after(72 * HOUR).first("answer 1-2-3", number=1)
    assert puzzle.deadline == NOON + 3 * DAY
    with refused(Refusal.OVER):
        puzzle.after(1).other("answer 1-2-3", number=1)


@pytest.mark.parametrize(("table", "expected"), [(hosted, [(1, 1), (2, 0)]), (three_grids, [(1, 0), (1, 1)])])
def test_equal_scores_go_by_the_last_change_only_in_a_hosts_puzzle(table, expected):
    puzzle = table().first("answer 1-2-3 7-8-9", number=1).after(1).other("answer 1-2-3", number=1)
    assert ranks(puzzle.after(1).first("answer 1-2-3", number=1)) == expected


def test_a_better_score_beats_an_earlier_one_and_only_the_given_seats_are_ranked():
    def played():
        return hosted().first("answer 1-2-3", number=1).after(1).other("answer 1-2-3 1-5-9", number=1)

    assert ranks(played()) == [(1, 1), (2, 0)]
    assert ranks(played(), seats=[0]) == [(1, 0)]


@pytest.mark.parametrize(("text", "is_change"), [("951, 123", False), ("oops", False), ("123", True), ("", True)])
def test_sending_the_same_answer_again_is_no_change(text, is_change):
    puzzle = hosted().first("answer 1-2-3 1-5-9", number=1)
    assert len(puzzle.changes(FIRST, {1: read_entries(text, 9), 2: read_entries("", 9)}, NOON)) == is_change


def test_a_puzzle_that_is_voided_in_play_is_never_revealed():
    puzzle = hosted().first("answer 1-2-3", number=1).do(Kind.VOID)
    assert puzzle.results() == (Result(Outcome.VOID),)
    assert not puzzle.revealed
    with refused(Refusal.OVER):
        puzzle.do(Kind.VOID)


def test_a_puzzle_can_be_voided_for_a_day_after_its_reveal():
    puzzle = three_grids().first("answer 1-2-3", number=1).wait_out().after(DAY).do(Kind.VOID)
    assert puzzle.results() == (Result(Outcome.VOID),)
    with refused(Refusal.TOO_OLD):
        three_grids().wait_out().after(DAY + 1).do(Kind.VOID)
