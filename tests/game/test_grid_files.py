"""Grids from spreadsheets and forums, and in other players' words."""

import pytest

from triadbot.game.causes import UnreadableError
from triadbot.game.grid_text import read_grid

CLASSIC = ["red circle on black", "blue square on grey", "yellow triangle on white"]
DEATHMATCH = ["two red lined ovals", "one blue clear diamond", "three green solid squiggles"]
SHEET = "shape,colour,background,{}\r\ncircle,red,black,{}\r\nsquare,blue,grey,\r\ntriangle,yellow,white,last\r\n"


def names(text):
    return [str(card) for card in read_grid(text).cards]


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("heading", ["notes", '"notes\n(optional)"'])
@pytest.mark.parametrize(
    "note", ['"hard one\nkeep it"', '"a,\r\n\r\n""b"""', '"was\nsquare,red,white"', '5" tall', '"never closed']
)
def test_a_spreadsheets_notes_may_hold_anything(separator, heading, note):
    assert names(SHEET.format(heading, note).replace(",", separator)) == CLASSIC


def test_notes_may_stand_beside_whole_cards():
    assert names('no,card,notes\n1,{},"keep\nthis"\n2,{},\n3,{},too easy'.format(*CLASSIC)) == CLASSIC


def test_a_mistake_after_a_note_of_several_lines_is_given_its_own_line():
    with pytest.raises(UnreadableError) as caught:
        read_grid(SHEET.format("notes", '"a\nb\nc"').replace("square", "sqare"))
    assert caught.value.cause.line == 5


@pytest.mark.parametrize(
    "style",
    [
        "[i]{0}[/i]. {1}",
        "[color=red]{0}:[/color] {1}",
        "{0}: [COLOR=#FF0000][B]{1}[/B][/COLOR]",
        '[size=150][font="Courier New"]{1}[/font][/size]',
        "[*]{1}",
        "[tr][td]{0}[/td][td]{1}[/td][/tr]",
        '<li><span style="color: red">{1}</span></li>',
        "[{0}] {1}",
    ],
)
def test_a_forums_tags_are_passed_over(style):
    cards = "\n".join(style.format(*each) for each in enumerate(CLASSIC, 1))
    assert names(f"[quote=Ann][list]\n{cards}\n[/list][/quote]") == CLASSIC


def test_brackets_that_are_never_closed_as_tags_are_part_of_the_card():
    assert names("\n".join(["[color=red] [shape=circle] [background=black]", *CLASSIC[1:]])) == CLASSIC


@pytest.mark.parametrize("card", ["[color=red]circle[/color] on black", "[s]red circle on black[/s]"])
def test_a_tag_gives_no_colour_and_a_struck_card_is_not_taken(card):
    with pytest.raises(UnreadableError):
        read_grid("\n".join([CLASSIC[1], card, CLASSIC[2]]))


@pytest.mark.parametrize(
    "word", ["half-filled", "half filled", "half-full", "semi-filled", "partly shaded", "cross-hatched", "shaded"]
)
def test_other_words_for_a_striped_card_are_read_as_lined(word):
    assert names("\n".join(DEATHMATCH).replace("lined", word)) == DEATHMATCH


def test_shaded_is_refused_where_it_may_mean_solid():
    with pytest.raises(UnreadableError) as caught:
        read_grid("\n".join(DEATHMATCH).replace("solid", "shaded"))
    assert (caught.value.cause.line, caught.value.cause.facts) == (3, {"word": "shaded"})
