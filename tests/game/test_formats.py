"""The rules of every match, the referee, and how a game's state comes from its log."""

from dataclasses import replace
from random import Random

import pytest

from tests.game.tables import (
    DEATH_GRID,
    FINALE_GRID,
    FIRST,
    NO_HAPS,
    NOON,
    OTHER,
    THREE_HAPS,
    Table,
    ai_match_rules,
    match_on,
    new_match,
    refused,
)
from triadbot.game.actions import DAY, HOUR, SECOND, Ending, Kind, Outcome, Refusal, Start
from triadbot.game.cards import Deck
from triadbot.game.formats.deathmatch import DEATHMATCH
from triadbot.game.formats.match import Phase
from triadbot.game.formats.puzzle import PUZZLE, PuzzleRules
from triadbot.game.formats.races import RACE
from triadbot.game.formats.registry import FORMATS
from triadbot.game.formats.show import FINALE, SHOW
from triadbot.game.formats.terms import match_terms

GRIDS = {SHOW: THREE_HAPS, FINALE: FINALE_GRID, DEATHMATCH: DEATH_GRID}


@pytest.fixture(params=GRIDS)
def format_(request):
    return request.param


@pytest.fixture
def match(format_):
    return match_on(format_, GRIDS[format_])


def win_round(match, seat=FIRST):
    """Deals a round if none is in play, and has `seat` take every point of it."""
    if not match.in_round:
        match.deal(GRIDS[match.format])
    if match.format is DEATHMATCH:
        return match.say(seat, "gyul").wait_out().do(Kind.LIST, seat, trios=match.round.grid.haps)
    while match.in_round:
        if match.on_turn != seat:
            match.say(match.on_turn, "pass")
        missed = match.round.missed
        match.do(Kind.HAP if missed else Kind.GYUL, seat, trios=missed[:1])
    return match


def win_match(match):
    while not match.ending:
        win_round(match)
    return match


def ranked(match):
    return {result.ranked for result in match.results()}


class TestEveryMatch:
    def test_round_one_is_dealt_as_soon_as_both_are_ready_and_no_sooner(self, format_):
        match = new_match(format_).other("ready")
        assert match.due(match.now, Random(0)).kind is not Kind.DEAL
        with refused(Refusal.NO_ROUND):
            match.other("gyul")
        assert match.first("ready").wait.millis == 0
        assert match.wait_out().in_round

    def test_one_player_cannot_be_ready_for_both(self, format_):
        with refused(Refusal.ALREADY_READY):
            new_match(format_).first("ready", "ready")

    def test_a_break_of_a_few_seconds_separates_rounds_and_takes_no_calls(self, match):
        win_round(match)
        assert (match.wait.millis, match.wait.since) == (6 * SECOND, Start.ANNOUNCEMENT)
        with refused(Refusal.NO_ROUND):
            match.say(match.on_turn, "gyul")
        assert len(match.wait_out().rounds) == 2

    def test_a_call_made_before_a_grid_was_announced_cannot_count_for_it(self, match):
        floor = win_round(match).floor
        assert match.wait_out().floor != floor

    def test_resigning_loses_the_match_even_from_ahead(self, match):
        assert win_round(match).first("resign").outcomes == (Outcome.LOST, Outcome.WON)
        assert ranked(match) == {True}

    def test_an_abandoned_match_has_no_winner_and_changes_no_rating(self, match):
        assert win_round(match).do(Kind.ABANDON).outcomes == (Outcome.ABANDONED,) * 2
        assert ranked(match) == {False}

    def test_a_match_on_a_clock_of_its_own_is_not_rated(self, format_):
        match = match_on(format_, GRIDS[format_], seconds=45).first("gyul").wait_out()
        assert match.wait.millis == 45 * SECOND
        assert ranked(match.first("resign")) == {False}

    @pytest.mark.parametrize("kind", [Kind.GYUL, Kind.RESIGN, Kind.TIMEOUT, Kind.PAUSE, Kind.RESUME])
    def test_a_finished_match_takes_no_more_actions(self, match, kind):
        assert win_match(match).wait is None
        with refused(Refusal.OVER):
            match.do(kind, FIRST)

    def test_after_a_restart_the_player_on_turn_gets_a_whole_new_turn(self, match):
        match.first("gyul").wait_out()
        on_turn, scores, wait = match.on_turn, match.scores, match.wait
        match.after(HOUR).do(Kind.AFRESH)
        assert (match.on_turn, match.scores, match.deadline) == (on_turn, scores, match.now + wait.millis)


class TestTheReferee:
    def test_a_pause_stops_the_clock_and_the_calls(self, match):
        assert match.do(Kind.PAUSE).deadline == match.now + DAY
        with refused(Refusal.PAUSED):
            match.first("gyul")

    def test_nobody_can_start_a_paused_match_by_being_ready(self, format_):
        with refused(Refusal.PAUSED):
            new_match(format_).first("ready").do(Kind.PAUSE).other("ready")

    def test_a_restart_does_not_lift_a_pause(self, match):
        paused = match.do(Kind.PAUSE).state
        assert match.after(HOUR).do(Kind.AFRESH).state == paused

    def test_a_player_may_resign_during_a_pause(self, match):
        assert match.do(Kind.PAUSE).other("resign").winner == FIRST

    def test_resuming_gives_a_whole_new_turn_that_no_old_timer_or_call_can_touch(self, match):
        before = match.first("gyul").wait_out().state
        match.after(5 * SECOND).do(Kind.PAUSE).after(HOUR).do(Kind.RESUME)
        assert (match.on_turn, match.deadline) == (before.on_turn, match.now + before.wait.millis)
        assert match.wait != before.wait
        assert match.floor != before.floor

    def test_only_a_running_match_is_paused_and_only_a_paused_one_resumed(self, match):
        with refused(Refusal.NOT_PAUSED):
            match.do(Kind.RESUME)
        match.do(Kind.PAUSE)
        with refused(Refusal.PAUSED):
            match.do(Kind.PAUSE)

    def test_an_award_ends_the_match_unrated_in_one_players_favour(self, match):
        assert win_round(match).do(Kind.AWARD, OTHER).outcomes == (Outcome.LOST, Outcome.WON)
        assert ranked(match) == {False}

    @pytest.mark.parametrize("ruling", [None, Kind.AWARD, Kind.VOID])
    def test_any_result_can_be_awarded_to_the_other_player_for_a_day(self, match, ruling):
        win_match(match)
        if ruling:
            match.do(ruling, FIRST)
        assert match.after(DAY).do(Kind.AWARD, OTHER).outcomes == (Outcome.LOST, Outcome.WON)
        assert ranked(match) == {False}
        with refused(Refusal.TOO_OLD):
            match.after(DAY + 1).do(Kind.AWARD, FIRST)

    def test_a_replay_takes_back_the_last_round_and_deals_it_anew(self, match):
        scores = win_round(match).scores
        assert win_round(match, OTHER).do(Kind.REPLAY).scores == scores
        assert (len(match.wait_out().rounds), match.deals) == (2, 3)

    def test_a_replay_asked_for_after_the_next_deal_still_takes_back_the_finished_round(self, match):
        scores = win_round(match).scores
        win_round(match, OTHER).wait_out().do(Kind.REPLAY)
        assert (match.scores, len(match.rounds), match.phase) == (scores, 1, Phase.BREAK)

    def test_a_replay_during_round_one_starts_it_again(self, match):
        match.first("gyul").do(Kind.REPLAY).wait_out()
        assert (match.scores, len(match.rounds), match.deals) == ((0, 0), 1, 2)

    def test_a_replayed_round_keeps_its_starter(self):
        match = win_round(match_on(SHOW, THREE_HAPS))
        assert win_round(match).do(Kind.REPLAY).wait_out().on_turn == OTHER

    def test_a_replay_does_not_lift_a_pause(self, match):
        assert win_round(match).do(Kind.PAUSE).do(Kind.REPLAY).paused
        assert match.do(Kind.RESUME).wait_out().in_round

    def test_there_is_nothing_to_replay_before_round_one(self, format_):
        with refused(Refusal.NOTHING_TO_REPLAY):
            new_match(format_).do(Kind.REPLAY)

    @pytest.mark.parametrize("kind", [Kind.RESIGN, Kind.AWARD, Kind.ABANDON])
    def test_a_match_that_no_round_decided_cannot_be_reopened(self, match, kind):
        win_round(match).do(kind, FIRST)
        with refused(Refusal.NOTHING_TO_REPLAY):
            match.do(Kind.REPLAY)

    def test_replaying_the_deciding_round_reopens_a_finished_match(self, match):
        rounds = len(win_match(match).rounds)
        assert match.after(DAY).do(Kind.REPLAY).outcomes == (Outcome.PLAYING,) * 2
        assert match.wait_out().deadline > match.now
        assert (len(win_round(match).rounds), match.winner) == (rounds, FIRST)

    @pytest.mark.parametrize("play", [win_round, win_match])
    def test_a_void_cancels_a_match_and_its_result(self, match, play):
        assert play(match).after(DAY).do(Kind.VOID).outcomes == (Outcome.VOID,) * 2
        assert ranked(match) == {False}

    @pytest.mark.parametrize("kind", [Kind.VOID, Kind.REPLAY])
    def test_a_void_match_is_not_voided_again_or_replayed(self, match, kind):
        win_match(match).do(Kind.VOID)
        with refused(Refusal.OVER):
            match.do(kind)

    @pytest.mark.parametrize("kind", [Kind.VOID, Kind.REPLAY])
    def test_a_result_stands_after_a_day(self, match, kind):
        win_match(match).after(DAY + 1)
        with refused(Refusal.TOO_OLD):
            match.do(kind)


def test_the_ai_is_always_ready():
    match = Table(SHOW, ai_match_rules(SHOW, "hard", Random(0)))
    assert match.first("ready").wait_out().in_round


def test_each_match_against_the_ai_has_a_seed_of_its_own():
    rng = Random(0)
    assert len({ai_match_rules(SHOW, "hard", rng).ai_seed for _ in range(20)}) == 20


def test_quick_mode_has_three_rounds_against_the_ai_too():
    assert ai_match_rules(SHOW, "easy", Random(0), quick=True).rounds == 3


class TestTheLog:
    @pytest.fixture(params=FORMATS.values(), ids=str)
    def game(self, request):
        format_ = request.param
        if format_.pace.has_turns:
            return win_round(win_round(match_on(format_, GRIDS[format_])).wait_out(), OTHER)
        if format_ is PUZZLE:
            return Table(format_, PuzzleRules(), *[THREE_HAPS] * 3).first("answer 1-2-3", number=2).wait_out()
        if format_ is RACE:
            return Table(format_, replace(RACE.usual, opens_at=NOON + SECOND), THREE_HAPS).wait_out()
        return Table(format_, format_.usual, THREE_HAPS).after(SECOND).first("hap 1-2-3", "hap 1-2-4").wait_out()

    def test_replaying_it_gives_the_state(self, game):
        assert game.format.replay(game.rules, game.log) == game.state

    def test_each_format_names_the_numbers_and_the_deck_that_it_is_played_with(self, game):
        decks = {FINALE: Deck.FINALE, DEATHMATCH: Deck.DEATHMATCH}
        assert type(game.rules) is type(game.format.usual)
        assert game.state.deck is game.format.deck is decks.get(game.format, Deck.CLASSIC)

    def test_a_game_is_replayed_with_its_own_numbers_and_not_with_the_defaults(self):
        rules = replace(match_terms(SHOW).rules, rounds=1)
        match = Table(SHOW, rules).first("ready").other("ready").deal(NO_HAPS).first("gyul")
        assert SHOW.replay(rules, match.log).ending is Ending.PLAYED_OUT


def test_an_advantage_decides_a_match_and_leaves_it_unrated():
    table = new_match(SHOW, quick=True).do(Kind.ADJUST, OTHER, number=4).first("ready").other("ready")
    for _ in range(3):
        table.deal(NO_HAPS).say(table.on_turn, "gyul")
    assert [(each.outcome, each.score, each.ranked) for each in table.results()] == [
        (Outcome.LOST, 6, False),
        (Outcome.WON, 7, False),
    ]
    with refused(Refusal.OVER):
        table.do(Kind.ADJUST, FIRST, number=5)


def test_points_that_are_taken_back_leave_the_match_unrated():
    table = match_on(SHOW, THREE_HAPS).do(Kind.ADJUST, FIRST, number=2).do(Kind.ADJUST, FIRST, number=-2)
    assert [(each.score, each.ranked) for each in table.other("resign").results()] == [(0, False), (0, False)]


def test_an_adjustment_leaves_the_clock_running_and_outlasts_a_replay_of_its_round():
    table = match_on(SHOW, THREE_HAPS).first("hap 1-2-3")
    clock = table.wait, table.floor
    assert table.after(3000).do(Kind.ADJUST, FIRST, number=-3).scores == (-2, 0)
    assert (table.wait, table.floor) == clock
    assert table.do(Kind.REPLAY).scores == (-3, 0)


def test_in_a_death_match_a_point_is_a_round_but_never_the_winning_one():
    table = match_on(DEATHMATCH, DEATH_GRID).do(Kind.ADJUST, OTHER, number=4)
    with refused(Refusal.WOULD_WIN):
        table.do(Kind.ADJUST, OTHER, number=1)
    table.other("gyul").wait_out().other("list 1-7-8 2-7-10 6-8-12")
    assert (table.outcomes, table.scores) == ((Outcome.LOST, Outcome.WON), (0, 5))
