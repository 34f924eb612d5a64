import pytest

from tests.game.tables import NOON, THREE_HAPS, TWO_HAPS, Table, refused
from triadbot.game.actions import MINUTE, SECOND, Ending, Kind, Outcome, Refusal, Result, Verdict
from triadbot.game.formats.solo import DAILY, FROM_A_CODE, PRACTICE, RunRules

EVERY_HAP = ("hap 1-2-3", "hap 1-5-9", "hap 2-4-6")


def practice(grid=THREE_HAPS, **numbers):
    return Table(PRACTICE, RunRules(**numbers), grid).do(Kind.SHOWN)


def test_every_hap_and_then_gyul_solves_the_run_in_the_time_taken_to_the_millisecond():
    run = practice().after(20 * SECOND).first(*EVERY_HAP).after(3_457).first("gyul")
    assert run.verdict is Verdict.RIGHT
    assert run.results() == (Result(Outcome.SOLVED, millis=23_457, ranked=True),)


@pytest.mark.parametrize(("call", "verdict"), [("hap 1-2-4", Verdict.WRONG), ("hap 9-5-1", Verdict.REPEATED)])
def test_a_wrong_or_repeated_hap_adds_ten_seconds(call, verdict):
    run = practice().first(*EVERY_HAP, call)
    assert run.verdict is verdict
    assert run.after(7 * SECOND).first("gyul").results()[0].millis == 17 * SECOND


def test_penalties_add_up_even_for_one_mistake_made_again():
    run = practice().first("hap 1-2-4", "hap 1-2-4", "hap 1-2-4", *EVERY_HAP, "gyul")
    assert run.results()[0].millis == 30 * SECOND


def test_a_gyul_while_a_hap_is_left_fails_the_run_at_once():
    run = practice().first("hap 1-2-3", "hap 2-4-6", "gyul")
    assert run.verdict is Verdict.WRONG
    assert run.results() == (Result(Outcome.FAILED),)
    assert run.missed == ((1, 5, 9),)
    with refused(Refusal.OVER):
        run.first("hap 1-5-9")


def test_time_runs_from_when_the_grid_is_shown_not_from_when_it_was_asked_for():
    run = Table(DAILY, RunRules(), THREE_HAPS).after(4 * SECOND).do(Kind.SHOWN)
    assert run.after(9 * SECOND).first(*EVERY_HAP, "gyul").results()[0].millis == 9 * SECOND


def test_showing_the_grid_again_does_not_restart_the_clock():
    run = practice().after(MINUTE)
    with refused(Refusal.NOT_IN_THIS_FORMAT):
        run.do(Kind.SHOWN)
    assert run.first(*EVERY_HAP, "gyul").results()[0].millis == MINUTE


def test_the_clock_cannot_be_started_after_the_first_call():
    run = Table(DAILY, RunRules(), THREE_HAPS).after(MINUTE).first("hap 1-2-3")
    with refused(Refusal.NOT_IN_THIS_FORMAT):
        run.do(Kind.SHOWN)


def test_a_gyul_stamped_before_the_grid_was_shown_never_gives_a_negative_time():
    assert practice().first(*EVERY_HAP).first("gyul", at=NOON - 5).results()[0].millis == 0


def test_finding_the_last_hap_neither_ends_the_run_nor_is_signalled():
    def what_shows(run):
        return run.verdict, run.step.quiet, run.wait, run.ending, run.results()

    none_left = practice(TWO_HAPS).first("hap 1-4-9", "hap 4-6-7")
    one_left = practice(THREE_HAPS).first("hap 1-2-3", "hap 1-5-9")
    assert what_shows(none_left) == what_shows(one_left)
    assert none_left.outcomes == (Outcome.PLAYING,)


def test_a_run_left_alone_for_thirty_minutes_is_abandoned():
    run = practice().after(5 * MINUTE).first("hap 1-2-4")
    assert run.deadline == NOON + 35 * MINUTE
    assert run.wait_out().ending is Ending.IDLE
    assert run.results() == (Result(Outcome.ABANDONED),)
    assert run.wait is None


@pytest.mark.parametrize(("kind", "ending"), [(Kind.RESIGN, Ending.RESIGNED), (Kind.ABANDON, Ending.ABANDONED)])
def test_a_run_given_up_has_no_time_even_with_every_hap_found(kind, ending):
    run = practice().first(*EVERY_HAP).do(kind)
    assert run.ending is ending
    assert run.results() == (Result(Outcome.ABANDONED),)


def test_a_hint_gives_one_card_then_two_and_never_the_third():
    run = practice(hints=True)
    assert [run.first("hint").hint for _ in range(3)] == [(1,), (1, 2), (1, 2)]


def test_a_hint_stands_until_its_own_hap_is_found():
    run = practice(hints=True).first("hint", "hap 1-5-9")
    assert run.hint == (1,)
    assert run.first("hap 1-2-3").hint == ()
    assert run.first("hint").hint == (2,)


def test_a_hinted_run_is_timed_but_not_ranked():
    run = practice(hints=True).first("hint", *EVERY_HAP).after(SECOND).first("gyul")
    assert run.results() == (Result(Outcome.SOLVED, millis=SECOND, ranked=False),)


def test_a_run_on_a_grid_chosen_by_its_code_is_not_ranked():
    assert Table(PRACTICE, FROM_A_CODE, THREE_HAPS).do(Kind.SHOWN).first(*EVERY_HAP, "gyul").results() == (
        Result(Outcome.SOLVED, millis=0),
    )


@pytest.mark.parametrize("call", ["hint", "pass", "ready", "list 1-2-3", "pause"])
def test_a_run_without_hints_refuses_hints_and_the_calls_of_other_formats(call):
    with refused(Refusal.NOT_IN_THIS_FORMAT):
        practice().first(call)
