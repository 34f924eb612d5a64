"""Lines of text as tiles. Pictures hold figures and names, and a character that no font has is left out."""

from __future__ import annotations

from bisect import bisect_left
from dataclasses import dataclass
from functools import lru_cache
from math import ceil

from PIL import Image

from triadbot.art.fonts import can_draw, drawing_on, font_for
from triadbot.art.palette import Ink, ramp

# More characters than the widest picture holds.
_LONGEST = 200
_DASHES = str.maketrans("−–—", "---")


@dataclass(frozen=True, slots=True)
class Style:
    size: int
    ink: Ink
    ground: Ink
    bold: bool = False

    @property
    def height(self) -> int:
        return ceil(self.size * 1.25)


@lru_cache(maxsize=2048)
def _glyph(character: str, size: int, bold: bool) -> tuple[Image.Image, float]:
    """A character's coverage and its advance. Pasting these is many times as fast as having FreeType set a line."""
    # Drawn large, since the font's hinting spaces small letters unevenly. It has no bold, so a stroke stands in.
    large = font_for(character, 4 * size)
    weight = size / (7 if bold else 24)
    advance = (large.getlength(character) + weight) / 4
    sheet = Image.new("L", (4 * ceil(advance + 4), 4 * ceil(size * 1.25)))
    drawing_on(sheet).text((8, round(size * 0.96) * 4), character, 255, large, anchor="ls", stroke_width=weight)
    return sheet.reduce(4), advance


def _width(text: str, style: Style) -> int:
    return ceil(sum(_glyph(character, style.size, style.bold)[1] for character in text)) + 5


def text_width(text: str, style: Style) -> int:
    return _width(_drawable(text), style)


def clip(text: str, style: Style, width: int) -> str:
    """As much as fits in `width` pixels."""
    text = _drawable(text)
    if _width(text, style) <= width:
        return text
    too_long = bisect_left(range(len(text)), True, key=lambda end: _width(text[:end] + "…", style) > width)
    return text[: max(too_long - 1, 0)].rstrip() + "…"


def _drawable(text: str) -> str:
    return "".join(filter(can_draw, " ".join(text[:_LONGEST].translate(_DASHES).split())))


@lru_cache(maxsize=128)
def coverage(text: str, style: Style, width: int = 2000) -> Image.Image:
    """One line, at most `width` pixels wide, as a mask."""
    line = clip(text, style, width)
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
