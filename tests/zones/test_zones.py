from datetime import UTC
from types import SimpleNamespace

import pytest

from triadbot.chat.times import read_at, read_time_of_day, read_zone, zone_choices, zone_understood
from triadbot.errors import PlayerError
from triadbot.resources import data_text
from triadbot.zones.finding import find_zone, suggest_zones

NOW = 1_798_207_200_000  # 2026-12-25 14:00 UTC


@pytest.mark.parametrize(
    ("key", "texts"),
    [
        ("UTC", ["utc", "GMT", "UTC+0", "Z"]),
        (
            "America/New_York",
            [" america / new york ", "EST", "edt", "Eastern Standard Time", "New York City", "Boston"],
        ),
        ("America/Chicago", ["CST", "Central Time", "Houston"]),
        ("America/Denver", ["MST", "Mountain Daylight Time"]),
        ("America/Los_Angeles", ["PT", "Pacific Time", "San Francisco", "Seattle time"]),
        ("America/Sao_Paulo", ["São Paulo", "Rio de Janeiro"]),
        ("America/Argentina/Buenos_Aires", ["buenos aires", "Argentina"]),
        ("Europe/London", ["BST", "UK", "U.K.", "United Kingdom", "British Summer Time"]),
        ("Europe/Berlin", ["EUROPE/BERLIN", "CEST", "Germany", "Munich", "Frankfurt"]),
        ("Europe/Madrid", ["Spain", "Valencia, Spain"]),
        (
            "Asia/Kolkata",
            ["India", "Mumbai", "Bangalore", "IST", "India Standard Time", "Mumbai · Asia/Kolkata · 19:30"],
        ),
        ("Asia/Shanghai", ["Beijing", "China"]),
        ("Asia/Seoul", ["seoul", "KST", "Korea", "South Korea", "Busan", "Korean Standard Time", "한국 시간"]),
        ("Asia/Tokyo", ["JST", "Japan", "Osaka"]),
        ("Australia/Sydney", ["AEST", "AEDT"]),
        ("UTC+02:00", ["UTC+2", "gmt +2", "+0200"]),
        ("UTC-05:00", ["GMT-5", "UTC−05:00"]),
        ("UTC+09:00", ["+09:00", "+9"]),
        ("UTC+05:30", ["UTC+5:30", "+530", "UTC+5.5"]),
    ],
)
def test_a_zone_is_found_and_offered_first_however_it_is_named(key, texts):
    assert {text: str(find_zone(text)) for text in texts} == dict.fromkeys(texts, key)
    assert {text: suggest_zones(text)[0][0] for text in texts} == dict.fromkeys(texts, key)


@pytest.mark.parametrize(
    "text",
    ["", "Europe", "Mars/Olympus", "USA", "Paris, Texas", "UTC+15", "localtime", "../UTC", "\0", "\ud800", "a" * 6000],
    ids=lambda text: ascii(text[:20]),
)
def test_what_names_no_one_zone_finds_none(text):
    assert find_zone(text) is None


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("", "UTC"),
        ("new", "America/New_York"),
        ("SE", "Asia/Seoul"),
        ("USA", "America/New_York"),
        ("Tokio", "Asia/Tokyo"),
    ],
)
def test_the_likeliest_zone_is_suggested_first(text, first):
    assert suggest_zones(text)[0][0] == first


@pytest.mark.parametrize("text", ["", "a", "europe/"])
def test_suggestions_fit_the_autocomplete_and_can_all_be_chosen(text):
    keys = [key for key, _ in suggest_zones(text)]
    assert len(keys) == 25
    assert [str(find_zone(key)) for key in keys] == keys


def test_zones_whose_sign_is_reversed_are_not_suggested():
    assert suggest_zones("gmt+5") == [("UTC+05:00", "")]
    assert not [key for key, _ in suggest_zones("etc/gm") if key.startswith("Etc/")]


def test_a_country_with_several_zones_is_refused_with_its_likeliest():
    with pytest.raises(PlayerError, match="`America/New_York`, `America/"):
        read_zone("United States")


def test_a_times_zone_is_in_its_text_or_the_option_or_else_the_usual_one():
    zones = [read_time_of_day(*typed, UTC).zone for typed in (("9pm EST", None), ("9pm", "KST"), ("9pm", None))]
    assert list(map(str, zones)) == ["America/New_York", "Asia/Seoul", "UTC"]
    assert read_time_of_day("<t:1798228800:t>", "Seoul", UTC).minute == 5 * 60
    with pytest.raises(PlayerError, match="two zones: America/New_York and Asia/Seoul"):
        read_time_of_day("9pm EST", "KST", UTC)


def test_the_reply_says_what_was_understood():
    assert zone_understood(read_zone("UTC+5:30"), NOW) == "UTC+05:30 (no summer time), where it is now 19:30"
    assert read_at("3pm EST", None, UTC, NOW).understood == (
        "<t:1798228800:F> (<t:1798228800:R>), which is 15:00 in America/New_York"
    )
    assert "`timezone` does not apply" in read_at("in 2 hours", "Seoul", UTC, NOW).understood


@pytest.mark.parametrize(
    ("key", "texts"),
    [
        ("America/New_York", ["NYC", "N.Y.C.", "Washington", "Washington, D.C.", "Ohio", "Atlanta, Georgia"]),
        ("America/Los_Angeles", ["California", "SF", "Seattle, Washington", "샌프란시스코"]),
        ("America/Chicago", ["Austin, Texas"]),
        ("America/Toronto", ["Ottawa", "Ontario"]),
        ("Asia/Seoul", ["부산", "부산광역시", "제주", "대구 시간"]),
        ("Pacific/Auckland", ["Wellington", "웰링턴"]),
        ("Pacific/Honolulu", ["HST", "Hawaii"]),
        ("Australia/Sydney", ["New South Wales"]),
        ("Europe/Zurich", ["Bern"]),
        ("Asia/Tbilisi", ["Georgia"]),
        ("Asia/Kolkata", ["New Delhi"]),
        ("Pacific/Palau", ["Melekeok"]),
        ("America/Costa_Rica", ["San José, Costa Rica"]),
    ],
)
def test_capitals_states_and_short_and_korean_names_are_found(key, texts):
    assert {text: str(find_zone(text)) for text in texts} == dict.fromkeys(texts, key)


def test_a_state_with_two_times_is_not_guessed_and_offers_the_commoner_first():
    assert find_zone("Texas") is None
    assert [key for key, _ in suggest_zones("Texas")] == ["America/Chicago", "America/Denver"]


def test_every_listed_city_is_found():
    cities = [line.split("\t")[0] for line in data_text("cities.tsv").splitlines() if not line.startswith("#")]
    assert [city for city in cities if not find_zone(city)] == []


@pytest.mark.parametrize("typed", ["", "utc+2", "-3:30", "gmt", "est", "cet", "tex", "united", "부", "a", "us/", "z"])
async def test_a_suggestions_label_means_the_same_as_its_value(typed):
    choices = await zone_choices(SimpleNamespace(id=1 << 60), typed)
    assert choices
    assert [str(find_zone(each.name)) for each in choices] == [str(find_zone(each.value)) for each in choices]
    assert all(find_zone(each.value) for each in choices)
