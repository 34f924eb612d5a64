"""Lines of text as tiles."""

from __future__ import annotations

from bisect import bisect_left
from dataclasses import dataclass
from functools import cache, lru_cache
from math import ceil

from PIL import Image, ImageDraw, ImageFont

from triadbot.art.palette import Ink, ramp
from triadbot.art.spelling import respell

# More characters than the widest picture holds.
_LONGEST = 200


@dataclass(frozen=True, slots=True)
class Style:
    size: int
    ink: Ink
    ground: Ink
    bold: bool = False

    @property
    def height(self) -> int:
        return ceil(self.size * 1.25)


@cache
def font(size: int) -> ImageFont.FreeTypeFont:
    bundled = ImageFont.load_default(size)
    if not isinstance(bundled, ImageFont.FreeTypeFont):
        raise RuntimeError("Pillow was built without FreeType, which the pictures need.")
    return bundled


@cache
def _glyph(character: str, size: int, bold: bool) -> tuple[Image.Image, float]:
    """A character's coverage and its advance. Pasting these is many times as fast as having FreeType set a line."""
    # Drawn large, since the font's hinting spaces small letters unevenly. It has no bold, so a stroke stands in.
    large = font(4 * size)
    weight = size / (7 if bold else 24)
    advance = (large.getlength(character) + weight) / 4
    sheet = Image.new("L", (4 * ceil(advance + 4), 4 * ceil(size * 1.25)))
    ImageDraw.Draw(sheet).text((8, round(size * 0.96) * 4), character, 255, large, anchor="ls", stroke_width=weight)
    return sheet.reduce(4), advance


def _width(text: str, style: Style) -> int:
    return ceil(sum(_glyph(character, style.size, style.bold)[1] for character in text)) + 5


def text_width(text: str, style: Style) -> int:
    return _width(respell(text[:_LONGEST]), style)


def _clip(text: str, style: Style, width: int) -> str:
    """Shortened from the middle when it ends in a figure, so that a long name does not push out its time."""
    if _width(text, style) <= width:
        return text
    head, comma, tail = text.rpartition(", ")
    ending = f"…{comma}{tail}"
    if not head or _width(ending, style) > width * 0.6:
        head, ending = text, "…"
    too_long = bisect_left(range(len(head)), True, key=lambda end: _width(head[:end] + ending, style) > width)
    return head[: max(too_long - 1, 0)].rstrip() + ending


@lru_cache(maxsize=128)
def coverage(text: str, style: Style, width: int = 2000) -> Image.Image:
    """One line, at most `width` pixels wide, as a mask."""
    ends = text if len(text) <= 2 * _LONGEST else text[:_LONGEST] + text[-_LONGEST:]
    line = _clip(respell(ends), style, width)
    mask = Image.new("L", (_width(line, style), style.height))
    left = 0.0
    for character in line:
        glyph, advance = _glyph(character, style.size, style.bold)
        mask.paste(255, (round(left), 0), glyph)
        left += advance
    return mask


def write(canvas: Image.Image, text: str, style: Style, left: int, top: int, width: int, *, align: float = 0) -> None:
    """Write in a space `width` wide: at its left for an `align` of 0, in its middle for 0.5, at its right for 1."""
    mask = coverage(text, style, width)
    line = Image.frombytes("L", mask.size, mask.tobytes().translate(ramp(style.ground, style.ink)))
    canvas.paste(line, (left + round((width - line.width) * align), top))
