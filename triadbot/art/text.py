"""Writes text in pictures: finds the fonts, draws lines of text, and chooses how to write people's names."""

from __future__ import annotations

import unicodedata
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from math import ceil

from PIL import Image, ImageDraw, ImageFont

from triadbot.art.palette import PANEL, WHITE, Ink, ramp

# Pillow looks for a file of this name among the system's fonts.
_KOREAN_FONT_FILES = (
    "NotoSansCJK-Regular.ttc",
    "NotoSansCJK-VF.ttc",
    "NotoSansCJK.ttc",
    "NotoSansCJKkr-Regular.otf",
    "malgun.ttf",
    "AppleSDGothicNeo.ttc",
)
_TRIAL_SIZE = 24
_NO_CHARACTER = "\uffff"

# No picture is wide enough for this many characters.
_LONGEST = 200
_DASHES = str.maketrans("−–—", "---")
NAME_WIDTH = 240


def can_draw(text: str) -> bool:
    return all(each == " " or _which_font(each) is not None for each in text)


def font_for(character: str, size: int) -> ImageFont.FreeTypeFont:
    return _sized(_which_font(character) or 0, size)


@cache
def _fonts() -> list[ImageFont.FreeTypeFont]:
    bundled = ImageFont.load_default(_TRIAL_SIZE)
    if not isinstance(bundled, ImageFont.FreeTypeFont):
        raise RuntimeError("Pillow was built without FreeType, which the pictures need.")
    for name in _KOREAN_FONT_FILES:
        with suppress(OSError):
            return [bundled, ImageFont.truetype(name, _TRIAL_SIZE)]
    return [bundled]


@cache
def _sized(which: int, size: int) -> ImageFont.FreeTypeFont:
    return _fonts()[which].font_variant(size=size)


@lru_cache(maxsize=4096)
def _which_font(character: str) -> int | None:
    # Characters are drawn one by one, so a combining accent would not land on its letter.
    if unicodedata.category(character)[0] in "CMZ":
        return None
    for which, font in enumerate(_fonts()):
        shape = bytes(font.getmask(character))
        if any(shape) and shape != bytes(font.getmask(_NO_CHARACTER)):
            return which
    return None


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
    """Returns a mask of one character, and the character's width.

    Pasting these cached masks is many times as fast as having FreeType draw a whole line.
    """
    # It is drawn large, since hinting spaces small letters unevenly. The font has no bold, so a stroke stands in.
    large = font_for(character, 4 * size)
    weight = size / (7 if bold else 24)
    advance = (large.getlength(character) + weight) / 4
    sheet = Image.new("L", (4 * ceil(advance + 4), 4 * ceil(size * 1.25)))
    ImageDraw.Draw(sheet).text((8, round(size * 0.96) * 4), character, 255, large, anchor="ls", stroke_width=weight)
    return sheet.reduce(4), advance


def _width(text: str, style: Style) -> int:
    return ceil(sum(_glyph(character, style.size, style.bold)[1] for character in text)) + 5


def text_width(text: str, style: Style) -> int:
    return _width(_drawable(text), style)


def clip(text: str, style: Style, width: int) -> str:
    """Returns as much of the text as fits in `width` pixels, ending in an ellipsis if some was cut."""
    text = _drawable(text)
    if _width(text, style) <= width:
        return text
    too_long = bisect_left(range(len(text)), True, key=lambda end: _width(text[:end] + "…", style) > width)
    return text[: max(too_long - 1, 0)].rstrip() + "…"


def _drawable(text: str) -> str:
    return "".join(filter(can_draw, " ".join(text[:_LONGEST].translate(_DASHES).split())))


@lru_cache(maxsize=128)
def coverage(text: str, style: Style, width: int = 2000) -> Image.Image:
    """Returns a mask of one line of text, at most `width` pixels wide."""
    line = clip(text, style, width)
    mask = Image.new("L", (_width(line, style), style.height))
    left = 0.0
    for character in line:
        glyph, advance = _glyph(character, style.size, style.bold)
        mask.paste(255, (round(left), 0), glyph)
        left += advance
    return mask


def write(canvas: Image.Image, text: str, style: Style, left: int, top: int, width: int, *, align: float = 0) -> None:
    """Writes one line of text on the canvas, cutting it short if it is wider than `width`.

    `align` places the line within that width: 0 is left, 0.5 is centred and 1 is right.
    """
    mask = coverage(text, style, width)
    line = Image.frombytes("L", mask.size, mask.tobytes().translate(ramp(style.ground, style.ink)))
    canvas.paste(line, (left + round((width - line.width) * align), top))


NAME = Style(24, WHITE, PANEL)


def drawn_names(people: Iterable[tuple[str, str | None]], *, width: int = NAME_WIDTH, style: Style = NAME) -> list[str]:
    """Returns a different name of at most `width` pixels for each person, from their display name and username.

    The display name is used if the fonts can draw it and nobody else has it, and otherwise the username. If the
    username is unknown or shared too, the person's position in the list is added, as in "Ann #2".
    """
    known = [[each for each in map(_tidy, person) if each and can_draw(each)] or [""] for person in people]
    names = [clip(options[0], style, width) for options in known]
    for place in _alike(names):
        names[place] = clip(known[place][-1], style, width)
    # Adding a number can make a name the same as someone else's, so this repeats until all differ.
    numbered: set[int] = set()
    while alike := set(_alike(names)) - numbered:
        for place in alike:
            number = f" #{place + 1}"
            names[place] = (clip(names[place], style, width - text_width(number, style) - style.size) + number).strip()
        numbered |= alike
    return names


def _tidy(name: str | None) -> str:
    return " ".join(unicodedata.normalize("NFC", name or "").split())


def _alike(names: list[str]) -> list[int]:
    """Returns the indexes of the names that are empty, or that appear more than once when case is ignored."""
    counts = Counter(name.casefold() for name in names)
    return [place for place, name in enumerate(names) if not name or counts[name.casefold()] > 1]
