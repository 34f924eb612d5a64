"""The artwork on the cards. Each figure is drawn about the origin and fits in 100 units."""

from __future__ import annotations

from collections.abc import Callable
from math import atan, cos, degrees, radians, sin

from triadbot.art.palette import BLACK, WHITE, Ink
from triadbot.art.pen import Path, Pen, arc, box, circle, turned


def _circle(pen: Pen, ink: Ink) -> None:
    pen.shape(circle(0, 0, 41), ink)


def _square(pen: Pen, ink: Ink) -> None:
    pen.shape(box(-36, -36, 36, 36, 2), ink)


def _triangle(pen: Pen, ink: Ink) -> None:
    pen.shape([(0, -41), (46, 38), (-46, 38)], ink)


def _moon(pen: Pen, ink: Ink) -> None:
    # Two circles that cross at the horns.
    outer, inner, horn = 45, 34, radians(42)
    inner_horn = degrees(atan(outer * sin(horn) / (inner**2 - (outer * sin(horn)) ** 2) ** 0.5))
    centre = outer * cos(horn) - inner * cos(radians(inner_horn))
    crescent = [
        *arc(0, 0, outer, outer, degrees(horn), 360 - degrees(horn)),
        *arc(centre, 0, inner, inner, 360 - inner_horn, inner_horn),
    ]
    pen.shape(turned(crescent, -32), ink)
    for x, y, radius in ((-29, 6, 5.5), (-13, 28, 4), (-27, -14, 2.5)):
        pen.outline(circle(x, y, radius), BLACK, 2)
    star = [turned([(0, -7 if point % 2 else -16)], 36 * point)[0] for point in range(10)]
    pen.shape([(x + 20, y - 12) for x, y in star], ink, 2.5)


def _robot(pen: Pen, ink: Ink) -> None:
    pen.shape(box(-3, -40, 3, -28, 0), ink, 2.5)
    pen.shape(circle(0, -42, 5.5), ink, 2.5)
    for side in (-1, 1):
        pen.shape(box(side * 29 - 6, -21, side * 29 + 6, -5, 3), ink)
        pen.shape(box(side * 11 - 7, 30, side * 11 + 7, 47, 2), ink)
        pen.shape([(side * x, y) for x, y in ((20, 9), (38, 14), (38, 33), (28, 33), (28, 22), (20, 20))], ink)
    pen.shape(box(-21, 5, 21, 35, 4), ink)
    pen.shape(box(-27, -32, 27, 6, 7), ink)
    for side in (-1, 1):
        pen.shape(circle(side * 12, -17, 7.5), WHITE, 2.5)
        pen.dot(side * 12, -17, 3, BLACK)
    pen.line([(-10, -3), (10, -3)], BLACK, 3)
    for x in (-10, 0, 10):
        pen.dot(x, 20, 2.8, BLACK)


def _ufo(pen: Pen, ink: Ink) -> None:
    def part(path: Path, fill: Ink, edge: float = 3) -> None:
        pen.shape(turned(path, -10), fill, edge)

    for side in (-1, 1):
        part([(side * x, y) for x, y in ((14, 18), (24, 16), (33, 35), (25, 37))], ink, 2.5)
    part(arc(0, 18, 22, 12), ink)
    part(arc(0, 3, 48, 19), ink)
    part([*arc(0, -9, 23, 27, 180, 360), *arc(0, -9, 23, 7, 0, 180)], ink)
    pen.line(turned(arc(0, -10, 15, 18, 200, 255), -10), WHITE, 4)
    for x, y in ((-34, 4), (-13, 10), (13, 10), (34, 4)):
        part(circle(x, y, 5), WHITE, 2)


FIGURES: dict[str, Callable[[Pen, Ink], None]] = {
    "circle": _circle,
    "square": _square,
    "triangle": _triangle,
    "moon": _moon,
    "robot": _robot,
    "UFO": _ufo,
}


def _squiggle() -> Path:
    """A wave of even thickness with round ends."""
    reach, height, radius, rate = 36, 7.5, 11.5, 0.092
    upper: Path = []
    for x in range(-reach, reach + 1, 2):
        slope = atan(height * rate * cos(rate * x))
        upper.append((x + radius * sin(slope), height * sin(rate * x) - radius * cos(slope)))
    heading = degrees(slope)
    half = upper + arc(reach, height * sin(rate * reach), radius, radius, heading - 90, heading + 90)
    return half + turned(half, 180)


# Death Match shapes lie flat, 40 units high at most, so that three stack on a card.
SHAPES: dict[str, Path] = {
    "squiggle": _squiggle(),
    "diamond": [(-48, 0), (0, -19), (48, 0), (0, 19)],
    "oval": box(-46, -17, 46, 17, 17),
}
