"""The one palette of every picture: the inks, and the blends that appear where two of them meet.

A canvas is a greyscale image whose values are indexes into this palette, so tiles are pasted with no conversion.
"""

from __future__ import annotations

from functools import cache
from threading import Lock

from PIL import Image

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

_STEPS = 8
_NEIGHBOURS = {
    BLACK: (RED, YELLOW, BLUE, GREEN, STOCK),
    WHITE: (RED, BLUE, DEEP_BLUE, DEEP_GREEN, BOARD, PANEL),
    STOCK: (BOARD, PANEL, GREY, RED, GREEN, DEEP_BLUE, DEEP_GREEN),
    PANEL: (GOLD, MUTED, MINT, CORAL),
    BOARD: (GOLD, MUTED),
}
_CLOSE_NEIGHBOURS = ((BOARD, PANEL), (STOCK, WHITE), (STOCK, SILVER))


def blend(under: Ink, over: Ink, share: float) -> Ink:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(under, over, strict=True))
    return red, green, blue


def _colours() -> list[Ink]:
    greys = sorted({*range(BLACK[0], WHITE[0], 12), SILVER[0], WHITE[0]})
    colours = [(grey, grey, grey) for grey in greys]
    for ink, others in _NEIGHBOURS.items():
        colours += [blend(ink, other, step / _STEPS) for other in others for step in range(_STEPS + 1)]
    colours += [blend(ink, other, step / 3) for ink, other in _CLOSE_NEIGHBOURS for step in (1, 2)]
    return list(dict.fromkeys(colours))


COLOURS = _colours()
PALETTE = bytes(channel for colour in COLOURS for channel in colour)

_reference = Image.new("P", (1, 1))
_reference.putpalette(PALETTE)
# Pillow fills the reference's look-up table as it goes, with the GIL released.
_reference_lock = Lock()


def to_indexes(image: Image.Image) -> Image.Image:
    """A full-colour drawing as a tile."""
    with _reference_lock:
        indexed = image.convert("RGB").quantize(palette=_reference, dither=Image.Dither.NONE)
    return Image.frombytes("L", image.size, indexed.tobytes())


def blank(size: tuple[int, int], ink: Ink = BOARD) -> Image.Image:
    return Image.new("L", size, COLOURS.index(ink))


@cache
def ramp(ground: Ink, ink: Ink) -> bytes:
    """For each coverage from 0 to 255, the index of that much ink on the ground."""
    blends = (blend(ground, ink, round(coverage / 255 * _STEPS) / _STEPS) for coverage in range(256))
    return to_indexes(Image.frombytes("RGB", (256, 1), b"".join(map(bytes, blends)))).tobytes()
