"""Draws the figures that appear on cards. Each is centred on (0, 0) and is about 100 units across."""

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
    # The crescent lies between two circles that cross at its horns.
    outer, inner, horn = 44, 33, radians(46)
    inner_horn = degrees(atan(outer * sin(horn) / (inner**2 - (outer * sin(horn)) ** 2) ** 0.5))
    centre = outer * cos(horn) - inner * cos(radians(inner_horn))
    crescent = [
        *arc(0, 0, outer, outer, degrees(horn), 360 - degrees(horn)),
        *arc(centre, 0, inner, inner, 360 - inner_horn, inner_horn),
    ]
    pen.shape([(x + 4, y) for x, y in turned(crescent, -25)], ink)
    # Craters keep the moon from looking like a banana.
    for x, y, radius in ((-26, 2, 4.5), (-14, 24, 3.5), (6, 33, 2.5)):
        pen.dot(x, y, radius, BLACK)


def _robot(pen: Pen, ink: Ink) -> None:
    def part(left: int, top: int, right: int, bottom: int, fill: Ink = ink, radius: float = 0) -> None:
        # Multiples of three units are whole pixels on a large card, which keeps these straight edges crisp.
        pen.rectangle(left - 3, top - 3, right + 3, bottom + 3, BLACK, radius + 2)
        pen.rectangle(left, top, right, bottom, fill, radius)

    pen.shape(circle(0, -42, 6), ink)
    pen.rectangle(-4.5, -37.5, 4.5, -30, BLACK)
    pen.rectangle(-1.5, -39, 1.5, -30, ink)
    part(-33, -21, 33, -9)
    for left in (-18, 6):
        part(left, 30, left + 12, 45)
    for left in (-36, 27):
        part(left, 9, left + 9, 30)
    part(-21, 6, 21, 33)
    pen.rectangle(-30, 9, 30, 15, ink)
    part(-24, -30, 24, 3, radius=4)
    for x in (-12, 12):
        pen.dot(x, -18, 7.5, WHITE)
        pen.dot(x, -18, 3.75, BLACK)
    pen.rectangle(-12, -6, 12, -3, BLACK)
    part(-9, 18, 9, 24, WHITE)


def _ufo(pen: Pen, ink: Ink) -> None:
    for side in (-1, 1):
        pen.shape([(side * x, y) for x, y in ((13.5, 15), (24, 15), (33, 33), (22.5, 33))], ink)
    pen.shape(arc(0, 4.5, 50, 17), ink)
    pen.shape([*arc(0, -10.5, 24, 24, 180, 360), *arc(0, -10.5, 24, 6, 0, 180)], ink)
    for x, y in ((-28.5, 6), (0, 9), (28.5, 6)):
        pen.dot(x, y, 5.25, WHITE)


def _points(count: int, outer: float, inner: float) -> Path:
    """Returns the outline of a star with this many points, one of them straight up."""
    return [turned([(0, -inner if step % 2 else -outer)], 180 * step / count)[0] for step in range(2 * count)]


def _sun(pen: Pen, ink: Ink) -> None:
    for ray in range(8):
        pen.shape(turned([(0, -49), (10, -30), (-10, -30)], 45 * ray), ink)
    pen.shape(circle(0, 0, 26), ink)


def _star(pen: Pen, ink: Ink) -> None:
    pen.shape([(x, y + 4) for x, y in _points(5, 49, 22)], ink)


def _heart(pen: Pen, ink: Ink) -> None:
    pen.shape([(0, 42), *arc(-21, -15, 23, 23, 135, 336), *arc(21, -15, 23, 23, 204, 405)], ink)


def _diamond(pen: Pen, ink: Ink) -> None:
    pen.shape([(0, -47), (34, 0), (0, 47), (-34, 0)], ink)


def _cloud(pen: Pen, ink: Ink) -> None:
    parts = (circle(-9, -8, 22), circle(18, -1, 17), box(-47, -2, 47, 30, 16))
    # All the edges go first, so that none is left inside the cloud.
    for part in parts:
        pen.outline(part, BLACK, 6)
    for part in parts:
        pen.fill(part, ink)


def _lightning_bolt(pen: Pen, ink: Ink) -> None:
    pen.shape([(-8, -46), (26, -46), (10, -14), (32, -14), (-16, 47), (-5, 8), (-29, 8)], ink)


def _oval(pen: Pen, ink: Ink) -> None:
    pen.shape(box(-47, -24, 47, 24, 24), ink)


def _squiggle_figure(pen: Pen, ink: Ink) -> None:
    pen.shape([(x, 1.5 * y) for x, y in _squiggle()], ink)


FIGURES: dict[str, Callable[[Pen, Ink], None]] = {
    "circle": _circle,
    "square": _square,
    "triangle": _triangle,
    "moon": _moon,
    "robot": _robot,
    "UFO": _ufo,
    "sun": _sun,
    "star": _star,
    "heart": _heart,
    "diamond": _diamond,
    "cloud": _cloud,
    "lightning bolt": _lightning_bolt,
    "oval": _oval,
    "squiggle": _squiggle_figure,
}


def _squiggle() -> Path:
    """Returns the outline of a wave of even thickness with round ends."""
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
