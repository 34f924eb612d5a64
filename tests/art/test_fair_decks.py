from dataclasses import replace
from itertools import combinations

import pytest

from tests.art.samples import colours, disc, sample, saved
from triadbot.art.faces import BACKGROUNDS, FIGURE_INKS
from triadbot.art.fairness import Clash, Likeness, clashes, needs_marks
from triadbot.art.figures import FIGURES
from triadbot.art.uploads import prepare
from triadbot.game.cards import Deck, Look
from triadbot.game.designs import FOURTH_SEASON, Colour, Design, Shape


def as_design(deck):
    shapes, inks, backgrounds = (feature.values for feature in deck.features)
    return Design(
        deck,
        tuple(map(Shape, shapes)),
        tuple(Colour(name, FIGURE_INKS[name]) for name in inks),
        tuple(Colour(name, BACKGROUNDS[name]) for name in backgrounds),
    )


@pytest.mark.parametrize("design", [as_design(Deck.CLASSIC), as_design(Deck.FINALE), FOURTH_SEASON])
def test_the_built_in_decks_are_fair_and_need_no_marks(design):
    assert (clashes(design), needs_marks(design)) == ([], False)


def test_no_two_drawn_shapes_look_alike():
    assert clashes(replace(FOURTH_SEASON, shapes=tuple(map(Shape, FIGURES)))) == []


@pytest.mark.parametrize(
    ("change", "clash"),
    [
        ({"colours": colours(red="ff0000", crimson="dc143c", blue="0000ff")}, (Likeness.COLOURS, "red", "crimson")),
        (
            {"backgrounds": colours(black="000000", white="ffffff", ivory="fffff0")},
            (Likeness.BACKGROUNDS, "white", "ivory"),
        ),
        (
            {"colours": colours(red="ff0000", cream="fffdf0", blue="0000ff")},
            (Likeness.COLOUR_AND_BACKGROUND, "cream", "white"),
        ),
    ],
)
def test_colours_that_are_too_close_are_named(change, clash):
    assert clashes(replace(FOURTH_SEASON, **change)) == [Clash(*clash)]


def test_shapes_that_look_alike_are_named_but_inner_detail_tells_them_apart():
    shapes = (Shape("circle"), Shape("octagon", prepare(saved(disc(8)))), sample("emoji"))
    assert clashes(replace(FOURTH_SEASON, shapes=shapes)) == [Clash(Likeness.SHAPES, "circle", "octagon")]


@pytest.mark.parametrize("kind", [("silhouette", "off-centre JPEG", "16-bit grey"), ("line art", "huge hairlines")])
def test_one_drawing_in_different_files_is_one_shape(kind):
    found = clashes(replace(FOURTH_SEASON, shapes=tuple(map(sample, kind))))
    assert [(each.first, each.second) for each in found] == list(combinations(kind, 2))


@pytest.mark.parametrize(
    "change",
    [
        {"colours": colours(red="c03020", olive="607000", blue="0000ff")},
        {"colours": colours(orange="ffa500", green="008000", blue="2060e0")},
        {"backgrounds": colours(black="000000", pink="f0b0c0", mint="98d0c0")},
    ],
)
def test_everyone_gets_marks_where_only_full_colour_vision_tells_a_pair_apart(change):
    design = replace(FOURTH_SEASON, **change)
    assert (clashes(design), needs_marks(design)) == ([], True)
    assert Look(design=replace(design, needs_marks=True)).marks
