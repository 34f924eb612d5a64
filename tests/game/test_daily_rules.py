from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.game.tables import NOON, THREE_HAPS, TWO_HAPS
from triadbot.game import daily
from triadbot.game.actions import HOUR, SECOND, Action, Entry, Kind
from triadbot.game.daily import Square, Streak, squares, streak_from
from triadbot.game.days import zone_of
from triadbot.game.evidence import Evidence, Unusual
from triadbot.game.formats.solo import DAILY

LETTERS = {Square.QUICK: "q", Square.STEADY: "s", Square.SLOW: "_", Square.MISS: "x", Square.UNSOLVED: "."}


def at(text):
    return int(datetime.fromisoformat(text).replace(tzinfo=UTC).timestamp()) * 1000


def attempts(days):
    """Reads one character for each day: `+` is solved, `x` is failed and `.` is unplayed, from Daily 1."""
    return {day: each == "+" for day, each in enumerate(days, 1) if each != "."}


@pytest.mark.parametrize(
    ("days", "length", "freezes"),
    [
        ("+++.", 3, 0),
        ("+++..", 0, 0),
        ("+++x", 0, 0),
        ("++.++", 2, 0),
        ("+" * 6 + ".+", 1, 0),
        ("+" * 7, 7, 1),
        ("+" * 7 + "..", 7, 0),
        ("+" * 7 + "x", 7, 0),
        ("+" * 7 + ".+", 8, 0),
        ("+" * 7 + "x.+", 1, 0),
        ("+" * 28, 28, 2),
        ("+" * 28 + "..+", 29, 0),
        ("+" * 28 + "...+", 1, 0),
        ("+" * 7 + "." + "+" * 7, 14, 1),
    ],
)
def test_a_freeze_is_earned_each_seventh_day_and_covers_one_day(days, length, freezes):
    streak = streak_from(attempts(days)).on(len(days))
    assert (streak.length, streak.freezes) == (length, freezes)


@given(st.text("+++++x.", min_size=1, max_size=60))
def test_a_streak_from_before_freezes_is_what_it_was(days):
    played = attempts(days)
    old = days.rstrip(".")
    streak = streak_from(played, freezes_after=max(played, default=0))
    length, best = len(old) - len(old.rstrip("+")), max(map(len, old.replace("x", ".").split(".")))
    assert streak == Streak(len(old), length, best, min(2, length // 7))


def line(grid, haps_at, gyul_at, misses_at=()):
    start = Action(Kind.START, NOON, grids=(grid,))
    wrong = next(trio for trio in ((1, 2, third) for third in range(3, 10)) if trio not in grid.haps)
    calls = [*zip(haps_at, grid.haps, strict=False), *((each, wrong) for each in misses_at)]
    actions = [Action(Kind.HAP, NOON + seconds * SECOND, 0, (trio,)) for seconds, trio in sorted(calls)]
    run, log = DAILY.begin(DAILY.usual, start), [Entry(start)]
    for action in (*actions, Action(Kind.GYUL, NOON + gyul_at * SECOND, 0)):
        step = run.apply(action)
        run, log = step.state, [*log, Entry(action, step.verdict)]
    return "".join(LETTERS[each] for each in squares(run, log))


def test_the_squares_show_each_stretchs_pace_and_where_the_misses_came():
    assert line(TWO_HAPS, [2, 6], 8) == "qqqqqqqq"
    assert line(TWO_HAPS, [20, 40], 80) == "ssqq____"
    assert line(TWO_HAPS, [20, 40], 80, [1, 2, 79]) == "xxqq___x"
    assert line(TWO_HAPS, [0, 0], 0) == "qqqqqqqq"
    assert line(TWO_HAPS, [20, 40], 80, range(20)) == "xxxxxxxx"


@given(st.lists(st.integers(0, 300), min_size=4, max_size=4).map(sorted))
def test_the_squares_are_the_same_however_many_haps_there_are(times):
    first, between, last, gyul = times
    assert line(TWO_HAPS, [first, last], gyul) == line(THREE_HAPS, [first, between, last], gyul)
    assert line(TWO_HAPS, [], gyul) == line(THREE_HAPS, [first, last], gyul) == "........"


def test_zones_26_hours_apart_can_be_two_dailies_apart_and_both_are_open():
    now = at("2026-01-05T11:00")
    east, west = (daily.day_at(now, zone_of(key)) for key in ("Pacific/Kiritimati", "UTC-12:00"))
    assert (east, west, daily.oldest_open(now)) == (6, 4, 4)
    assert daily.closes(4) == now + HOUR
    assert daily.day_at(now + HOUR, zone_of("UTC-14:00")) == 5


@pytest.mark.parametrize(
    ("zone", "day", "hours"),
    [("America/New_York", 67, 23), ("America/New_York", 305, 25), ("America/Santiago", 249, 23)],
)
def test_a_day_on_which_the_clocks_change_is_still_one_daily(zone, day, hours):
    begins, ends = (daily.begins(each, ZoneInfo(zone)) for each in (day, day + 1))
    assert ends - begins == hours * HOUR
    days = [daily.day_at(each, ZoneInfo(zone)) for each in (begins - 1, begins, ends - 1, ends)]
    assert days == [day - 1, day, day, day + 1]


def test_weeks_run_from_monday_and_months_reach_back_over_a_new_year():
    assert [daily.date_of(day) for day in (1, 366)] == [date(2026, 1, 1), date(2027, 1, 1)]
    assert [daily.week_of(11), daily.week_of(12, back=1)] == [range(5, 12)] * 2
    assert [daily.month_of(400, back) for back in (0, 2)] == [range(397, 425), range(335, 366)]


def test_an_ordinary_fast_run_and_a_small_field_are_not_unusual():
    assert Evidence(3000, 15_000, 0, 50, 55_000).unusual == []
    assert Evidence(3000, 15_000, 0, 2, 90_000).unusual == []
    assert Evidence(1200, 1200, 0, 50, 55_000).unusual == list(Unusual)
