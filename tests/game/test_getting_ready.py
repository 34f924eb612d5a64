"""All that can happen to a match before its first grid."""

from dataclasses import replace

import pytest

from tests.game.tables import DEATH_GRID, FIRST, NOON, OTHER, THREE_HAPS, Table, ai_match, match_on, new_match, refused
from triadbot.game.actions import DAY, HOUR, MINUTE, SECOND, Ending, Kind, Outcome, Refusal
from triadbot.game.formats.deathmatch import DEATHMATCH
from triadbot.game.formats.match import Phase
from triadbot.game.formats.show import FINALE, SHOW
from triadbot.game.formats.terms import Terms, match_terms

every_match = pytest.mark.parametrize("format_", [SHOW, FINALE, DEATHMATCH])


def past_preparation(terms):
    match = Table(terms.format, terms.rules)
    return match.wait_out() if match.phase is Phase.PREPARATION else match


def appointment(format_, **grace):
    return past_preparation(Terms(format_, format_.usual).with_grace(**grace))


def in_a_season(format_):
    return past_preparation(Terms(format_, format_.usual).in_tournament("Cup", hours=48))


class TestResigning:
    @every_match
    def test_before_the_first_grid_it_calls_the_match_off(self, format_):
        match = new_match(format_).other("ready").first("resign")
        assert (match.ending, match.outcomes) == (Ending.CALLED_OFF, (Outcome.ABANDONED,) * 2)
        assert not any(result.ranked for result in match.results())

    @every_match
    def test_once_an_appointments_time_has_come_it_is_an_unrated_walkover(self, format_):
        match = appointment(format_).first("resign")
        assert (match.ending, match.winner) == (Ending.WALKOVER, OTHER)
        assert not any(result.ranked for result in match.results())

    def test_it_is_a_rated_loss_once_a_grid_was_dealt_even_if_that_round_is_taken_back(self):
        match = match_on(SHOW, THREE_HAPS).do(Kind.REPLAY).first("resign")
        assert (match.ending, match.results()[FIRST].ranked) == (Ending.RESIGNED, True)


class TestReady:
    @every_match
    def test_one_that_was_taken_back_starts_nothing(self, format_):
        match = new_match(format_).first("ready", "unready").other("ready")
        assert (match.is_waiting, match.ready) == (True, {OTHER})
        with refused(Refusal.NOT_READY):
            match.first("unready")

    def test_it_cannot_be_taken_back_once_the_match_has_begun(self):
        with refused(Refusal.BEGUN):
            match_on(SHOW, THREE_HAPS).first("unready")

    @pytest.mark.parametrize(("gap", "starts"), [(10 * MINUTE, True), (10 * MINUTE + 1, False)])
    def test_it_lasts_ten_minutes(self, gap, starts):
        match = new_match(DEATHMATCH, prep=600).first("ready").after(gap).other("ready")
        assert match.is_waiting is not starts
        assert (match.readiness.asked_again is None) is starts

    def test_a_stale_one_is_asked_for_again_and_can_then_start_the_match(self):
        match = new_match(DEATHMATCH, prep=600).first("ready").after(4 * HOUR).other("ready")
        assert (match.ready, match.readiness.asked_again.seat) == ({OTHER}, FIRST)
        assert match.after(MINUTE).first("ready").wait_out().in_round

    def test_its_owner_can_renew_it_once_it_is_stale(self):
        match = in_a_season(SHOW).first("ready").after(HOUR).first("ready").after(MINUTE).other("ready")
        assert not match.is_waiting

    @every_match
    def test_whoever_is_asked_again_has_five_minutes_even_past_the_grace(self, format_):
        match = appointment(format_).first("ready").after(14 * MINUTE).other("ready")
        assert match.deadline == match.now + 5 * MINUTE
        assert (match.wait_out().ending, match.winner) == (Ending.WALKOVER, OTHER)

    def test_the_five_minutes_outlast_a_preparation_and_a_short_grace(self):
        terms = Terms(DEATHMATCH, DEATHMATCH.usual).with_grace(MINUTE)
        match = Table(DEATHMATCH, terms.rules).first("ready").after(29 * MINUTE).other("ready")
        assert match.wait_out().deadline >= NOON + 34 * MINUTE

    def test_it_does_not_go_stale_once_the_match_has_begun(self):
        with refused(Refusal.ALREADY_READY):
            match_on(DEATHMATCH, DEATH_GRID).after(20 * MINUTE).first("ready")

    def test_the_ai_is_ready_for_ever(self):
        rules = replace(ai_match(THREE_HAPS).rules, ready=HOUR)
        assert not Table(SHOW, rules).after(50 * MINUTE).first("ready").is_waiting


class TestAnAppointment:
    @every_match
    def test_a_no_show_loses_after_the_grace_and_any_preparation(self, format_):
        match = appointment(format_).other("ready")
        assert match.deadline == NOON + (45 if format_ is DEATHMATCH else 15) * MINUTE
        assert match.wait_out().outcomes == (Outcome.LOST, Outcome.WON)
        assert not any(result.ranked for result in match.results())

    @every_match
    def test_it_is_abandoned_if_neither_came_or_the_only_ready_was_taken_back(self, format_):
        assert appointment(format_).wait_out().ending is Ending.IDLE
        assert appointment(format_).first("ready", "unready").wait_out().ending is Ending.IDLE

    @every_match
    def test_downtime_gives_a_fresh_grace(self, format_):
        match = appointment(format_).first("ready").after(3 * HOUR).do(Kind.AFRESH)
        assert match.deadline == match.now + 15 * MINUTE

    def test_talk_does_not_stretch_a_death_matchs_grace(self):
        match = appointment(DEATHMATCH)
        deadline = match.deadline
        assert match.after(10 * MINUTE).first("post").deadline == deadline


class TestARoundOfHours:
    @every_match
    def test_a_ready_at_any_time_wins_against_none(self, format_):
        match = in_a_season(format_).after(HOUR).first("ready").wait_out()
        assert (match.now, match.ending, match.winner) == (NOON + 48 * HOUR + SECOND, Ending.WALKOVER, FIRST)

    @every_match
    def test_players_who_came_but_never_together_draw_unrated(self, format_):
        match = in_a_season(format_).first("ready").after(HOUR).other("ready").after(HOUR).first("ready").wait_out()
        assert (match.ending, match.outcomes) == (Ending.NEVER_MET, (Outcome.DRAW,) * 2)
        assert (match.hours_ready(FIRST), match.hours_ready(OTHER), match.results()[0].ranked) == (2, 1, False)

    @every_match
    def test_a_restart_says_nothing_and_moves_no_deadline(self, format_):
        match = in_a_season(format_).after(DAY).do(Kind.AFRESH)
        assert (match.step.quiet, match.deadline) == (True, NOON + 48 * HOUR)

    @every_match
    def test_downtime_across_the_deadline_gives_another_hour(self, format_):
        match = in_a_season(format_).first("ready").after(3 * DAY).do(Kind.AFRESH)
        assert (match.step.quiet, match.deadline) == (False, match.now + HOUR)

    @every_match
    def test_a_host_extends_it_and_a_pause_takes_nothing_from_it(self, format_):
        match = in_a_season(format_).after(DAY).do(Kind.EXTEND, number=5 * HOUR)
        assert match.do(Kind.PAUSE).after(2 * HOUR).do(Kind.RESUME).deadline == NOON + 55 * HOUR

    def test_the_rooms_stay_open_until_both_are_ready(self):
        match = in_a_season(DEATHMATCH).first("ready")
        assert not match.rooms_locked
        assert match.other("ready").rooms_locked


class TestTheReferee:
    @every_match
    def test_a_lapsed_match_is_awarded_for_a_day(self, format_):
        assert appointment(format_).wait_out().after(DAY).do(Kind.AWARD, OTHER).outcomes == (Outcome.LOST, Outcome.WON)
        with refused(Refusal.TOO_OLD):
            appointment(format_).wait_out().after(DAY + 1).do(Kind.AWARD, OTHER)

    def test_a_draw_is_awarded_and_no_longer_rated(self):
        match = Table(SHOW, replace(match_terms(SHOW).rules, rounds=1, extra_rounds=0)).first("ready").other("ready")
        match.deal(THREE_HAPS).first("pass").wait_out(4)
        assert match.outcomes == (Outcome.DRAW,) * 2
        assert (match.do(Kind.AWARD, FIRST).winner, match.results()[0].ranked) == (FIRST, False)

    def test_a_replay_takes_back_only_the_round_that_it_names(self):
        match = match_on(DEATHMATCH, DEATH_GRID).first("edit").deal(DEATH_GRID).first("edit")
        assert match.do(Kind.REPLAY, number=2).scores == (0, 1)
        with refused(Refusal.OTHER_ROUND):
            match.do(Kind.REPLAY, number=2)

    def test_an_edit_or_a_delete_in_a_pause_costs_nothing_however_late_it_is_heard(self):
        match = match_on(DEATHMATCH, DEATH_GRID).after(SECOND).do(Kind.PAUSE).after(SECOND)
        in_the_pause = match.now
        for call in ("edit", "delete"):
            with refused(Refusal.PAUSED):
                match.first(call)
        with refused(Refusal.PAUSED):
            match.after(SECOND).do(Kind.RESUME).first("edit", at=in_the_pause)
        assert match.first("edit").scores == (0, 1)
