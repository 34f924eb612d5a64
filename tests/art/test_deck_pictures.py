import sys
from dataclasses import replace

import pytest

from tests.art.samples import colours, design_of, opened, sample
from triadbot.art import tiles
from triadbot.art.drill import drill_picture, miss_picture
from triadbot.art.faces import Cut
from triadbot.art.grids import design_picture, face_down_picture, grid_picture
from triadbot.art.palette import PANEL, RED, ink_for
from triadbot.art.picture import sheet_picture
from triadbot.art.trios import Row, trios_picture
from triadbot.game.cards import Deck, Look
from triadbot.game.designs import FOURTH_SEASON, Shape
from triadbot.game.drill import Miss
from triadbot.game.grid import Grid

GRID = Grid.from_indexes(Deck.FINALE, (0, 13, 26, 1, 5, 9, 15, 19, 23))
PAIR, OTHERS = GRID.cards[:2], GRID.cards[2:6]
DRAWINGS = {
    "grid": lambda look: grid_picture(GRID, look=look),
    "example": lambda look: grid_picture(GRID, look=look, caption="Example"),
    "trios": lambda look: trios_picture(GRID, [Row((1, 2, 4), explained=True)], title="Trios", look=look),
    "drill": lambda look: drill_picture(PAIR, OTHERS, look=look),
    "miss": lambda look: miss_picture(Miss(PAIR, OTHERS[1]), look=look),
    "sheet": lambda look: sheet_picture(face_down_picture(Deck.FINALE, "Next"), grid_picture(GRID, look=look)),
    "deck": lambda look: design_picture(look.design),
}


def colours_in(picture):
    return {colour for _, colour in opened(picture).getcolors()}


@pytest.mark.parametrize("kind", DRAWINGS)
def test_every_picture_has_the_decks_colours_and_its_words(kind):
    design = design_of(sample("emoji"), Shape("cloud"), Shape("lightning bolt"))
    picture = DRAWINGS[kind](Look(design=design))
    assert set(map(ink_for, (*design.colours, *design.backgrounds))) <= colours_in(picture)
    assert RED not in colours_in(picture)
    assert all(word in picture.alt for word in ("emoji", "cloud", "teal", "night"))
    assert not any(word in picture.alt for word in ("moon", "robot", "green", "black"))


@pytest.mark.parametrize("marks", [False, True])
def test_all_27_cards_differ_and_with_marks_even_if_their_colours_do_not(marks):
    alike = colours(green="00a000", gold="00a000", grey="00a000")
    look = Look(marks, replace(FOURTH_SEASON, colours=alike) if marks else FOURTH_SEASON)
    cut = tiles.large_cut(Deck.CLASSIC)
    assert len({tiles.card_tile(card, cut, look).tobytes() for card in Deck.CLASSIC.cards}) == 27


def test_the_heaviest_marked_grid_of_the_fourth_season_is_within_27_kb():
    heaviest = Grid.from_indexes(Deck.CLASSIC, [3, 2, 15, 12, 0, 8, 9, 5, 6])
    assert len(grid_picture(heaviest, look=Look(True, FOURTH_SEASON)).png) <= 27_000


def test_a_sheet_refuses_to_draw_one_deck_in_the_colours_of_another():
    looks = Look(design=FOURTH_SEASON), Look(design=design_of(*FOURTH_SEASON.shapes))
    with pytest.raises(ValueError, match="one palette"):
        sheet_picture(*(grid_picture(GRID, look=look) for look in looks))


def test_a_deck_that_is_no_longer_drawn_is_let_go():
    cut, first = Cut(24, 28, 4, 2, PANEL), replace(FOURTH_SEASON, name="first")
    held_here = sys.getrefcount(first)
    tiles.card_tile(Deck.CLASSIC.cards[0], cut, Look(design=first))
    assert sys.getrefcount(first) > held_here
    for number in range(tiles.TILES_KEPT // 16):
        for card in Deck.CLASSIC.cards[:16]:
            tiles.card_tile(card, cut, Look(design=replace(FOURTH_SEASON, name=str(number))))
    assert sys.getrefcount(first) == held_here
