from types import SimpleNamespace

import pytest

from triadbot.chat.times import zone_choices
from triadbot.resources import data_text
from triadbot.zones.finding import find_zone, suggest_zones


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
