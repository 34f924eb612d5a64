from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import combinations
from random import Random

import pytest
from PIL import Image, ImageChops, ImageStat

from benchmarks.drawing import baseline_png, difference, measure
from scripts.card_sheets import PHONE_WIDTH, VISIONS, write_sheets
from tests.art.samples import opened
from triadbot.art.grids import face_down_picture, grid_picture
from triadbot.art.layout import MARGIN, large_spread
from triadbot.art.tiles import card_tile
from triadbot.game.cards import Deck, Look
from triadbot.game.grid import ANY_HAPS, Grid, deal

every_deck = pytest.mark.parametrize("deck", Deck)
plain_and_marked = pytest.mark.parametrize("marks", [False, True])

# The largest files that a long hill-climbing search found.
HEAVIEST = {
    Deck.CLASSIC: [2, 7, 19, 5, 4, 25, 8, 1, 22],
    Deck.FINALE: [22, 20, 26, 25, 2, 5, 8, 23, 19],
    Deck.DEATHMATCH: [66, 21, 30, 72, 48, 57, 63, 78, 54, 75, 69, 36],
}


@cache
def cards_on_a_phone(deck, marks):
    """Returns each card as a phone shows it, always in place 1 so that the numbers cannot tell two apart."""
    cut, shown = large_spread(deck, deck.grid_size).cut, {}
    size = (MARGIN + cut.width) // 2, (MARGIN + cut.height) // 2
    for card in deck.cards:
        others = [other for other in deck.cards if other != card][: deck.grid_size - 1]
        grid = opened(grid_picture(Grid((card, *others)), look=Look(marks=marks)))
        corner = (0, 0, *(side * grid.width / PHONE_WIDTH for side in size))
        shown[card] = grid.resize(size, Image.Resampling.LANCZOS, corner)
    return shown


def pixels_plainly_different(first, second):
    red, green, blue = ImageChops.difference(first, second).split()
    return sum(ImageChops.lighter(ImageChops.lighter(red, green), blue).histogram()[64:])


def look_alikes(deck, marks, vision):
    """Returns the pairs of cards in which fewer than 40 pixels differ plainly on a phone."""
    whole = {card: VISIONS[vision](image) for card, image in cards_on_a_phone(deck, marks).items()}
    # Most pairs differ enough in a ninth of their pixels, and then the rest need not be compared.
    ninth = {
        card: each.resize((each.width // 3, each.height // 3), Image.Resampling.NEAREST) for card, each in whole.items()
    }
    return [
        (str(first), str(second))
        for first, second in combinations(deck.cards, 2)
        if all(pixels_plainly_different(images[first], images[second]) < 40 for images in (ninth, whole))
    ]


@every_deck
@plain_and_marked
def test_even_the_heaviest_grid_is_600_pixels_wide_and_within_25_kb(deck, marks):
    rng = Random(1)
    for grid in [Grid.from_indexes(deck, HEAVIEST[deck]), *(deal(deck, ANY_HAPS, rng) for _ in range(20))]:
        picture = grid_picture(grid, look=Look(marks=marks))
        assert len(picture.png) <= 25_000
        assert opened(picture).width >= 600


def test_the_alt_text_lists_the_cards_in_order():
    picture = grid_picture(Grid.from_indexes(Deck.CLASSIC, [0, 17, 22]))
    assert picture.alt == "1: red circle on black; 2: blue square on grey; 3: yellow triangle on white"


def test_a_caption_heads_the_alt_text_and_a_label_the_picture():
    grid = Grid.from_indexes(Deck.CLASSIC, range(9))
    plain, captioned = grid_picture(grid), grid_picture(grid, caption="Example")
    assert captioned.alt == f"Example: {plain.alt}"
    assert captioned.png == plain.png
    assert opened(grid_picture(grid, label="2")).height > opened(plain).height


def test_the_file_name_is_the_same_however_many_haps_there_are():
    assert {grid_picture(deal(Deck.CLASSIC, range(n, n + 1), Random(n))).name for n in range(1, 6)} == {"grid.png"}


@every_deck
@pytest.mark.parametrize(("marks", "vision"), [(False, "colour"), *((True, vision) for vision in VISIONS)])
def test_every_card_differs_plainly_from_every_other_on_a_phone(deck, marks, vision):
    assert look_alikes(deck, marks, vision) == []


def test_without_marks_some_colours_are_lost_in_greyscale():
    assert look_alikes(Deck.CLASSIC, False, "greyscale")


@pytest.mark.parametrize("deck", [Deck.CLASSIC, Deck.FINALE])
def test_marks_put_a_pattern_on_every_background(deck):
    left_edge = (MARGIN + 6, MARGIN + 50, MARGIN + 30, MARGIN + 90)
    for first in range(3):
        grid = Grid.from_indexes(deck, [18 + first, 3, 4])
        assert len(opened(grid_picture(grid)).crop(left_edge).getcolors()) == 1
        assert len(opened(grid_picture(grid, look=Look(marks=True))).crop(left_edge).getcolors()) == 2


@every_deck
@plain_and_marked
def test_the_palette_changes_only_edge_pixels_and_those_slightly(deck, marks):
    grid = Grid(deck.cards)
    error = difference(grid_picture(grid, look=Look(marks=marks)).png, baseline_png(grid, marks))
    assert max(ImageStat.Stat(error).mean) < 0.75
    counts = error.convert("L").histogram()
    assert counts[0] > 0.93 * sum(counts)
    assert sum(counts[32:]) < 0.0005 * sum(counts)


@every_deck
def test_any_number_of_cards_is_drawn_with_alt_text_that_fits(deck):
    for count in (3, 4, 5, 10, 13, 26, len(deck.cards)):
        grid = Grid(deck.cards[:count])
        picture = grid_picture(grid)
        width, height = opened(picture).size
        assert width >= 600
        assert height < 2 * width
        assert len(picture.alt) <= 1024
        items = picture.alt.removesuffix("; …").split("; ")
        assert items == grid.lines()[: len(items)]
        assert (len(items) < count) == picture.alt.endswith("…")


def test_threads_drawing_from_cold_agree_with_one_thread():
    grids = [deal(deck, ANY_HAPS, Random(seed)) for seed in range(4) for deck in Deck]
    card_tile.cache_clear()
    with ThreadPoolExecutor(4) as pool:
        raced = list(pool.map(grid_picture, grids))
    card_tile.cache_clear()
    assert raced == [grid_picture(grid) for grid in grids]


@every_deck
def test_a_face_down_grid_shows_its_label(deck):
    picture = face_down_picture(deck, "Daily #12", label="#12")
    assert picture.alt == f"Face-down grid of {deck.grid_size} cards: Daily #12"
    assert picture.png != face_down_picture(deck, "Daily #12", label="#13").png
    assert opened(picture).width >= 600


def test_the_benchmark_covers_each_deck_plain_and_marked():
    results = measure(grids=1)
    assert len({(result.deck, result.marks) for result in results}) == 6
    assert all(result.width == 600 and 0 < result.pixel_error < 1 for result in results)


def test_the_sheets_show_each_deck_plain_and_marked_at_both_sizes(tmp_path):
    write_sheets(tmp_path / "new")
    assert len({path.read_bytes() for path in (tmp_path / "new").glob("*.png")}) == 12
