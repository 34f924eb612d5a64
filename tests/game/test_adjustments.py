"""A referee's points count toward the result, outlast a replay, and make the match unrated."""

from tests.game.tables import DEATH_GRID, FIRST, NO_HAPS, OTHER, THREE_HAPS, match_on, new_match, refused
from triadbot.game.actions import Kind, Outcome, Refusal
from triadbot.game.formats.deathmatch import DEATHMATCH
from triadbot.game.formats.show import SHOW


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
