"""A finished picture that is ready to attach to a message, and the joining of several pictures into one.

Pictures are joined because Discord's apps crop them into a mosaic when a message has more than one.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from io import BytesIO

from PIL import Image

from triadbot.art.palette import COLOURS, blank, palette_of
from triadbot.game.designs import Design

ALT_LIMIT = 1024
# A phone shrinks a picture to fit a box of about these proportions.
_PHONE_WIDTH, _PHONE_HEIGHT = 3, 4


@dataclass(frozen=True, slots=True)
class Picture:
    png: bytes = field(repr=False)
    alt: str
    name: str


def finish(canvas: Image.Image, alt: str, name: str, design: Design | None = None) -> Picture:
    """Turns a canvas into a Picture with this alt text and file name. Pass `design` if it shows a host's cards."""
    return _write(canvas, b"".join(map(bytes, palette_of(design))), alt, name)


def _write(canvas: Image.Image, palette: bytes, alt: str, name: str) -> Picture:
    image, png = canvas.copy(), BytesIO()
    image.putpalette(palette)
    # A design's outlined shapes make larger files. Harder compression takes a quarter off a grid, for about 2 ms.
    has_a_design = len(palette) > 3 * len(COLOURS)
    image.save(png, "PNG", compress_level=7 if has_a_design else 4)
    return Picture(png.getvalue(), _fit_alt(alt), name)


def shorten(text: str, limit: int) -> str:
    """Returns the text as one line of at most `limit` characters, so that a long name can't fill an alt text."""
    line = " ".join(text.split())
    return line if len(line) <= limit else line[: limit - 1] + "…"


def _fit_alt(alt: str, limit: int = ALT_LIMIT) -> str:
    if len(alt) <= limit:
        return alt
    # Half a card's words would describe another card, so cut between items.
    return alt[: limit - 1].rsplit("; ", 1)[0][: limit - 3] + "; …"


# Every match opens with the same examples, and every server's scoreboard has the same pictures.
@lru_cache(maxsize=16)
def sheet_picture(*pictures: Picture) -> Picture:
    """Joins pictures into one, in reading order, with the number of columns that looks largest on a phone.

    Each picture gets one line of the alt text. Raises ValueError if the pictures show two different designs.
    """
    images = [Image.open(BytesIO(each.png)) for each in pictures]
    palettes = [bytes(image.getpalette() or ()) for image in images]
    palette = max(palettes, key=len)
    if not all(map(palette.startswith, palettes)):
        raise ValueError("A sheet has one palette, so it can show only one host's deck.")
    layouts = ([images[at : at + n] for at in range(0, len(images), n)] for n in range(1, len(images) + 1))
    rows = min(layouts, key=_shrinkage)
    canvas, top = blank(_size(rows)), 0
    for row in rows:
        width, height = _size([row])
        left = (canvas.width - width) // 2
        for image in row:
            # A canvas holds palette indexes, and a plain paste would turn them into greys.
            canvas.paste(Image.frombytes(canvas.mode, image.size, image.tobytes()), (left, top))
            left += image.width
        top += height
    return _write(canvas, palette, _alt_of_all([each.alt for each in pictures]), pictures[0].name)


def _size(rows: Sequence[Sequence[Image.Image]]) -> tuple[int, int]:
    width = max(sum(image.width for image in row) for row in rows)
    return width, sum(max(image.height for image in row) for row in rows)


def _shrinkage(rows: Sequence[Sequence[Image.Image]]) -> float:
    width, height = _size(rows)
    return max(width / _PHONE_WIDTH, height / _PHONE_HEIGHT)


def _alt_of_all(alts: Sequence[str]) -> str:
    """Joins alt texts, one to a line, within Discord's limit.

    Each text gets an equal share of the limit, and any room that a short text leaves goes to the longer texts.
    """
    fitted, room = list(alts), ALT_LIMIT + 1
    for done, index in enumerate(sorted(range(len(alts)), key=lambda each: len(alts[each]))):
        fitted[index] = _fit_alt(alts[index], room // (len(alts) - done) - 1)
        room -= len(fitted[index]) + 1
    return "\n".join(fitted)
