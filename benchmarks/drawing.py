"""Drawing a new grid, beside the usual way: paste RGBA tiles and save with Pillow's defaults."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from io import BytesIO
from random import Random
from statistics import mean, median
from time import perf_counter

from PIL import Image, ImageChops, ImageStat

from benchmarks.rig import Figure
from triadbot.art.faces import Cut, draw_face
from triadbot.art.grids import grid_picture
from triadbot.art.layout import MARGIN, large_spread
from triadbot.art.palette import BOARD
from triadbot.art.tiles import Position, draw_number
from triadbot.card_words import deck_name
from triadbot.game.cards import Card, Deck, Look
from triadbot.game.grid import ANY_HAPS, Grid, deal

GRIDS = 100


@dataclass(frozen=True, slots=True)
class Drawing:
    deck: Deck
    marks: bool
    ours_ms: float
    """Both times are medians over the grids."""
    baseline_ms: float
    bytes: int
    """This is the size of the largest file."""
    width: int
    pixel_error: float
    """A colour channel differs from the baseline's by this much on average, out of 255, in the worst grid."""

    @property
    def speed_up(self) -> float:
        return self.baseline_ms / self.ours_ms


@cache
def _rgba_face(card: Card, cut: Cut, marks: bool) -> Image.Image:
    return draw_face(card, cut, Look(marks=marks)).convert("RGBA")


@cache
def _rgba_number(number: int, cut: Cut) -> tuple[Image.Image, Position]:
    drawn, at = draw_number(number, cut)
    return drawn.convert("RGBA"), at


def baseline_png(grid: Grid, marks: bool) -> bytes:
    """Draws the same picture from the same artwork, with no palette."""
    spread = large_spread(grid.deck, len(grid.cards))
    canvas = Image.new("RGBA", (spread.width + 2 * MARGIN, spread.height + 2 * MARGIN), BOARD)
    for number, (left, top) in enumerate(spread.positions(MARGIN, MARGIN), 1):
        canvas.paste(_rgba_face(grid.card(number), spread.cut, marks), (left, top))
        digits, (across, down) = _rgba_number(number, spread.cut)
        canvas.paste(digits, (left + across, top + down))
    png = BytesIO()
    canvas.save(png, "PNG")
    return png.getvalue()


def difference(first: bytes, second: bytes) -> Image.Image:
    return ImageChops.difference(*(Image.open(BytesIO(png)).convert("RGB") for png in (first, second)))


def _measure(deck: Deck, marks: bool, count: int) -> Drawing:
    # Both ways start with their tiles drawn.
    for cards in (deck.cards[: deck.grid_size], deck.cards):
        grid_picture(Grid(cards), look=Look(marks=marks))
        baseline_png(Grid(cards), marks)
    rng = Random(1)
    ours, baseline, sizes, errors = [], [], [], []
    for _ in range(count):
        grid = deal(deck, ANY_HAPS, rng)
        start = perf_counter()
        png = grid_picture(grid, look=Look(marks=marks)).png
        middle = perf_counter()
        original = baseline_png(grid, marks)
        baseline.append(1000 * (perf_counter() - middle))
        ours.append(1000 * (middle - start))
        sizes.append(len(png))
        errors.append(mean(ImageStat.Stat(difference(png, original)).mean))
    return Drawing(deck, marks, median(ours), median(baseline), max(sizes), Image.open(BytesIO(png)).width, max(errors))


def measure(grids: int) -> list[Drawing]:
    """Returns one result for each deck, plain and marked, over this many random grids."""
    return [_measure(deck, marks, grids) for deck in Deck for marks in (False, True)]


async def drawing(*, quick: bool) -> list[Figure]:
    return [
        Figure(
            f"Drawing a {deck_name(each.deck)} grid{', marked' if each.marks else ''}",
            f"{each.ours_ms:.1f} ms: {each.speed_up:.1f} times as fast; {each.width} px, {each.bytes / 1000:.1f} kB",
            f"the usual way: {each.baseline_ms:.1f} ms; pixels differ by {each.pixel_error:.2f} of 255",
            "3 times, 600 px, 25 kB",
            each.speed_up >= 3 and each.width >= 600 and each.bytes <= 25_000,
        )
        for each in measure(2 if quick else GRIDS)
    ]
