"""Draws verdicts without words: a tick, a cross or a ring, and a trio's features side by side."""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum, auto
from functools import cache, lru_cache

from PIL import Image

from triadbot.art.faces import BACKGROUNDS, FIGURE_INKS, LETTERS, letter_ink
from triadbot.art.figures import FIGURES, SHAPES
from triadbot.art.palette import CORAL, GOLD, MINT, MUTED, PANEL, WHITE, Ink, ink_for, to_design_indexes, to_indexes
from triadbot.art.pen import Pen, box, circle
from triadbot.art.stencils import tinted
from triadbot.game.cards import Look
from triadbot.game.designs import Design
from triadbot.game.grid import Comparison

ICON = 32
FEATURE_HEIGHT = 40
_SWATCH = (52, 30)


class Tone(Enum):
    GOOD = auto()
    BAD = auto()
    MISSED = auto()
    PLAIN = auto()


INKS = {Tone.GOOD: MINT, Tone.BAD: CORAL, Tone.MISSED: GOLD, Tone.PLAIN: WHITE}


@cache
def icon(tone: Tone, size: int = ICON) -> Image.Image:
    """Draws a tick, a cross or an empty ring, so that a verdict never depends on colour alone."""
    pen = Pen((size, size), PANEL, scale=size / ICON, centred=True)
    if tone is Tone.MISSED:
        pen.outline(circle(0, 0, 13), INKS[tone], 4.5)
    elif tone is Tone.GOOD:
        pen.dot(0, 0, 16, INKS[tone])
        pen.line([(-8, 1), (-2, 7), (8, -6)], PANEL, 4.5)
    else:
        pen.rectangle(-15, -15, 15, 15, INKS[tone], 6)
        pen.line([(-7, -7), (7, 7)], PANEL, 4.5)
        pen.line([(-7, 7), (7, -7)], PANEL, 4.5)
    return to_indexes(pen.image())


def lay_comparison(panel: Image.Image, comparison: Comparison, middles: Sequence[int], top: int, look: Look) -> None:
    """Draws the values that three cards have for one feature, centred at the x positions `middles`.

    The row gets a tick, or a cross and a frame if this feature keeps the cards from being a Hap.
    """
    left = 4
    if comparison.spoils:
        panel.paste(_frame(panel.width - 2 * left), (left, top))
    panel.paste(icon(Tone.BAD if comparison.spoils else Tone.GOOD, 22), (left + 7, top + 9))
    for value, index, middle in zip(comparison.values, comparison.indexes, middles, strict=True):
        if look.design:
            swatch = _designed_swatch(comparison.feature, index, look.design, look.marks)
        else:
            swatch = _swatch(comparison.feature, value, look)
        panel.paste(swatch, (middle - swatch.width // 2, top + (FEATURE_HEIGHT - swatch.height) // 2))


@lru_cache(maxsize=4)
def _frame(width: int) -> Image.Image:
    pen = Pen((width, FEATURE_HEIGHT), PANEL, fineness=4)
    pen.outline(box(2, 2, width - 2, FEATURE_HEIGHT - 2, 8), CORAL, 2)
    return to_indexes(pen.image())


@cache
def _swatch(feature: str, value: str, look: Look) -> Image.Image:
    """Draws one value of a feature by itself, such as a shape with no colour or a colour with no shape."""
    pen = Pen(_SWATCH, PANEL, scale=0.5 if value in SHAPES else 0.3, centred=True)
    if value in SHAPES:
        pen.fill(SHAPES[value], WHITE)
    elif value in FIGURES:
        FIGURES[value](pen, WHITE)
    elif feature == "quantity":
        pen.letter(0, 0, str(("one", "two", "three").index(value) + 1), 100, WHITE)
    elif feature == "colour":
        _draw_colour(pen, FIGURE_INKS[value], LETTERS[value] if look.marks else "")
    elif feature == "background":
        _draw_framed(pen, BACKGROUNDS[value], MUTED)
    else:
        _draw_framed(pen, WHITE if value == "solid" else PANEL, WHITE)
        for left in range(-53, 60, 33) if value == "lined" else ():
            pen.rectangle(left, -37, left + 10, 37, WHITE)
    return to_indexes(pen.image())


@lru_cache(maxsize=256)
def _designed_swatch(feature: str, index: int, design: Design, marks: bool) -> Image.Image:
    """Draws one of a design's colours, backgrounds or shapes by itself."""
    pen = Pen(_SWATCH, PANEL, scale=0.3, centred=True)
    if feature == "colour":
        # A host's colour may be as dark as the panel.
        pen.rectangle(-85, -41, 85, 41, MUTED, 41)
        _draw_colour(pen, ink_for(design.colours[index]), design.letters[index] if marks else "")
    elif feature == "background":
        _draw_framed(pen, ink_for(design.backgrounds[index]), MUTED)
    swatch = pen.image()
    if feature not in ("colour", "background"):
        shape = tinted(design.shapes[index], WHITE, swatch.height)
        swatch.paste(shape, ((swatch.width - shape.width) // 2, 0), shape)
    return to_design_indexes(swatch, design)


def _draw_colour(pen: Pen, ink: Ink, letter: str) -> None:
    pen.rectangle(-80, -36, 80, 36, ink, 36)
    if letter:
        pen.letter(0, 0, letter, 70, letter_ink(ink))


def _draw_framed(pen: Pen, ink: Ink, frame: Ink) -> None:
    pen.rectangle(-80, -44, 80, 44, frame)
    pen.rectangle(-73, -37, 73, 37, ink)
