from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from triadbot.game.cards import Deck
from triadbot.game.grid import Grid
from triadbot.game.grid_text import GridTextError, read_grid

CLASSIC = ["red circle on black", "blue square on grey", "yellow triangle on white"]
DEATHMATCH = ["two red lined ovals", "one blue clear diamond", "three green solid squiggles"]
EIGHT_MORE = "\n".join(map(str, Deck.CLASSIC.cards[1:9]))


def names(text):
    return [str(card) for card in read_grid(text).cards]


@pytest.mark.parametrize("deck", Deck)
@pytest.mark.parametrize("between", ["\n", "\r\n", "\r", "\n \n", "; "])
def test_every_card_is_read_back_from_its_alt_text(deck, between):
    grid = Grid(deck.cards[::-1])
    assert read_grid(between.join(grid.lines())) == grid


@pytest.mark.parametrize("cards", [CLASSIC, DEATHMATCH])
@pytest.mark.parametrize(
    "style", ["{1}", "{0}. {1}", "{0}){1}", "{0}\t{1}", "- {1}", "• {1}.", '"{0}","{1}"', "**Card {0}:** {1};"]
)
def test_numbering_bullets_and_case_are_free(cards, style):
    assert names("\n".join(style.format(*each) for each in enumerate(cards, 1)).upper()) == cards


@pytest.mark.parametrize(
    "title", ["Round 3\n", "# Round one\n=====\n", "2026-01-05\nFor the red team\n", "Answers: ", "\ufeff```\n"]
)
def test_a_title_is_passed_over(title):
    assert names(f"{title}1: {CLASSIC[0]}\n{CLASSIC[1]}\n{CLASSIC[2]}") == CLASSIC


def test_characters_that_nobody_sees_are_ignored():
    assert names("\x1b[1;32m" + "\x1b[0m\n".join(CLASSIC).replace("circle", "cir\u00adcle\u200b")) == CLASSIC


def test_small_changes_of_wording_are_read():
    assert names("a red circle on a black background\nblue,square,gray\nyellow\u00a0triangles on white") == CLASSIC


@pytest.mark.parametrize(
    "text",
    [
        "2 red lined ovals\n1 blue clear diamond\n3 green solid squiggles",
        "1: 2 red lined ovals\n2: 1 blue clear diamond\n3: 3 green solid squiggles",
        "1 2 red lined oval\n2 1 clear blue diamond\n3 3 solid green squiggle",
    ],
)
def test_a_quantity_may_be_a_digit(text):
    assert names(text) == DEATHMATCH


@pytest.mark.parametrize(
    ("last", "message"),
    [
        ("red cirle on white", r"'cirle' is not a word on any card \(the nearest is 'circle'\)"),
        ("purple circle on white", "'purple' is not a word"),
        ("RED circle on black", "red circle on black is already on line 2"),
        ("red moon on black", "red moon on black is a finale card, but line 2 is from the classic deck"),
        ("green circle on black", "'green' does not fit"),
        ("black circle on red", "'red' does not fit"),
        ("red circle on white blue square on white", "'blue' does not fit"),
        ("red circle", "the background is missing"),
        ("red on white", "the shape is missing"),
        ("4: red circle on white", "this is card 3 of the list, but it is numbered 4"),
    ],
)
def test_a_bad_card_is_refused_by_its_line_in_the_file(last, message):
    with pytest.raises(GridTextError, match=f"^Line 5: {message}"):
        read_grid(f"Title\r\n{CLASSIC[0]}\r\n\r\n{CLASSIC[1]}\r\n{last}")


def test_a_bad_card_in_pasted_alt_text_is_refused_by_its_place():
    with pytest.raises(GridTextError, match=r"^Line 1, item 2: 'sqare'"):
        read_grid("1: red circle on black; 2: blue sqare on grey; 3: red circle on white")


def test_a_number_with_a_full_stop_is_never_a_quantity():
    with pytest.raises(GridTextError, match=r"^Line 1: the quantity is missing"):
        read_grid("1. red lined oval\n2. two red lined ovals\n3. three red lined ovals")


@pytest.mark.parametrize(
    "first", ["red cirle on black", "rde cirlce on blakc", "purple star on pink", "red", "1: ???", "tow red lnied ovls"]
)
def test_a_mistyped_first_card_is_not_taken_for_a_title(first):
    with pytest.raises(GridTextError, match=r"^Line 1: "):
        read_grid(f"{first}\n{EIGHT_MORE}")


@pytest.mark.parametrize(
    ("text", "message"), [("", "no cards"), ("Round 1", "no cards"), ("\n".join(CLASSIC[:2]), "Line 2: .* at least 3")]
)
def test_too_few_cards_are_refused(text, message):
    with pytest.raises(GridTextError, match=message):
        read_grid(text)


@given(st.lists(st.sampled_from([*CLASSIC, *DEATHMATCH, "on", "2", "ovals", *"\n; :."]) | st.text()).map("".join))
def test_no_text_raises_anything_else(text):
    with suppress(GridTextError):
        assert len(read_grid(text).cards) >= 3
