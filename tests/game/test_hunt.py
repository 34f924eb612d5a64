import pytest

from tests.game.tables import NOON, THREE_HAPS, Table, refused
from triadbot.game.actions import DAY, HOUR, MINUTE, SECOND, Ending, Kind, Outcome, Refusal, Result, Verdict
from triadbot.game.formats.hunt import HUNT, HuntRules

THIRD = 2


def open_hunt(**numbers):
    return Table(HUNT, HuntRules(**numbers), THREE_HAPS)


def test_anyone_may_call_in_any_order_and_a_hap_scores_a_point():
    hunt = open_hunt().first("hap 1-2-3").other("hap 1-2-4").say(THIRD, "hap 1-5-9").first("hap 2-4-6")
    assert hunt.scores == (2, -1, 1)
    assert [find.seat for find in hunt.found] == [0, THIRD, 0]
    assert hunt.ending is None


def test_a_right_gyul_scores_three_and_ends_the_hunt():
    hunt = open_hunt().first("hap 1-2-3", "hap 1-5-9", "hap 2-4-6").other("gyul")
    assert hunt.results() == (Result(Outcome.FINISHED, 3, ranked=True),) * 2
    assert hunt.wait is None
    with refused(Refusal.OVER):
        hunt.first("gyul")


def test_a_wrong_gyul_costs_a_point_and_the_hunt_goes_on():
    hunt = open_hunt().first("gyul")
    assert hunt.verdict is Verdict.WRONG
    assert hunt.results() == (Result(Outcome.PLAYING, -1),)


@pytest.mark.parametrize(
    ("later", "verdict", "score"),
    [(-200, Verdict.BEATEN, 0), (5_000, Verdict.BEATEN, 0), (5_001, Verdict.REPEATED, -1)],
)
def test_a_repeated_hap_costs_a_point_except_within_five_seconds_of_the_call_that_took_it(later, verdict, score):
    hunt = open_hunt().after(MINUTE).first("hap 1-5-9").after(later).other("hap 9-5-1")
    assert hunt.verdict is verdict
    assert hunt.scores == (1, score)


def test_losing_a_race_does_not_prolong_it():
    hunt = open_hunt().first("hap 1-5-9").after(4 * SECOND).other("hap 1-5-9").after(4 * SECOND)
    assert hunt.say(THIRD, "hap 1-5-9").verdict is Verdict.REPEATED


def test_a_race_for_one_hap_excuses_no_other_call():
    hunt = open_hunt().first("hap 1-2-3").after(MINUTE).first("hap 1-5-9")
    assert hunt.other("hap 1-2-3", "hap 1-2-4").scores == (2, -2)


def test_a_hunt_closes_after_ten_quiet_minutes():
    hunt = open_hunt()
    assert hunt.deadline == NOON + 10 * MINUTE
    assert hunt.after(9 * MINUTE).first("hap 1-2-4").deadline == NOON + 19 * MINUTE
    assert hunt.wait_out().ending is Ending.IDLE
    assert hunt.outcomes == (Outcome.FINISHED,)


def test_a_call_that_arrives_late_does_not_bring_the_close_forward():
    hunt = open_hunt().after(MINUTE).first("hap 1-2-3").other("hap 1-5-9", at=NOON)
    assert hunt.deadline == NOON + 11 * MINUTE


def test_a_scheduled_hunt_stays_open_until_the_next_is_posted():
    hunt = open_hunt(scheduled=True).first("hap 1-2-3")
    assert hunt.deadline > NOON + DAY + HOUR  # the longest day, when the clocks go back
    assert hunt.after(DAY).do(Kind.CLOSE).outcomes == (Outcome.FINISHED,)


def test_a_hunt_that_loses_its_schedule_gets_ten_quiet_minutes_from_then():
    assert open_hunt(scheduled=True).after(HOUR).do(Kind.UNSCHEDULE).deadline == NOON + HOUR + 10 * MINUTE


def test_a_hunt_is_ranked_only_if_two_people_called_in_it():
    assert not open_hunt().first("hap 1-2-3", "hap 1-5-9", "hap 2-4-6", "gyul").ranked
    assert open_hunt().first("hap 1-2-3").other("hap 1-2-3").wait_out().ranked


def test_an_abandoned_hunt_is_not_ranked():
    hunt = open_hunt().first("hap 1-2-3").other("hap 1-5-9").do(Kind.ABANDON)
    assert hunt.results() == (Result(Outcome.ABANDONED, 1),) * 2


@pytest.mark.parametrize("call", ["pass", "ready", "resign", "hint", "list 1-2-3"])
def test_a_hunt_refuses_the_calls_of_other_formats(call):
    with refused(Refusal.NOT_IN_THIS_FORMAT):
        open_hunt().first(call)
