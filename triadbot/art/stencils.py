"""Stencils: the shapes of a host's design before they are coloured, and the colouring of them.

A stencil is a square greyscale image with transparency. Its middle grey is replaced by the card's colour. Darker and
lighter greys are detail, which stays dark or light in every colour.
"""

from __future__ import annotations

from functools import cache
from io import BytesIO

from PIL import Image, ImageChops, ImageOps

from triadbot.art.figures import FIGURES
from triadbot.art.palette import BLACK, WHITE, Ink, is_dark
from triadbot.art.pen import Pen, circle
from triadbot.game.designs import Shape

SIDE = 144
MIDDLE_GREY = 128


def stencil_of(shape: Shape) -> Image.Image:
    """Returns a shape as a greyscale image, from the host's uploaded picture or else from the built-in drawing."""
    return Image.open(BytesIO(shape.stencil)) if shape.stencil else _drawn(shape.name)


@cache
def _drawn(name: str) -> Image.Image:
    pen = Pen((SIDE, SIDE), scale=SIDE / 108, centred=True)
    FIGURES[name](pen, (MIDDLE_GREY, MIDDLE_GREY, MIDDLE_GREY))
    return pen.image().convert("LA")


def tinted(shape: Shape, ink: Ink, side: int) -> Image.Image:
    """Returns a shape in the colour `ink`, as a square image `side` pixels wide."""
    tone, cover = stencil_of(shape).resize((side, side), Image.Resampling.HAMMING).split()
    sprite = ImageOps.colorize(tone, BLACK, WHITE, ink, blackpoint=BLACK[0], midpoint=MIDDLE_GREY, whitepoint=WHITE[0])
    sprite.putalpha(cover)
    return sprite


def outlined(sprite: Image.Image, background: Ink) -> Image.Image:
    """Adds a light line around a shape if its own dark edge would not show on the background."""
    if not is_dark(background):
        return sprite
    outline = Image.new("RGB", sprite.size, WHITE)
    outline.putalpha(grown(sprite.getchannel("A"), round(sprite.width / 72)))
    return Image.alpha_composite(outline, sprite)


def grown(mask: Image.Image, pixels: int) -> Image.Image:
    """Returns the mask with its light parts widened by this many pixels on every side."""
    steps = {(round(x), round(y)) for radius in range(1, pixels + 1) for x, y in circle(0, 0, radius)}
    result = mask
    for x, y in steps:
        result = ImageChops.lighter(result, mask.crop((x, y, x + mask.width, y + mask.height)))
    return result


def shrunk(mask: Image.Image, pixels: int) -> Image.Image:
    return ImageChops.invert(grown(ImageChops.invert(mask), pixels))


def area(mask: Image.Image) -> float:
    """Returns how many pixels a mask covers. A pixel that is half covered counts as a half."""
    return sum(level * count for level, count in enumerate(mask.histogram())) / 255
