"""The fonts: Pillow's own, which has little beyond ASCII, and Noto CJK where it is installed."""

from __future__ import annotations

import unicodedata
from contextlib import suppress
from functools import cache, lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from PIL import Image, ImageDraw, ImageFont

# Pillow looks for a file of this name among the system's fonts.
_NOTO_FILES = ("NotoSansCJK-Regular.ttc", "NotoSansCJK-VF.ttc", "NotoSansCJK.ttc", "NotoSansCJKkr-Regular.otf")
_TRIAL_SIZE = 24
_NO_CHARACTER = "\uffff"


def drawing_on(sheet: Image.Image) -> ImageDraw.ImageDraw:
    """Pillow's drawing loads FreeType, which nothing needs before the first picture."""
    from PIL import ImageDraw

    return ImageDraw.Draw(sheet)


def can_draw(text: str) -> bool:
    return all(each == " " or _which_font(each) is not None for each in text)


def font_for(character: str, size: int) -> ImageFont.FreeTypeFont:
    return _sized(_which_font(character) or 0, size)


@cache
def _fonts() -> list[ImageFont.FreeTypeFont]:
    from PIL import ImageFont

    bundled = ImageFont.load_default(_TRIAL_SIZE)
    if not isinstance(bundled, ImageFont.FreeTypeFont):
        raise RuntimeError("Pillow was built without FreeType, which the pictures need.")
    for name in _NOTO_FILES:
        with suppress(OSError):
            return [bundled, ImageFont.truetype(name, _TRIAL_SIZE)]
    return [bundled]


@cache
def _sized(which: int, size: int) -> ImageFont.FreeTypeFont:
    return _fonts()[which].font_variant(size=size)


@lru_cache(maxsize=4096)
def _which_font(character: str) -> int | None:
    # Characters are drawn one by one, so an accent that stands alone would miss its letter.
    if unicodedata.category(character)[0] in "CMZ":
        return None
    for which, font in enumerate(_fonts()):
        shape = bytes(font.getmask(character))
        if any(shape) and shape != bytes(font.getmask(_NO_CHARACTER)):
            return which
    return None
