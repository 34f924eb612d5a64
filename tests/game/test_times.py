from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from triadbot.game.days import write_time
from triadbot.game.moments import read_moment
from triadbot.game.times import ClockTime, TimeFlaw, UnclearTimeError, read_time
from triadbot.zones.finding import find_zone

BERLIN = ZoneInfo("Europe/Berlin")
NOW = int(datetime(2026, 12, 25, 15, tzinfo=BERLIN).timestamp()) * 1000  # A Friday.


def in_berlin(text):
    at = read_moment(text, NOW, lambda name: find_zone(name) if name else BERLIN)
    return f"{datetime.fromtimestamp(at / 1000, BERLIN):%Y-%m-%d %H:%M}"


def cause(read, text):
    with pytest.raises(UnclearTimeError) as raised:
        read(text)
    return raised.value.cause


@pytest.mark.parametrize(
    ("written", "texts"),
    [
        ("09:00", ["9", "09", "9am", "9 A.M.", "900", "9h", "at 9 o'clock", " ９ "]),
        ("09:30", ["0930", "930", "9.30", "9 30", "9:30a", "09:30:00"]),
        ("21:00", ["21", "9 pm", "9PM", "2100", "21h", "21시", "오후 9시", "밤 9시", "9 in the evening"]),
        (
            "21:30",
            [
                "9:30pm",
                "21.30",
                "21h30",
                "21 h 30",
                "9:30 p.m.",
                "930pm",
                "9:30\u202fPM",
                "21:30 pm",
                "저녁 9시 반",
                "21시 30분",
            ],
        ),
        ("00:00", ["0", "12am", "midnight", "12 midnight", "24:00", "0000", "자정", "밤 12시"]),
        ("00:30", ["12:30am", "0:30", "030"]),
        ("12:00", ["12", "12pm", "Noon", "midday", "12:00 noon", "정오", "낮 12시"]),
    ],
)
def test_a_time_is_read_as_people_type_it(written, texts):
    assert {text: write_time(read_time(text).minute % 1440) for text in texts} == dict.fromkeys(texts, written)


@pytest.mark.parametrize(
    ("text", "zone"),
    [
        ("9pm EST", "est"),
        ("21:00 (UTC+2)", "utc+2"),
        ("21:00+09:00", "+09:00"),
        ("21:00 -05:00", "-05:00"),
        ("21 Paris", "paris"),
        ("21 Amsterdam", "amsterdam"),
        ("21:00 PT", "pt"),
        ("21 Hong Kong", "hong kong"),
        ("9 p.m. in New York", "new york"),
        ("21시 KST", "kst"),
    ],
)
def test_a_time_may_name_its_zone(text, zone):
    assert read_time(text) == ClockTime(21 * 60, zone)


@pytest.mark.parametrize(
    ("wanted", "texts"),
    [
        (TimeFlaw.NOT_A_TIME, ["", "@everyone", "9:5", "9.5", "-9", "9-10", "9:00-10:00", "9" * 5000]),
        (TimeFlaw.NO_SUCH_TIME, ["25", "9:60", "24:01", "25시"]),
        (TimeFlaw.WRONG_HALF, ["13am", "0pm", "오전 15시"]),
    ],
)
def test_what_is_no_time_has_a_cause(wanted, texts):
    assert {text: cause(read_time, text) for text in texts} == dict.fromkeys(texts, wanted)


def test_every_written_time_is_read_back():
    assert [read_time(write_time(minute)).minute for minute in range(1440)] == list(range(1440))


@pytest.mark.parametrize(
    ("wanted", "texts"),
    [
        ("2026-12-25 21:00", ["21:00", "today at 9pm", "tonight 9", "Fri 21:00", "3pm EST", "오늘 밤 9시", "in 6h"]),
        ("2026-12-25 21:00", ["this evening at 9", "<t:1798228800:F>", "<t:1798228800>", "2026-12-25T15:00-05:00"]),
        ("2026-12-26 09:00", ["9", "tomorrow morning 9", "9am tomorrow"]),
        ("2026-12-26 00:00", ["midnight", "tonight at midnight", "Friday 24:00"]),
        ("2026-12-26 21:00", ["tomorrow 9pm", "Sat 21:00", "on Saturday, 9 pm", "내일 오후 9시", "토요일 21시"]),
        ("2027-01-01 09:00", ["Friday 9am", "next fri at 9"]),
        ("2027-01-09 21:00", ["2027-01-09 21:00", "Jan 9 9pm", "9 January 2027, 21:00", "Sat 9th Jan at 21"]),
        ("2027-01-09 21:00", ["1월 9일 21시", "2027-01-09T20:00:00Z", "9pm on the 9th of January", "21:00 Jan 9"]),
        ("2027-01-20 21:00", ["20/1 21:00", "1/20/27 9pm", "20.01.2027 21:00"]),
        ("2027-07-01 21:00", ["July 1 3pm EST", "2027-07-01 21:00"]),
        ("2026-12-25 17:00", ["in 2 hours", "2 hours from now", "2시간 후", "in 120 min", "2 hours"]),
        ("2026-12-25 16:30", ["in 1h30m", "in an hour and 30 minutes", "in 1.5 hours", "1시간 30분 뒤"]),
        ("2026-12-25 17:00", ["2h", "2 h", "2 hrs", "2hr", "+2h", "120m", "two hours", "2시간", "두 시간 뒤"]),
        ("2026-12-25 16:30", ["1h30m", "1h 30m", "1h30", "1.5h", "an hour and a half", "한 시간 반 뒤", "90분"]),
        ("2026-12-25 16:00", ["한 시간 뒤", "한시간 후에", "in one hour", "an hour", "after 1h"]),
        ("2026-12-25 15:30", ["30m", "30 mins", "in half an hour", "30분 있다가"]),
        ("2026-12-27 15:00", ["2 days", "2d", "48h", "이틀 뒤", "2일 후"]),
        ("2027-01-01 15:00", ["1w", "a week", "일주일 뒤", "1주일 후"]),
        ("2026-12-25 21:00", ["21h", "21h00", "2100 hrs", "2100h", "today 21h", "오후 아홉 시", "nine pm"]),
        ("2026-12-26 09:00", ["09h", "9h00", "0900 hrs", "tomorrow 9h"]),
        ("2026-12-25 20:00", ["today at 8", "today 8:00", "오늘 8시", "Dec 25 at 8", "this week Friday 8"]),
        ("2026-12-26 21:00", ["이번 주 토요일 21시", "이번주 토 21시", "이번 토요일에 21시", "Sat this week 9pm"]),
        ("2027-01-02 21:00", ["다음 주 토요일 21시", "다음주 토요일 밤 9시", "next week Saturday 9pm"]),
        ("2027-01-09 21:00", ["1월 9일(토) 21시", "1월 9일 (토요일) 21시", "2027. 1. 9.(토) 21:00", "Jan 9 (Sat) 9pm"]),
        ("2026-12-27 21:00", ["in 2 days at 9pm", "이틀 뒤 21시", "12월 27일 일 21시", "이번 주 일요일 21시"]),
    ],
)
def test_a_moment_is_read_as_people_type_it(wanted, texts):
    assert {text: in_berlin(text) for text in texts} == dict.fromkeys(texts, wanted)


@pytest.mark.parametrize(
    ("wanted", "texts"),
    [
        (TimeFlaw.NOT_A_MOMENT, ["", "soon", "in a bit", "9-10", "next week 9pm"]),
        (TimeFlaw.NO_TIME, ["tomorrow", "Saturday", "2027-01-09", "tonight"]),
        (TimeFlaw.NO_SUCH_DATE, ["2027-02-30 9pm", "31 April 9pm", "13/13 9pm"]),
        (TimeFlaw.DAY_OR_MONTH, ["1/9 21:00", "09.01.2027 21:00"]),
        (TimeFlaw.WRONG_WEEKDAY, ["Sun 9 Jan 21:00", "1월 9일(일) 21시"]),
        (
            TimeFlaw.PAST,
            [
                "today 9am",
                "today 08:00",
                "today at 2",
                "이번 주 월요일 21시",
                "2020-01-01 9",
                "<t:5>",
                "0001-01-01 0:00",
            ],
        ),
        (TimeFlaw.TOO_FAR, ["2030-01-01 9", "in 999 weeks", "9999-12-31 24:00"]),
    ],
)
def test_what_is_no_moment_has_a_cause(wanted, texts):
    assert {text: cause(in_berlin, text) for text in texts} == dict.fromkeys(texts, wanted)


PIECES = [
    *("in", "9", "31", "2027", "-", "/", ":", "pm", "sat", "next", "feb", "h"),
    *("시", "월", "일", "night", "today", "next week", "일 뒤", " "),
]


@given(st.lists(st.sampled_from(PIECES), max_size=8), st.sampled_from(["", " "]))
def test_any_text_is_a_moment_to_come_or_has_a_cause(pieces, space):
    try:
        at = read_moment(space.join(pieces), NOW, lambda _: BERLIN)
    except UnclearTimeError:
        return
    assert at >= NOW
