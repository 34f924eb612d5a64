"""Show rules and the Finale. What they share with the Death Match is in test_formats.py."""

from dataclasses import replace
from random import Random

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import initialize, invariant, precondition, rule

from tests.game.tables import (
    FINALE_GRID,
    FIRST,
    NO_HAPS,
    OTHER,
    THREE_HAPS,
    MatchMachine,
    Table,
    ai_match,
    ai_match_rules,
    match_on,
    new_match,
    refused,
)
from triadbot.game.actions import MINUTE, SECOND, Ending, Kind, Outcome, Refusal, Result, Start, Verdict
from triadbot.game.cards import Deck
from triadbot.game.formats.match import Phase
from triadbot.game.formats.show import FINALE, SHOW
from triadbot.game.formats.terms import match_terms

both_formats = pytest.mark.parametrize("format_", [SHOW, FINALE])
every_length = pytest.mark.parametrize(
    ("format_", "quick", "rounds"), [(SHOW, False, 5), (SHOW, True, 3), (FINALE, False, 10)]
)


def show_match(grid=THREE_HAPS):
    return match_on(SHOW, grid)


def finale():
    return match_on(FINALE, FINALE_GRID)


def pass_turns(match, turns):
    for _ in range(turns):
        match.say(match.on_turn, "pass")
    return match


def play_rounds(match, *winners):
    """Plays a round with no Hap for each winner, who calls Gyul. For None, both players pass until it ends."""
    for winner in winners:
        if not match.in_round:
            match.deal(NO_HAPS)
        while match.in_round:
            match.say(match.on_turn, "gyul" if match.on_turn == winner else "pass")
    return match


def sit_out_a_round(match):
    match.deal(NO_HAPS)
    while match.in_round:
        match.wait_out()
    return match


class TestShowRules:
    def test_a_new_hap_scores_a_point_and_keeps_the_turn_with_a_fresh_clock(self):
        match = show_match().after(8 * SECOND).first("hap 1-5-9")
        assert match.scores == (1, 0)
        assert match.on_turn == FIRST
        assert match.deadline == match.now + 10 * SECOND

    def test_a_caller_who_keeps_the_turn_need_not_wait_for_its_announcement(self):
        match = show_match()
        floor = match.floor
        assert match.first("hap 1-5-9").floor == floor
        assert match.first("pass").floor != floor

    def test_a_wrong_hap_costs_a_point_and_the_turn_and_scores_may_go_below_zero(self):
        match = show_match().first("hap 1-2-4")
        assert (match.verdict, match.scores, match.on_turn) == (Verdict.WRONG, (-1, 0), OTHER)

    def test_a_repeated_hap_costs_a_point_and_the_turn(self):
        match = show_match().first("hap 1-5-9", "hap 9-5-1")
        assert (match.verdict, match.scores, match.on_turn) == (Verdict.REPEATED, (0, 0), OTHER)

    def test_a_hap_that_the_other_player_found_is_a_repeat_too(self):
        assert show_match().first("hap 1-5-9", "pass").other("hap 1-5-9").scores == (1, -1)

    def test_a_right_gyul_scores_three_and_ends_the_round(self):
        match = show_match().first("hap 1-2-3", "hap 1-5-9", "hap 2-4-6")
        assert match.in_round
        assert match.first("pass").other("gyul").scores == (3, 3)
        assert match.phase is Phase.BREAK

    def test_a_wrong_gyul_costs_a_point_and_the_turn(self):
        match = show_match().first("hap 1-2-3", "hap 1-5-9", "gyul")
        assert (match.verdict, match.scores, match.on_turn) == (Verdict.WRONG, (1, 0), OTHER)
        assert match.in_round

    def test_gyul_is_right_at_once_on_a_grid_with_no_hap(self):
        assert show_match(NO_HAPS).first("gyul").scores == (3, 0)

    def test_when_ten_seconds_run_out_the_turn_passes_at_no_cost(self):
        match = show_match()
        assert match.deadline == match.now + 10 * SECOND
        match.wait_out()
        assert (match.verdict, match.scores, match.on_turn) == (Verdict.PASSED, (0, 0), OTHER)

    @pytest.mark.parametrize(("level", "seconds"), [("easy", 20), ("normal", 10), ("hard", 10)])
    def test_a_call_has_twenty_seconds_against_the_easy_ai_only(self, level, seconds):
        assert ai_match(THREE_HAPS, level, starter=FIRST).wait.millis == seconds * SECOND

    def test_five_passes_in_a_row_end_the_round_whether_spoken_or_timed_out(self):
        match = show_match().first("hap 1-5-9", "pass").wait_out(2).other("pass")
        assert match.in_round
        assert match.first("pass").phase is Phase.BREAK
        assert match.scores == (1, 0)
        assert match.round.missed == ((1, 2, 3), (2, 4, 6))

    @pytest.mark.parametrize("call", ["hap 1-2-3", "hap 1-5-9", "hap 1-2-4", "gyul"])
    def test_any_call_right_or_wrong_resets_the_count_of_passes(self, call):
        match = pass_turns(show_match().first("hap 1-5-9"), 4).first(call)
        assert pass_turns(match, 4).in_round
        assert not pass_turns(match, 1).in_round

    def test_a_new_round_forgets_the_passes_and_the_haps_of_the_last(self):
        match = pass_turns(show_match().first("hap 1-5-9"), 5).deal(THREE_HAPS)
        assert pass_turns(match, 4).other("hap 1-5-9").scores == (1, 1)
        assert pass_turns(pass_turns(match, 5).deal(THREE_HAPS), 5).phase is Phase.BREAK


class TestFinale:
    @pytest.mark.parametrize(("call", "score"), [("hap 1-4-9", 1), ("hap 1-2-3", -1), ("gyul", -1), ("pass", 0)])
    def test_the_turn_passes_after_every_action_a_valid_hap_too(self, call, score):
        match = finale().first(call)
        assert (match.scores, match.on_turn) == ((score, 0), OTHER)

    def test_a_repeated_hap_costs_a_point(self):
        assert finale().first("hap 1-4-9").other("hap 9-4-1").scores == (1, -1)

    def test_a_right_gyul_scores_three_and_ends_the_round(self):
        match = finale().first("hap 1-4-9").other("hap 2-5-6").first("hap 3-7-8").other("gyul")
        assert (match.scores, match.phase) == ((2, 4), Phase.BREAK)

    def test_the_very_first_turn_of_each_round_lasts_fifteen_seconds_and_the_rest_ten(self):
        match = finale()
        clocks = [match.wait.millis] + [match.wait_out().wait.millis for _ in range(2)]
        assert clocks == [15 * SECOND, 10 * SECOND, 10 * SECOND]
        assert pass_turns(match, 6).deal(FINALE_GRID).wait.millis == 15 * SECOND

    def test_a_first_turn_that_starts_afresh_still_lasts_fifteen_seconds(self):
        assert finale().do(Kind.AFRESH).wait.millis == 15 * SECOND

    def test_the_easy_ai_brings_no_longer_clock(self):
        match = ai_match(FINALE_GRID, "easy", format_=FINALE).other("pass")
        assert match.wait.millis == 10 * SECOND

    def test_the_round_ends_when_each_player_has_gone_four_turns_without_calling(self):
        match = pass_turns(finale(), 3).wait_out(4)
        assert match.in_round
        assert match.other("pass").phase is Phase.BREAK

    def test_one_silent_player_does_not_end_the_round(self):
        match = finale()
        for _ in range(9):
            match.first("pass").other("gyul")
        assert match.in_round


@both_formats
@pytest.mark.parametrize("starter", [FIRST, OTHER])
def test_the_coin_picks_the_first_starter_who_then_alternates_whoever_ends_the_round(format_, starter):
    match = match_on(format_, NO_HAPS, starter=starter)
    starters = [match.on_turn] + [play_rounds(match, FIRST).deal(NO_HAPS).on_turn for _ in range(3)]
    assert starters == [starter, 1 - starter, starter, 1 - starter]


@both_formats
@pytest.mark.parametrize("call", ["hap 1-5-9", "hap 1-2-4", "gyul", "pass"])
def test_a_call_out_of_turn_is_refused(format_, call):
    with refused(Refusal.OUT_OF_TURN):
        match_on(format_, THREE_HAPS).other(call)


@pytest.mark.parametrize("call", ["list 1-2-3", "hint", "edit", "delete"])
def test_the_actions_of_other_formats_are_refused(call):
    with refused(Refusal.NOT_IN_THIS_FORMAT):
        show_match().first(call)


@both_formats
def test_a_turn_runs_from_its_announcement_and_its_time_out_is_declared_a_second_late(format_):
    wait = match_on(format_, THREE_HAPS).wait
    assert (wait.since, wait.on_a_person) == (Start.ANNOUNCEMENT, True)


@pytest.mark.parametrize(("format_", "deck"), [(SHOW, Deck.CLASSIC), (FINALE, Deck.FINALE)])
def test_grids_are_any_nine_cards_of_the_formats_deck(format_, deck):
    match, rng = new_match(format_).first("ready").other("ready"), Random(0)
    grids = (match.due(match.now, rng).grids[0] for _ in range(50_000))
    # One grid in about 2,200 has no Hap.
    hapless = next(grid for grid in grids if not grid.haps)
    assert (hapless.deck, len(hapless.cards)) == (deck, 9)


@every_length
@pytest.mark.parametrize("winner", [FIRST, OTHER])
def test_the_higher_total_wins_once_every_round_is_played(format_, quick, rounds, winner):
    match = play_rounds(match_on(format_, NO_HAPS, quick=quick), *[winner] * (rounds - 1))
    assert match.ending is None
    results = play_rounds(match, 1 - winner).results()
    assert results[winner] == Result(Outcome.WON, 3 * (rounds - 1), ranked=True)
    assert results[1 - winner] == Result(Outcome.LOST, 3, ranked=True)


def test_points_decide_a_match_and_not_rounds_won():
    match = match_on(SHOW, THREE_HAPS, quick=True).first("hap 1-2-3", "hap 1-5-9", "hap 2-4-6", "gyul")
    match.deal(NO_HAPS).other("hap 1-2-3")
    assert play_rounds(match, OTHER, OTHER).scores == (6, 5)
    assert match.winner == FIRST


@every_length
@pytest.mark.parametrize(("winner", "outcomes"), [(OTHER, (Outcome.LOST, Outcome.WON)), (None, (Outcome.DRAW,) * 2)])
def test_a_tie_brings_one_extra_round_and_a_tie_after_that_is_a_draw(format_, quick, rounds, winner, outcomes):
    match = play_rounds(match_on(format_, NO_HAPS, quick=quick), FIRST, OTHER, *[None] * (rounds - 2))
    assert match.ending is None
    assert play_rounds(match, winner).outcomes == outcomes
    assert all(result.ranked for result in match.results())


@both_formats
def test_a_match_waits_five_minutes_for_both_to_be_ready(format_):
    match = new_match(format_)
    deadline = match.now + 5 * MINUTE
    assert match.after(MINUTE).first("ready").deadline == deadline
    assert match.wait_out().results() == (Result(Outcome.ABANDONED, 0),) * 2


@both_formats
def test_a_match_is_abandoned_when_no_person_has_acted_for_two_whole_rounds(format_):
    match = sit_out_a_round(play_rounds(match_on(format_, NO_HAPS), FIRST))
    assert match.ending is None
    assert sit_out_a_round(match).ending is Ending.IDLE
    assert match.results() == (Result(Outcome.ABANDONED, 3), Result(Outcome.ABANDONED, 0))


def test_one_spoken_pass_between_two_idle_rounds_keeps_the_match_alive():
    match = show_match().wait_out(5).deal(NO_HAPS).other("pass").wait_out(4)
    assert sit_out_a_round(match).ending is None


def test_the_ais_calls_do_not_keep_a_match_alive():
    assert ai_match(NO_HAPS).other("gyul").deal(NO_HAPS).wait_out().other("gyul").ending is Ending.IDLE


def test_the_persons_pass_keeps_a_match_against_the_ai_alive():
    assert ai_match(NO_HAPS).other("gyul").deal(NO_HAPS).first("pass").other("gyul").ending is None


def test_a_match_against_the_ai_is_not_rated():
    assert ai_match(THREE_HAPS).first("resign").results() == (Result(Outcome.LOST, 0), Result(Outcome.WON, 0))


class TurnMachine(MatchMachine):
    @initialize(
        format_=st.sampled_from([SHOW, FINALE]),
        against_ai=st.booleans(),
        rounds=st.integers(1, 3),
        starter=MatchMachine.seats,
        ready=st.integers(0, 7),
    )
    def open_a_match(self, format_, against_ai, rounds, starter, ready):
        numbers = ai_match_rules(format_, "easy", Random(0)) if against_ai else match_terms(format_).rules
        # Short matches reach their last rounds and tie-breaks within a run.
        self.sit_down(Table(format_, replace(numbers, rounds=rounds), starter=starter), ready=ready)

    @precondition(lambda self: self.table.in_round)
    @rule(pick=st.integers(0, 11))
    def call_a_real_hap_perhaps_again(self, pick):
        if haps := self.table.round.grid.haps:
            self.attempt(Kind.HAP, self.table.on_turn, trios=(haps[pick % len(haps)],))

    @precondition(lambda self: self.table.in_round)
    @rule()
    def clear_the_grid(self):
        for hap in self.table.round.missed:
            self.attempt(Kind.HAP, self.table.on_turn, trios=(hap,))
        self.attempt(Kind.GYUL, self.table.on_turn)

    @rule(kind=st.sampled_from([Kind.HAP, Kind.GYUL, Kind.PASS]), seat=MatchMachine.seats)
    def call_blindly(self, kind, seat):
        on_turn = self.table.on_turn
        if self.attempt(kind, seat, trios=((1, 2, 3),) if kind is Kind.HAP else ()):
            assert seat == on_turn

    def gain(self, entry):
        right = 3 if entry.action.kind is Kind.GYUL else 1
        return entry.action.seat, {Verdict.RIGHT: right, Verdict.WRONG: -1, Verdict.REPEATED: -1}.get(entry.verdict, 0)

    @invariant()
    def only_a_tie_brings_an_extra_round_and_only_one(self):
        match = self.table
        usual, extra = match.rounds[: match.rules.rounds], match.rounds[match.rules.rounds :]
        assert len(extra) <= 1
        if extra:
            assert sum(each.points[FIRST] - each.points[OTHER] for each in usual) == 0

    @invariant()
    def a_match_that_was_played_out_goes_to_the_higher_total(self):
        if self.table.ending is Ending.PLAYED_OUT:
            first, other = self.table.scores
            assert self.table.winner == (None if first == other else FIRST if first > other else OTHER)
            assert len(self.table.rounds) >= self.table.rules.rounds + (first == other)


TestAnyTurnMatch = TurnMachine.TestCase
