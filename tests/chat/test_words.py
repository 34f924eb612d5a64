import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.game.tables import CHARACTERS
from triadbot.card_words import describe_comparison
from triadbot.chat.words import fitted, plain, stopwatch
from triadbot.features.daily.scoreboard_page import times_of
from triadbot.features.daily.standings import Ranked
from triadbot.game.grid import Comparison
from triadbot.language import speaking

ACTIVE = re.compile(r"<[@#t:a/]|@everyone|@here|://|discord\.gg/\w|:\w+:|\n|\u202e")
PIECES = [
    "<",
    "@",
    "#",
    "everyone",
    "here",
    "https",
    ":",
    "/",
    "discord.gg",
    "t",
    "1",
    "*",
    "_",
    "\\",
    "`",
    "\n",
    "\u202e",
]


@given(st.lists(st.sampled_from(PIECES)).map("".join) | st.text(CHARACTERS))
def test_no_escaped_name_can_mention_link_or_format(name):
    escaped = plain(name)
    assert not ACTIVE.search(escaped)
    assert not re.search(r"[\\*_~`|\[\]]", re.sub(r"\\.", "", escaped))


@pytest.mark.parametrize("name", ["Ann", "홍진호", "José 👩‍🚀"])
def test_an_ordinary_name_is_unchanged(name):
    assert plain(name) == name


@pytest.mark.parametrize(("millis", "shown"), [(5, "0.005 s"), (59999, "59.999 s"), (61005, "1:01.005")])
def test_times_keep_their_milliseconds(millis, shown):
    assert stopwatch(millis, exact=True) == shown


def test_what_does_not_fit_is_counted():
    assert fitted(["aaaa", "bbbb", "cccc"], 10, "{} more") == "aaaa\nbbbb\n1 more"


def test_times_read_to_the_tenth_and_get_their_milliseconds_only_to_part_a_tie():
    places = [Ranked(1, 1, "Ann", millis, 0) for millis in (41_000, 59_999, 61_005, 61_050)]
    assert times_of(places) == ["41.0 s", "59.9 s", "1:01.005", "1:01.050"]


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("# Ann", r"\# Ann"),
        (">>> Ann", r"\>>> Ann"),
        ("1. Ann", r"1\. Ann"),
        ("\u200b -# Ann", r"\-# Ann"),
        ("No. 1", "No. 1"),
    ],
)
def test_a_name_does_not_format_the_line_that_it_starts(name, shown):
    assert plain(name) == shown


@pytest.mark.parametrize("name", ["דנה", "سارة", "Ann ٣"])
def test_a_name_that_reads_right_to_left_is_isolated_from_the_score_beside_it(name):
    assert plain(name) == plain(f"\u2069{name}\u2067") == f"\u2068{name}\u2069"


def test_a_comparison_of_cards_is_worded_in_each_language_that_asks():
    comparison = Comparison("colour", ("red", "red", "blue"))
    assert describe_comparison(comparison) == "colour: two red, one blue"
    with speaking("ko"):
        assert not re.search("[a-z]", describe_comparison(comparison))
