"""The Death Match. What it shares with the other matches is in test_formats.py."""

from dataclasses import replace
from random import Random

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import initialize, invariant, precondition, rule

from tests.game.tables import DEATH_GRID, FIRST, NOON, OTHER, MatchMachine, Table, match_on, new_match, refused
from triadbot.game.actions import HOUR, MINUTE, SECOND, Ending, Kind, Outcome, Refusal, Result, Verdict
from triadbot.game.cards import Deck
from triadbot.game.formats.deathmatch import DEATHMATCH
from triadbot.game.formats.match import Phase
from triadbot.game.formats.terms import match_terms

FULL_LIST = "list 1-7-8 2-7-10 6-8-12"
SHORT_LIST = "list 1-7-8 2-7-10"


def preparing(**options):
    return new_match(DEATHMATCH, **options)


def open_grid():
    return match_on(DEATHMATCH, DEATH_GRID)


def race():
    return open_grid().after(MINUTE).first("gyul")


def first_chance():
    return race().wait_out()


def win_rounds(match, *winners):
    for winner in winners:
        if not match.in_round:
            match.deal(DEATH_GRID)
        match.say(winner, "gyul").wait_out().say(winner, FULL_LIST)
    return match


class TestPreparation:
    def test_the_rooms_are_locked_after_thirty_minutes_however_much_is_posted(self):
        match = preparing().after(10 * MINUTE).first("post", "ready")
        assert not match.rooms_locked
        assert match.wait_out().rooms_locked
        assert match.now == NOON + 30 * MINUTE

    @pytest.mark.parametrize("minutes", [0, 5])
    def test_a_challenge_may_choose_its_length(self, minutes):
        assert preparing(prep=minutes).deadline == NOON + minutes * MINUTE

    def test_round_one_still_waits_for_both_players_and_a_recent_ready_stands(self):
        match = preparing().after(25 * MINUTE).first("ready").wait_out()
        assert match.phase is Phase.READY
        assert match.other("ready").wait_out().phase is Phase.OPEN

    def test_two_early_readys_end_it_and_lock_the_rooms_early(self):
        match = preparing().first("ready").other("ready")
        assert match.rooms_locked
        assert match.wait_out().phase is Phase.OPEN
        assert match.now == NOON

    def test_a_pause_stops_its_clock(self):
        match = preparing().after(10 * MINUTE).do(Kind.PAUSE).after(HOUR).do(Kind.RESUME)
        assert match.deadline == match.now + 20 * MINUTE

    def test_a_restart_does_not_prolong_it(self):
        assert preparing().after(10 * MINUTE).do(Kind.AFRESH).deadline == NOON + 30 * MINUTE


@pytest.mark.parametrize("kind", [Kind.RESIGN, Kind.AWARD, Kind.VOID, Kind.ABANDON])
def test_the_rooms_stay_locked_through_a_break_and_open_when_the_match_ends(kind):
    match = win_rounds(open_grid(), FIRST)
    assert match.rooms_locked
    assert not match.do(kind, FIRST).rooms_locked


def test_a_restart_is_announced_in_a_chance_but_not_in_the_preparation_or_a_race():
    assert [each.do(Kind.AFRESH).step.quiet for each in (first_chance(), preparing(), race())] == [False, True, True]


def test_grids_are_twelve_cards_with_at_least_one_hap():
    match, rng = preparing().first("ready").other("ready"), Random(0)
    # About one in thirty sets of twelve cards has none.
    grids = [match.due(match.now, rng).grids[0] for _ in range(300)]
    assert {(grid.deck, len(grid.cards)) for grid in grids} == {(Deck.DEATHMATCH, 12)}
    assert min(len(grid.haps) for grid in grids) == 1


class TestTheRace:
    def test_it_is_settled_one_second_after_the_first_gyul_arrives(self):
        match = race()
        arrived = match.now
        assert match.after(600).other("gyul").deadline == arrived + SECOND
        assert match.wait_out().on_turn == FIRST

    def test_the_earlier_post_wins_it_even_when_it_arrives_second(self):
        match = race()
        posted = match.now - 1
        assert match.other("gyul", at=posted).wait_out().on_turn == OTHER
        assert match.deadline == posted + MINUTE

    def test_the_minute_runs_from_the_post_and_not_from_the_settling(self):
        match = race()
        posted = match.now
        assert match.after(500).first("gyul").wait_out().deadline == posted + MINUTE
        assert match.wait.on_a_person

    def test_a_gyul_after_it_is_settled_changes_nothing(self):
        match = first_chance()
        with refused(Refusal.OUT_OF_TURN):
            match.other("gyul", at=match.round.dealt_at)
        with refused(Refusal.LIST_DUE):
            match.first("gyul")

    @pytest.mark.parametrize("position", [open_grid, race])
    def test_a_list_needs_a_gyul_of_ones_own(self, position):
        with refused(Refusal.GYUL_FIRST):
            position().other(FULL_LIST)

    def test_a_list_posted_with_the_gyul_is_the_answer_once_the_race_is_won(self):
        match = open_grid().first("gyul", FULL_LIST)
        assert (match.verdict, match.scores) == (Verdict.HELD, (0, 0))
        assert match.wait_out().wait.millis == 0
        assert match.wait_out().scores == (1, 0)

    def test_the_losers_list_is_never_judged(self):
        match = race().after(1).other("gyul", FULL_LIST).wait_out()
        assert (match.on_turn, match.wait.millis) == (FIRST, MINUTE)
        match.wait_out()
        assert (match.on_turn, match.wait.millis, match.scores) == (OTHER, MINUTE, (0, 0))

    def test_a_second_list_during_the_race_is_not_a_second_try(self):
        match = open_grid().first("gyul", SHORT_LIST, FULL_LIST).wait_out(2)
        assert (match.verdict, match.on_turn, match.wait.millis) == (Verdict.WRONG, OTHER, MINUTE)

    @pytest.mark.parametrize("seat", [FIRST, OTHER])
    def test_nothing_of_one_race_is_carried_into_the_next(self, seat):
        match = open_grid().first("gyul", FULL_LIST).wait_out(2).after(MINUTE).deal(DEATH_GRID)
        assert match.say(seat, "gyul").wait_out().on_turn == seat
        assert match.deadline == match.round.dealt_at + MINUTE

    @pytest.mark.parametrize("position", [race, first_chance])
    def test_after_a_restart_the_caller_gets_a_whole_minute(self, position):
        match = position().after(HOUR).do(Kind.AFRESH)
        if match.phase is Phase.RACE:
            match.wait_out()
        assert (match.on_turn, match.deadline) == (FIRST, match.now + MINUTE)


class TestChances:
    @pytest.mark.parametrize("answer", [FULL_LIST, "list 12-8-6 1-7-8 10-2-7", FULL_LIST + " 8-7-1"])
    def test_a_complete_list_wins_the_round_in_any_order_and_with_a_hap_listed_twice(self, answer):
        match = first_chance().first(answer)
        assert (match.verdict, match.scores, match.phase) == (Verdict.RIGHT, (1, 0), Phase.BREAK)

    @pytest.mark.parametrize("answer", [SHORT_LIST, SHORT_LIST + " 1-7-8", FULL_LIST + " 1-2-3"])
    def test_a_missing_or_wrong_hap_passes_the_chance_at_no_cost(self, answer):
        match = first_chance().first(answer)
        assert (match.verdict, match.scores, match.on_turn) == (Verdict.WRONG, (0, 0), OTHER)

    def test_a_failed_list_is_told_only_that_it_failed(self):
        assert first_chance().first(SHORT_LIST).step == first_chance().first("list 1-2-3 4-5-6 7-8-9 10-11-12").step

    def test_a_missed_minute_passes_the_chance(self):
        assert first_chance().wait_out().on_turn == OTHER

    def test_a_later_chance_lasts_a_minute_from_its_announcement_and_needs_no_gyul(self):
        match = first_chance().after(40 * SECOND).first(SHORT_LIST)
        assert match.deadline == match.now + MINUTE
        assert match.other(FULL_LIST).scores == (0, 1)

    def test_the_two_alternate_until_one_is_right(self):
        match = first_chance().first(SHORT_LIST).other(SHORT_LIST).wait_out().other(SHORT_LIST).first(FULL_LIST)
        assert match.scores == (1, 0)

    def test_a_list_on_the_opponents_chance_is_refused(self):
        with refused(Refusal.OUT_OF_TURN):
            first_chance().other(FULL_LIST)

    def test_talk_neither_uses_up_the_chance_nor_prolongs_it(self):
        match = first_chance()
        deadline = match.deadline
        match.after(30 * SECOND).first("post")
        assert (match.on_turn, match.deadline) == (FIRST, deadline)


@pytest.mark.parametrize("change", ["edit", "delete"])
class TestEdits:
    @pytest.mark.parametrize("position", [open_grid, race, first_chance])
    @pytest.mark.parametrize(("seat", "scores"), [(FIRST, (0, 1)), (OTHER, (1, 0))])
    def test_changing_a_post_during_a_round_loses_it_at_once(self, change, position, seat, scores):
        match = position().say(seat, change)
        assert (match.scores, match.phase) == (scores, Phase.BREAK)

    def test_it_can_lose_the_match(self, change):
        assert win_rounds(open_grid(), *[FIRST] * 4).deal(DEATH_GRID).other(change).winner == FIRST

    def test_nothing_is_lost_before_or_between_rounds(self, change):
        for match in preparing(), preparing().wait_out(), win_rounds(open_grid(), FIRST):
            with refused(Refusal.NO_ROUND):
                match.first(change)

    def test_a_change_made_in_the_break_and_reported_after_it_loses_nothing(self, change):
        match = open_grid()
        with refused(Refusal.NO_ROUND):
            match.first(change, at=match.round.dealt_at - 1)

    def test_a_referee_can_have_the_round_replayed(self, change):
        match = win_rounds(open_grid(), FIRST).deal(DEATH_GRID).first(change).do(Kind.REPLAY).wait_out()
        assert (match.scores, len(match.rounds), match.phase) == ((1, 0), 2, Phase.OPEN)


def test_the_first_to_win_five_rounds_wins_the_match():
    match = win_rounds(open_grid(), *[OTHER] * 4)
    assert match.ending is None
    assert win_rounds(match, OTHER).results() == (
        Result(Outcome.LOST, 0, ranked=True),
        Result(Outcome.WON, 5, ranked=True),
    )


def test_the_ninth_round_is_the_last():
    match = win_rounds(open_grid(), *[FIRST, OTHER] * 4, FIRST)
    assert (match.ending, match.scores, match.winner) == (Ending.PLAYED_OUT, (5, 4), FIRST)


class TestAbandonment:
    def test_thirty_silent_minutes_count_from_the_end_of_the_preparation(self):
        match = preparing().wait_out()
        assert match.deadline == NOON + HOUR
        assert match.wait_out().results() == (Result(Outcome.ABANDONED, 0),) * 2

    def test_any_post_by_a_player_starts_them_again(self):
        match = open_grid().after(29 * MINUTE).other("post")
        assert match.deadline == match.now + 30 * MINUTE
        assert match.wait_out().ending is Ending.IDLE

    def test_chances_that_nobody_takes_stop_after_thirty_minutes_and_the_leader_does_not_win(self):
        match = win_rounds(open_grid(), FIRST).deal(DEATH_GRID).first("gyul").wait_out()
        assert match.wait_out(29).ending is None
        assert match.wait_out().results() == (Result(Outcome.ABANDONED, 1), Result(Outcome.ABANDONED, 0))

    def test_a_long_pause_is_not_silence(self):
        match = open_grid().do(Kind.PAUSE).after(HOUR).do(Kind.RESUME)
        assert match.deadline == match.now + 30 * MINUTE


@pytest.mark.parametrize("call", ["hap 1-7-8", "pass", "hint"])
def test_the_calls_of_other_formats_are_refused(call):
    with refused(Refusal.NOT_IN_THIS_FORMAT):
        first_chance().first(call)


class DeathMachine(MatchMachine):
    @initialize(wins=st.integers(1, 3), ready=st.integers(0, 7))
    def open_a_match(self, wins, ready):
        # Short matches reach their deciding rounds within a run.
        self.sit_down(Table(DEATHMATCH, replace(match_terms(DEATHMATCH).rules, wins=wins)), ready=ready)

    @rule(seat=MatchMachine.seats, lag=st.integers(0, SECOND))
    def call_gyul(self, seat, lag):
        self.attempt(Kind.GYUL, seat, at=self.table.now - lag)

    @precondition(lambda self: self.table.in_round)
    @rule(seat=MatchMachine.seats, complete=st.booleans(), with_gyul=st.booleans())
    def post_a_list(self, seat, complete, with_gyul):
        if with_gyul:
            self.attempt(Kind.GYUL, seat)
        haps = self.table.round.grid.haps
        if self.attempt(Kind.LIST, seat, trios=haps if complete else haps[1:]):
            assert self.table.verdict in (Verdict.HELD, Verdict.RIGHT if complete else Verdict.WRONG)

    @rule(seat=MatchMachine.seats, kind=st.sampled_from([Kind.POST, Kind.EDIT, Kind.DELETE]))
    def post_or_change_a_post(self, seat, kind):
        self.attempt(kind, seat)

    def gain(self, entry):
        if entry.action.kind in (Kind.EDIT, Kind.DELETE):
            return 1 - entry.action.seat, 1
        return entry.action.seat, int(entry.verdict is Verdict.RIGHT)

    @invariant()
    def each_finished_round_has_one_winner(self):
        assert all(sorted(each.points) == [0, int(each.over)] for each in self.table.rounds)

    @invariant()
    def the_match_is_played_out_exactly_when_someone_has_enough_rounds(self):
        match = self.table
        if match.ending is not Ending.VOID:
            assert (match.ending is Ending.PLAYED_OUT) == (max(match.scores) >= match.rules.wins)
        if match.ending is Ending.PLAYED_OUT:
            assert match.scores[match.winner] == match.rules.wins


TestAnyDeathMatch = DeathMachine.TestCase
