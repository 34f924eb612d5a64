import re
from contextlib import contextmanager, suppress
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.game.tables import CHARACTERS
from triadbot.chat.causes import explain
from triadbot.game.cards import Deck
from triadbot.game.causes import UnreadableError
from triadbot.game.formats.terms import MOST_GRIDS
from triadbot.game.grid import ANY_HAPS, Grid, deal
from triadbot.game.grid_text import read_grid, read_grids

CLASSIC = ["red circle on black", "blue square on grey", "yellow triangle on white"]
DEATHMATCH = ["two red lined ovals", "one blue clear diamond", "three green solid squiggles"]
EIGHT_MORE = "\n".join(map(str, Deck.CLASSIC.cards[1:9]))


@contextmanager
def refused(message):
    with pytest.raises(UnreadableError) as caught:
        yield
    assert re.search(message, explain(caught.value.cause))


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
        ("purple circle on white", "'purple' does not fit"),
        ("RED circle on black", "'red circle on black' is already on line 2"),
        ("red moon on black", "'red moon on black' is not from the same deck as .* on line 2"),
        ("green circle on black", "'green' does not fit"),
        ("black circle on red", "'red' does not fit"),
        ("red circle on white blue square on white", "'blue' does not fit"),
        ("red circle", "One of these words is missing: black, white, grey"),
        ("red on white", "The shape is missing"),
        ("4: red circle on white", "This is card 3 of the list, but it is numbered 4"),
    ],
)
def test_a_bad_card_is_refused_by_its_line_in_the_file(last, message):
    with refused(f"^Line 5: {message}"):
        read_grid(f"Title\r\n{CLASSIC[0]}\r\n\r\n{CLASSIC[1]}\r\n{last}")


def test_a_bad_card_in_pasted_alt_text_is_refused_by_its_place():
    with refused(r"^Line 1, item 2: 'sqare'"):
        read_grid("1: red circle on black; 2: blue sqare on grey; 3: red circle on white")


def test_a_number_with_a_full_stop_is_never_a_quantity():
    with refused(r"^Line 1: One of these words is missing: one, two, three"):
        read_grid("1. red lined oval\n2. two red lined ovals\n3. three red lined ovals")


@pytest.mark.parametrize(
    "first", ["red cirle on black", "rde cirlce on blakc", "purple star on pink", "red", "1: ???", "tow red lnied ovls"]
)
def test_a_mistyped_first_card_is_not_taken_for_a_title(first):
    with refused(r"^Line 1: "):
        read_grid(f"{first}\n{EIGHT_MORE}")


@pytest.mark.parametrize(
    ("text", "message"), [("", "no cards"), ("Round 1", "no cards"), ("\n".join(CLASSIC[:2]), "Line 2: .* at least 3")]
)
def test_too_few_cards_are_refused(text, message):
    with refused(message):
        read_grid(text)


@given(
    st.lists(st.sampled_from([*CLASSIC, *DEATHMATCH, "on", "2", "ovals", *"\n; :."]) | st.text(CHARACTERS)).map("".join)
)
def test_no_text_raises_anything_else(text):
    with suppress(UnreadableError):
        assert len(read_grid(text).cards) >= 3


WORDINGS = [
    "{back} background, {colour} {shape}",
    "{back} background {colour} {shape}",
    "{colour} {shape} with {back} background",
    "{colour} {shape}, {back} bg",
    "{colour} {shape} ({back} BG)",
    "{shape} {colour} background {back}",
    "on {back}: a {colour} {shape}",
    "Shape: {shape}, Colour: {colour}, Background: {back}",
    "**Background:** {back} **Color:** {colour} **Object:** {shape}",
    "bg={back}; colour={colour}; shape={shape}",
    "{back} / {colour} / {shape}",
    "{shape};{colour};{back}",
]


def worded(card, wording):
    return wording.format(**dict(zip(("shape", "colour", "back"), card.words, strict=True)))


@pytest.mark.parametrize("deck", [Deck.CLASSIC, Deck.FINALE])
@pytest.mark.parametrize("wording", WORDINGS)
def test_every_card_is_read_in_other_wordings(deck, wording):
    assert read_grid("\n".join(worded(card, wording) for card in deck.cards)).cards == deck.cards


@pytest.mark.parametrize(
    "line", ["red background, grey moon", "red background grey moon", "grey moon on red", "colour: black, grey moon"]
)
def test_a_word_is_never_moved_to_another_feature_than_the_text_gives_it(line):
    with refused("^Line 1: '(red|black)' does not fit"):
        read_grid(f"{line}\nred UFO on black\nred robot on black")


def test_the_words_of_set_are_read():
    text = "two purple striped ovals\none red open diamond\n3x green filled squiggle"
    assert names(text) == ["two blue lined ovals", "one red clear diamond", "three green solid squiggles"]
    with refused("^Line 4: Purple stands for blue"):
        read_grid(text + "\none blue open oval")


@pytest.mark.parametrize("deck", Deck)
@pytest.mark.parametrize("between", [", ", "\t", " | ", ";", "    ", " / "])
@pytest.mark.parametrize("start", ["", "Row {}: ", "{}.\t"])
def test_a_line_may_hold_a_row_of_the_grid(deck, between, start):
    grid = deal(deck, ANY_HAPS, Random(1))
    rows = [grid.cards[row * deck.columns : (row + 1) * deck.columns] for row in range(3)]
    lines = [start.format(number) + between.join(map(str, row)) for number, row in enumerate(rows, 1)]
    assert read_grid("\n".join(lines)) == grid


def test_a_row_that_lacks_a_card_is_refused():
    cards = list(map(str, Deck.CLASSIC.cards))
    with refused("^Line 2: This row is shorter"):
        read_grid("\n".join(", ".join(row) for row in (cards[:3], cards[3:5], cards[6:9])))


@pytest.mark.parametrize("deck", Deck)
@pytest.mark.parametrize("between", [";", ",", "\t", " | "])
def test_a_spreadsheet_is_read_by_its_header(deck, between):
    grids = [deal(deck, ANY_HAPS, Random(seed)) for seed in range(2)]
    rows = [["Grid", *(feature.name for feature in deck.features[::-1]), "Number", "Notes"]]
    for name, grid in zip("AB", grids, strict=True):
        rows += [[name, *card.words[::-1], f"{at}.0", '"red; or, not"'] for at, card in enumerate(grid.cards, 1)]
    assert read_grids("\n".join(between.join(row) for row in rows)) == grids


def test_a_cell_under_the_wrong_heading_is_refused():
    with refused("^Line 2: 'red' does not fit"):
        read_grid("object;colour;background\nmoon;grey;red\nUFO;red;black\nrobot;red;black")


@given(
    st.lists(st.tuples(st.sampled_from(Deck), st.integers()), min_size=1, max_size=4),
    st.sampled_from(["\n", "Grid {}:\n\n", "## Round {}\n", "---\n", "Grid {}: ", "Red vs Blue, game {}\n"]),
    st.sampled_from(["\n", "\n\n", "; "]),
    st.booleans(),
    st.sampled_from(["", "\nGood luck!", "Answers on Friday, red team first."]),
)
def test_grids_are_read_from_a_whole_post(deals, heading, between, numbered, ending):
    grids = [deal(deck, ANY_HAPS, Random(seed)) for deck, seed in deals]
    listed = [between.join(grid.lines() if numbered else map(str, grid.cards)) for grid in grids]
    text = "".join(f"{heading.format(number)}{cards}\n" for number, cards in enumerate(listed, 1)) + ending
    assert read_grids(text) == grids
    if len(grids) == 1:
        assert read_grid(text) == grids[0]
    else:
        with refused("A second grid begins here"):
            read_grid(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"Grid 1\n{EIGHT_MORE}\nGrid 2\n{EIGHT_MORE}", "^Line 9: This grid ends at card 8, and a full one .* 9"),
        (f"{EIGHT_MORE}\n\n{EIGHT_MORE}", "^Line 17: This grid ends at card 16"),
        (f"{EIGHT_MORE}\nred sqaure", "^Line 9: 'sqaure'"),
        ("Good luck!", "no cards"),
        ("word\n" * 5000, "too long"),
    ],
    ids=["short", "run together", "mistyped last", "none", "huge"],
)
def test_a_hosts_grids_must_be_full(text, message):
    with refused(message):
        read_grids(text)


def test_a_remark_between_cards_is_refused():
    with refused("^Line 3: 'oops'"):
        read_grid(f"{CLASSIC[0]}\n{CLASSIC[1]}\noops\n{CLASSIC[2]}")


def test_a_file_can_hold_as_many_of_the_largest_grids_as_a_match_takes():
    grid = deal(Deck.DEATHMATCH, ANY_HAPS, Random(1))
    assert read_grids("\n".join(["Next grid", *grid.lines(), ""] * MOST_GRIDS)) == [grid] * MOST_GRIDS


SHEET = "shape,colour,background,{}\r\ncircle,red,black,{}\r\nsquare,blue,grey,\r\ntriangle,yellow,white,last\r\n"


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
