from dataclasses import replace
from random import Random

import pytest

from triadbot.card_words import card_lines, why_not
from triadbot.game.alt_text import grid_in_any_words
from triadbot.game.card_text import Vocabulary
from triadbot.game.cards import Deck
from triadbot.game.causes import Flaw, UnreadableError
from triadbot.game.designs import FOURTH_SEASON, Colour, Design, Shape
from triadbot.game.grid import ANY_HAPS, Grid, deal
from triadbot.game.grid_text import read_grid, read_grids
from triadbot.language import speaking


def named(shapes, colours, backgrounds):
    inks = (tuple(Colour(name, (0, 0, 0)) for name in each.split(",")) for each in (colours, backgrounds))
    return Design("Ours", tuple(map(Shape, shapes.split(","))), *inks)


AWKWARD = named("orange,X,Jack-o'-lantern", "orange,purple,blue", "sky blue,blue,shaded")
KOREAN = named("고양이,용,큰 별", "빨강,파랑,노랑", "밤,눈,하늘")
OURS = replace(
    FOURTH_SEASON,
    name="Cup",
    shapes=(Shape("lightning bolt"), Shape("heart"), Shape("cloud")),
    colours=(Colour("sea green", (0, 124, 52)), Colour("gold", (252, 212, 0)), Colour("red", (255, 0, 0))),
)


def alt_text(grid, design=OURS):
    return "; ".join(grid.lines(design))


@pytest.mark.parametrize("deck", [Deck.CLASSIC, Deck.FINALE])
@pytest.mark.parametrize("design", [FOURTH_SEASON, AWKWARD, KOREAN])
def test_every_card_is_read_back_from_a_decks_own_words(design, deck):
    every_card, words = Grid(deck.cards), Vocabulary.of(design, deck)
    for between in ("\n", "; "):
        assert read_grid(between.join(every_card.lines(design)), words) == every_card
    grids = [deal(deck, ANY_HAPS, Random(seed)) for seed in range(3)]
    assert read_grids("\n\n".join("\n".join(grid.lines(design)) for grid in grids), words) == grids


def test_a_table_and_any_order_are_read_in_a_decks_own_words():
    words = Vocabulary.of(FOURTH_SEASON)
    table = "shape,colour,background\nsun,orange,black\nmoon,green,white\nstar,purple,gray"
    prose = "Suns, orange, black background\nwhite background green moon\nstar in purple on grey"
    assert read_grid(table, words) == read_grid(prose, words) == Grid.from_indexes(Deck.CLASSIC, (0, 13, 26))


@pytest.mark.parametrize(
    ("line", "flaw", "fact"),
    [
        ("red sun on black", Flaw.UNKNOWN_WORD, "red"),
        ("purpel star on black", Flaw.MISSPELT_WORD, "purple"),
        ("orange sun on black", Flaw.REPEATED_CARD, "orange sun on black"),
    ],
)
def test_a_refusal_quotes_the_decks_own_words(line, flaw, fact):
    with pytest.raises(UnreadableError) as raised:
        read_grid(f"1: orange sun on black\n2: green moon on white\n3: {line}", Vocabulary.of(FOURTH_SEASON))
    assert (raised.value.cause.flaw, raised.value.cause.line) == (flaw, 3)
    assert fact in raised.value.cause.facts.values()


def test_a_verdict_uses_the_decks_words_and_guesses_no_plural():
    grid = Grid.from_indexes(Deck.CLASSIC, (0, 4, 17))
    assert why_not(grid, (1, 2, 3), FOURTH_SEASON) == "shape: two suns, one moon"
    assert why_not(grid, (1, 2, 3), named("{wolf},elf,ox", "a,b,c", "d,e,f")) == "shape: {wolf}, {wolf}, elf"
    with speaking("ko"):
        assert card_lines(grid, KOREAN)[0] == "1: 밤 배경, 빨강 고양이"


@pytest.mark.parametrize(
    ("colours", "letters"),
    [
        ("green,gold,red", "GOR"),
        ("green,grey,red", "GER"),
        ("light blue,light green,écru", "LGE"),
        ("빨강,blue,노랑", "ABC"),
    ],
)
def test_each_colour_has_its_own_letter(colours, letters):
    assert "".join(named("a,b,c", colours, "d,e,f").letters) == letters


def test_the_haps_of_an_alt_text_are_found_without_its_deck():
    for seed in range(200):
        grid = deal(Deck.CLASSIC, ANY_HAPS, Random(seed))
        assert grid_in_any_words(alt_text(grid)).haps == grid.haps


@pytest.mark.parametrize(("right", "wrong"), [("heart", "haert"), ("9:", "8:"), ("; 9", "; gold heart on grey; 9")])
def test_a_doubtful_alt_text_is_not_read(right, wrong):
    two_shapes = alt_text(Grid.from_indexes(Deck.CLASSIC, range(0, 18, 2)))
    assert grid_in_any_words(two_shapes)
    assert grid_in_any_words(two_shapes.replace(right, wrong, 1)) is None
