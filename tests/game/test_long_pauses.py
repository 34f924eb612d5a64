"""A pause that its referee forgets."""

from dataclasses import replace

import pytest

from tests.game.tables import OTHER, THREE_HAPS, Table, ai_match, refused
from triadbot.game.actions import DAY, HOUR, MINUTE, Ending, Kind, Outcome, Refusal
from triadbot.game.formats.deathmatch import DEATHMATCH
from triadbot.game.formats.house import House
from triadbot.game.formats.released import whole_rules
from triadbot.game.formats.show import SHOW
from triadbot.game.formats.terms import Terms


@pytest.fixture(params=[SHOW, DEATHMATCH], ids=str)
def terms(request):
    return Terms(request.param, request.param.usual)


def paused(terms):
    return Table(terms.format, terms.rules).first("ready").other("ready").wait_out().do(Kind.PAUSE)


def time_left(match):
    return match.deadline - match.now


@pytest.mark.parametrize(
    ("settle", "pause", "grace"),
    [
        (lambda terms: terms, DAY, 15 * MINUTE),
        (lambda terms: terms.with_grace(40 * MINUTE), DAY, 40 * MINUTE),
        (lambda terms: terms.in_tournament("Cup"), 30 * MINUTE, 5 * MINUTE),
        (lambda terms: terms.in_tournament("Cup", hours=48), DAY, 48 * HOUR),
    ],
)
def test_the_players_are_asked_back_with_their_usual_grace(terms, settle, pause, grace):
    match = paused(settle(terms))
    assert time_left(match) == pause
    assert time_left(match.wait_out()) == grace
    assert match.is_waiting


def test_players_by_post_get_a_whole_turn_to_come_back():
    assert time_left(paused(House(seconds=86400).terms("By post")).wait_out()) == DAY


def test_when_both_are_ready_the_same_round_goes_on(terms):
    match = paused(terms)
    round_ = match.round
    match.wait_out().first("ready")
    with refused(Refusal.PAUSED):
        match.first("gyul")
    assert (match.other("ready").paused, match.is_waiting, match.round) == (False, False, round_)
    match.first("gyul")


def test_a_match_that_was_paused_before_round_one_begins_when_both_are_back(terms):
    match = Table(terms.format, terms.rules).first("ready").do(Kind.PAUSE).wait_out().other("ready")
    assert match.is_waiting
    assert match.first("ready").wait_out().in_round


def test_a_no_show_loses_by_walkover_unrated(terms):
    match = paused(terms).wait_out().other("ready").wait_out()
    assert (match.ending, match.winner, match.results()[0].ranked) == (Ending.WALKOVER, OTHER, False)


def test_if_neither_comes_the_match_is_abandoned(terms):
    assert paused(terms).wait_out().wait_out().outcomes == (Outcome.ABANDONED,) * 2


def test_a_ready_that_has_gone_stale_gets_time_to_be_given_again(terms):
    match = paused(terms).wait_out().first("ready").after(14 * MINUTE).other("ready")
    assert (match.ready, time_left(match)) == ({OTHER}, 5 * MINUTE)


def test_a_restart_gives_a_whole_new_grace(terms):
    assert time_left(paused(terms).wait_out().after(HOUR).do(Kind.AFRESH)) == 15 * MINUTE


def test_the_referee_may_still_resume_it_or_pause_it_anew(terms):
    assert not paused(terms).wait_out().do(Kind.RESUME).is_waiting
    assert time_left(paused(terms).wait_out().do(Kind.PAUSE)) == DAY


def test_the_ai_makes_no_move_in_a_pause_and_need_not_come_back():
    match = ai_match(THREE_HAPS).do(Kind.PAUSE)
    assert SHOW.ai(match.state, match.log, match.now) is None
    assert SHOW.ai(match.wait_out().first("ready").state, match.log, match.now)


def test_a_match_of_an_earlier_release_keeps_its_endless_pause(terms):
    rules = replace(terms.rules, longest_pause=whole_rules(terms.format.key, {})["longest_pause"])
    assert paused(replace(terms, rules=rules)).wait is None
