from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from triadbot.game.days import (
    daily_number,
    day_of,
    last_due,
    moment,
    next_due,
    zone_of,
)
from triadbot.game.times import read_time

HOUR = 3_600_000
DAY = timedelta(days=1)

# The zone, the day of the change, its length in hours, a time that is skipped or repeated, and when that falls due.
CLOCK_CHANGES = [
    ("America/New_York", date(2026, 3, 8), 23, "02:30", "2026-03-08 03:00-04:00"),
    ("America/New_York", date(2026, 11, 1), 25, "01:30", "2026-11-01 01:30-04:00"),
    ("Europe/Berlin", date(2026, 3, 29), 23, "02:30", "2026-03-29 03:00+02:00"),
    ("Europe/Berlin", date(2026, 10, 25), 25, "02:30", "2026-10-25 02:30+02:00"),
    ("Australia/Sydney", date(2026, 10, 4), 23, "02:00", "2026-10-04 03:00+11:00"),
    ("Australia/Sydney", date(2026, 4, 5), 25, "02:00", "2026-04-05 02:00+11:00"),
    ("America/Santiago", date(2026, 9, 6), 23, "00:00", "2026-09-06 01:00-03:00"),
    ("America/Santiago", date(2026, 4, 4), 25, "23:30", "2026-04-04 23:30-03:00"),
    ("America/Nuuk", date(2026, 3, 28), 23, "23:30", "2026-03-29 00:00-01:00"),
    ("Australia/Lord_Howe", date(2026, 10, 4), 23.5, "02:10", "2026-10-04 02:30+11:00"),
]


def instant(text):
    return int(datetime.fromisoformat(text).timestamp()) * 1000


def test_a_day_turns_at_the_zones_own_midnight():
    seoul = ZoneInfo("Asia/Seoul")
    midnight = moment(date(2026, 5, 2), 0, seoul)
    assert midnight == instant("2026-05-01 15:00Z")
    assert (day_of(midnight - 1, seoul), day_of(midnight, seoul)) == (date(2026, 5, 1), date(2026, 5, 2))


@pytest.mark.parametrize(("name", "day", "hours", "time", "due"), CLOCK_CHANGES)
def test_a_skipped_time_is_due_after_the_gap_and_a_repeated_one_the_first_time(name, day, hours, time, due):
    zone = ZoneInfo(name)
    assert moment(day, read_time(time).minute, zone) == instant(due)
    assert moment(day + DAY, 0, zone) - moment(day, 0, zone) == hours * HOUR


@pytest.mark.parametrize(("name", "day"), [change[:2] for change in CLOCK_CHANGES])
def test_every_time_falls_due_once_a_day_while_the_clocks_change(name, day):
    zone = ZoneInfo(name)
    for minute in [*range(0, 4 * 60, 30), 12 * 60, 23 * 60, 23 * 60 + 30, 23 * 60 + 59]:
        sweeps = range(moment(day - DAY, minute, zone), moment(day + 2 * DAY, minute, zone), HOUR // 2)
        answers = [last_due(minute, zone, now) for now in sweeps]
        assert answers == sorted(answers)
        dues = sorted(set(answers))
        assert [due_day for due_day, _ in dues] == [day - DAY, day, day + DAY]
        assert [next_due(minute, zone, due) for _, due in dues[:-1]] == dues[1:]


def test_a_time_is_due_from_its_very_millisecond():
    utc, nine = ZoneInfo("UTC"), instant("2026-05-02 09:00Z")
    assert next_due(540, utc, nine - 1) == last_due(540, utc, nine) == (date(2026, 5, 2), nine)
    assert last_due(540, utc, nine - 1) == (date(2026, 5, 1), nine - 24 * HOUR)
    assert next_due(540, utc, nine) == (date(2026, 5, 3), nine + 24 * HOUR)


@given(st.sampled_from(CLOCK_CHANGES), st.integers(0, 1439), st.integers(-30 * HOUR, 30 * HOUR))
def test_now_always_lies_between_the_last_due_moment_and_the_next(change, minute, offset):
    zone, now = ZoneInfo(change[0]), instant(change[-1]) + offset
    assert last_due(minute, zone, now)[1] <= now < next_due(minute, zone, now)[1]


def test_dailies_are_numbered_from_the_first_day_of_2026():
    assert (daily_number(date(2026, 1, 1)), daily_number(date(2027, 1, 1))) == (1, 366)


@pytest.mark.parametrize(("key", "hours"), [("Asia/Seoul", 9), ("UTC+05:30", 5.5), ("UTC-03:30", -3.5), ("EST", -5)])
def test_a_stored_zone_keeps_its_key_and_its_meaning(key, hours):
    zone = zone_of(key)
    assert str(zone) == key
    assert moment(date(2026, 7, 1), 0, zone) == instant("2026-07-01 00:00Z") - hours * HOUR
