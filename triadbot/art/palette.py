"""The palette that all pictures share: the main colours, called inks, and the blends where two inks meet.

A canvas is a greyscale image whose values are indexes into this palette, so images are pasted onto it with no
conversion. A host's design adds its colours after the shared ones, so an image in the shared colours fits any canvas.
"""

from __future__ import annotations

from functools import cache, lru_cache
from threading import Lock

from PIL import Image

from triadbot.game.designs import Colour, Design

Ink = tuple[int, int, int]

# Pillow looks colours up by the top six bits of each channel, so only multiples of four come through exactly.
BOARD = (44, 60, 92)
PANEL = (28, 40, 64)
STOCK = (224, 212, 184)
GOLD = (240, 188, 80)
MUTED = (164, 180, 208)
MINT = (88, 216, 148)
CORAL = (252, 128, 120)

BLACK = (16, 16, 16)
GREY = (136, 136, 136)
WHITE = (252, 252, 252)
SILVER = (184, 184, 184)
RED = (228, 36, 44)
YELLOW = (252, 208, 24)
BLUE = (32, 112, 248)
GREEN = (56, 200, 88)

# Thin lines on white need darker inks than filled figures on black do.
DEEP_BLUE = (24, 64, 200)
DEEP_GREEN = (0, 164, 84)

# Even steps from black to white serve as the blends between any two greys.
CHARCOAL = (56, 56, 56)
SLATE = (96, 96, 96)
MIST = (220, 220, 220)
GREYS = (BLACK, CHARCOAL, SLATE, GREY, SILVER, MIST, WHITE)

_FINE_STEPS = 8
# Lettering and charts, whose thin strokes are nearly all edge, get fine blends.
_FINE = {PANEL: (WHITE, GOLD, MUTED, MINT, CORAL), BOARD: (WHITE, MUTED)}
# Cards get as few blends as still look smooth, since their edges make up most of a grid picture's bytes.
_COARSE = {
    BLACK: {RED: 3, YELLOW: 5, BLUE: 3, GREEN: 4, DEEP_GREEN: 3, STOCK: 4},
    WHITE: {RED: 4, BLUE: 4, DEEP_BLUE: 4, DEEP_GREEN: 4, STOCK: 1},
    STOCK: {BOARD: 4, PANEL: 4, GREY: 2, RED: 3, GREEN: 2, DEEP_BLUE: 3, DEEP_GREEN: 3},
    BOARD: {PANEL: 2},
}


def blend(under: Ink, over: Ink, share: float) -> Ink:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(under, over, strict=True))
    return red, green, blue


def _blends(under: Ink, over: Ink, steps: int) -> list[Ink]:
    return [blend(under, over, step / steps) for step in range(steps + 1)]


def _colours(inks: frozenset[Ink] | None) -> list[Ink]:
    """Returns the colours to reduce a drawing to: `inks`, the greys and their blends. None gives the whole palette."""
    colours = [*GREYS, *sorted(inks or ())]
    for under, overs in _COARSE.items():
        for over, steps in overs.items():
            if inks is None or (over in inks and under in (*inks, *GREYS)):
                colours += _blends(under, over, steps)
    if inks is None:
        colours += [each for under in _FINE for over in _FINE[under] for each in _blends(under, over, _FINE_STEPS)]
    return list(dict.fromkeys(colours))


COLOURS = _colours(None)


def ink_for(colour: Colour) -> Ink:
    """Returns a host's colour with each channel rounded down to a multiple of four, which Pillow keeps exactly.

    The change is too small to see.
    """
    red, green, blue = (channel // 4 * 4 for channel in colour.rgb)
    return red, green, blue


def is_dark(ink: Ink) -> bool:
    """Returns whether a black line would be hard to see on this colour."""
    return lightness(ink) < 72


def lightness(ink: Ink) -> float:
    red, green, blue = ink
    return 0.299 * red + 0.587 * green + 0.114 * blue


def pattern_ink(background: Ink) -> Ink:
    """Returns the colour in which to draw the colour-blind pattern on one of a design's backgrounds."""
    return blend(background, WHITE if lightness(background) < 110 else BLACK, 1 / 3)


@lru_cache(maxsize=64)
def _design_colours(design: Design) -> list[Ink]:
    """Returns every colour needed to draw a design's cards, and the samples of its shapes, colours and backgrounds."""
    colours = [*GREYS, *_blends(STOCK, BOARD, 4), *_blends(STOCK, PANEL, 4), *_blends(PANEL, WHITE, 4), MUTED]
    for ink in map(ink_for, design.colours):
        colours += [*_blends(ink, BLACK, 5), *_blends(ink, WHITE, 4), blend(ink, STOCK, 0.5), blend(ink, PANEL, 0.5)]
    for ink in map(ink_for, design.backgrounds):
        colours += [*_blends(ink, WHITE if is_dark(ink) else BLACK, 3), blend(ink, STOCK, 0.5), pattern_ink(ink)]
    return list(dict.fromkeys(colours))


def palette_of(design: Design | None) -> list[Ink]:
    return list(dict.fromkeys([*COLOURS, *_design_colours(design)])) if design else COLOURS


# Pillow fills a reference's look-up table as it goes, with the GIL released.
_reference_lock = Lock()


# Each reference holds a look-up table of half a megabyte.
@lru_cache(maxsize=32)
def _reference(inks: frozenset[Ink] | None, design: Design | None) -> tuple[Image.Image, bytes]:
    """Returns an image that tells Pillow which colours to reduce a drawing to, and a table for `bytes.translate`.

    The table turns that image's palette indexes into indexes into the full palette.
    """
    colours = _design_colours(design) if design else _colours(inks)
    reference = Image.new("P", (1, 1))
    reference.putpalette(b"".join(map(bytes, colours)))
    return reference, bytes(map(palette_of(design).index, colours)).ljust(256, b"\0")


def to_indexes(image: Image.Image, *inks: Ink) -> Image.Image:
    """Converts a full-colour drawing to palette indexes.

    If `inks` are given, only those colours, the greys and the blends between them are used.
    """
    return _indexed(image, *_reference(frozenset(inks) or None, None))


def to_design_indexes(image: Image.Image, design: Design) -> Image.Image:
    """Converts a full-colour drawing of a host's card to indexes into the palette of that deck."""
    return _indexed(image, *_reference(None, design))


def _indexed(image: Image.Image, reference: Image.Image, table: bytes) -> Image.Image:
    with _reference_lock:
        indexed = image.quantize(palette=reference, dither=Image.Dither.NONE)
    return Image.frombytes("L", image.size, indexed.tobytes().translate(table))


def blank(size: tuple[int, int]) -> Image.Image:
    return Image.new("L", size, COLOURS.index(BOARD))


def fill(canvas: Image.Image, ink: Ink, left: int, top: int, right: int, bottom: int) -> None:
    canvas.paste(COLOURS.index(ink), (left, top, right, bottom))


@cache
def ramp(ground: Ink, ink: Ink) -> bytes:
    """Returns a table that maps each opacity (0 to 255) of `ink` over `ground` to a palette index, for smooth text."""
    indexes = [COLOURS.index(each) for each in _blends(ground, ink, _FINE_STEPS)]
    return bytes(indexes[round(coverage / 255 * _FINE_STEPS)] for coverage in range(256))
