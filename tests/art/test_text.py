import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from tests.game.tables import CHARACTERS
from triadbot.art import text
from triadbot.art.text import NAME, NAME_WIDTH, coverage, drawn_names, text_width

HAS_NOTO = text.can_draw("한")


@pytest.mark.parametrize(
    ("people", "drawn"),
    [
        ([("Ann", "ann1"), ("Bob  Lee", "bob")], ["Ann", "Bob Lee"]),
        ([("🍊", "orange"), ("🍋", "lemon")], ["orange", "lemon"]),
        ([("דנה", "dana"), ("\u3164", "blank")], ["dana", "blank"]),
        ([("Ann", "ann1"), ("ann", "ann2"), ("Bob", "bob")], ["ann1", "ann2", "Bob"]),
        ([("🍊", None), ("🍋", "")], ["#1", "#2"]),
        ([("Ann", None), ("Ann", None)], ["Ann #1", "Ann #2"]),
        ([("W" * 30 + "a", "first"), ("W" * 30 + "b", "second")], ["first", "second"]),
    ],
)
def test_a_name_is_drawn_as_it_is_or_else_the_username_is(people, drawn):
    assert drawn_names(people) == drawn


def test_chinese_and_korean_names_are_drawn_only_with_noto_and_are_never_respelt():
    people = [("李明", "liming"), ("王芳", "wangfang"), ("철수", "cs99")]
    names = drawn_names(people)
    assert names == [person[0 if HAS_NOTO else 1] for person in people]
    assert len({coverage(name, NAME).tobytes() for name in names}) == 3


NAMES = st.one_of(st.text(CHARACTERS, max_size=8), st.sampled_from(["Ann", "ann", "Ann #2", "#1", "🍊", "W" * 40]))


@given(st.lists(st.tuples(NAMES, st.none() | NAMES), max_size=6))
@example([("Ann #2", None), ("Ann", None), ("Ann", None)])
def test_everyone_is_told_apart_by_a_name_that_fits(people):
    names = drawn_names(people)
    assert len({coverage(name, NAME).tobytes() for name in names}) == len(people)
    assert all(name and text.can_draw(name) and text_width(name, NAME) <= NAME_WIDTH for name in names)


def test_a_character_that_no_font_has_is_left_out_and_not_drawn_as_a_box():
    assert coverage("A🍊\0B", NAME) == coverage("AB", NAME)


@given(st.text(CHARACTERS), st.integers(60, 400))
@example("W" * 5000, 100)
def test_a_line_keeps_to_its_width(text, width):
    assert coverage(text, NAME, width).width <= width
