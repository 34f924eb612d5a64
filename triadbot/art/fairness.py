"""Checks that every card of a host's deck can be told from every other, at a glance and on a phone.

Distances between colours are CIEDE2000, in which about 2 can just be seen and black to white is 100.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from itertools import combinations, product

from coloraide import Color
from PIL import Image, ImageChops, ImageOps

from triadbot.art.stencils import MIDDLE_GREY, area, shrunk, stencil_of
from triadbot.game.designs import Colour, Design, Shape

COLOUR_BLINDNESS = ("protan", "deutan", "tritan")


class Likeness(Enum):
    SHAPES = auto()
    COLOURS = auto()
    BACKGROUNDS = auto()
    COLOUR_AND_BACKGROUND = auto()


# A colour may be closer to a background than to another colour, since a shape has an outline.
_LEAST_DISTANCE = {Likeness.COLOURS: 20, Likeness.BACKGROUNDS: 15, Likeness.COLOUR_AND_BACKGROUND: 12}
_LEAST_DISTANCE_WITHOUT_MARKS = 12
_LEAST_SHAPE_DIFFERENCE = 0.16
# A shape is about 60 pixels wide in a phone's preview, and a glance takes in about half of that detail.
_GLANCE = (32, 32)


@dataclass(frozen=True, slots=True)
class Clash:
    """The names of two parts of a deck that look too much alike."""

    likeness: Likeness
    first: str
    second: str


def clashes(design: Design) -> list[Clash]:
    """Returns each pair of a design's shapes, colours or backgrounds that look too much alike."""
    shapes = [
        Clash(Likeness.SHAPES, first.name, second.name)
        for first, second in combinations(design.shapes, 2)
        if shape_difference(first, second) < _LEAST_SHAPE_DIFFERENCE
    ]
    return shapes + [
        Clash(likeness, first.name, second.name)
        for likeness, first, second in _pairs_of_colours(design)
        if _seen(first).delta_e(_seen(second), method="2000") < _LEAST_DISTANCE[likeness]
    ]


def needs_marks(design: Design) -> bool:
    """Returns whether two colours or two backgrounds look alike with any common kind of colour blindness."""
    return any(
        _seen(first, kind).delta_e(_seen(second, kind), method="2000") < _LEAST_DISTANCE_WITHOUT_MARKS
        for likeness, first, second in _pairs_of_colours(design)
        if likeness is not Likeness.COLOUR_AND_BACKGROUND
        for kind in COLOUR_BLINDNESS
    )


def _pairs_of_colours(design: Design) -> Iterator[tuple[Likeness, Colour, Colour]]:
    yield from ((Likeness.COLOURS, *pair) for pair in combinations(design.colours, 2))
    yield from ((Likeness.BACKGROUNDS, *pair) for pair in combinations(design.backgrounds, 2))
    yield from ((Likeness.COLOUR_AND_BACKGROUND, *pair) for pair in product(design.colours, design.backgrounds))


def _seen(colour: Colour, blindness: str | None = None) -> Color:
    seen = Color("srgb", [channel / 255 for channel in colour.rgb])
    return seen.filter(blindness, out_space="srgb").clip() if blindness else seen


def shape_difference(first: Shape, second: Shape) -> float:
    """Returns how different two shapes look, from 0 to 1.

    This is the share of the area covered by either shape in which their outlines or their inner detail differ.
    """
    (cover, tone), (other_cover, other_tone) = _at_a_glance(first), _at_a_glance(second)
    differing = ImageChops.lighter(ImageChops.difference(cover, other_cover), ImageChops.difference(tone, other_tone))
    return area(differing) / area(ImageChops.lighter(cover, other_cover))


def _at_a_glance(shape: Shape) -> tuple[Image.Image, Image.Image]:
    """Returns small images of a shape's silhouette and of its inner detail.

    Every shape is scaled to the same size, since two shapes that differ only in size are too hard to tell apart.
    """
    tone, cover = stencil_of(shape).split()
    inner = Image.composite(tone, Image.new("L", tone.size, MIDDLE_GREY), shrunk(cover, 5))
    detail = inner.point(lambda level: 2 * abs(level - MIDDLE_GREY))
    cover, detail = (ImageOps.pad(each.crop(cover.getbbox()), _GLANCE) for each in (cover, detail))
    return cover, detail
