"""Smooth drawing. Pillow's own shapes are jagged, so the pen draws large and shrinks the result."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from math import cos, hypot, radians, sin

from PIL import Image, ImageDraw

from triadbot.art.palette import BLACK, Ink
from triadbot.art.text import font_for

Point = tuple[float, float]
Path = list[Point]


def arc(x: float, y: float, across: float, down: float, start: float = 0, end: float = 360) -> Path:
    """Returns part of an ellipse centred on (x, y), whose radii are `across` and `down`.

    `start` and `end` are in degrees, clockwise from three o'clock.
    """
    steps = max(2, round(abs(end - start) / 6))
    angles = (radians(start + (end - start) * step / steps) for step in range(steps + 1))
    return [(x + across * cos(angle), y + down * sin(angle)) for angle in angles]


def circle(x: float, y: float, radius: float) -> Path:
    return arc(x, y, radius, radius)


def box(left: float, top: float, right: float, bottom: float, radius: float) -> Path:
    return [
        *arc(right - radius, bottom - radius, radius, radius, 0, 90),
        *arc(left + radius, bottom - radius, radius, radius, 90, 180),
        *arc(left + radius, top + radius, radius, radius, 180, 270),
        *arc(right - radius, top + radius, radius, radius, 270, 360),
    ]


def turned(path: Path, degrees: float) -> Path:
    along, across = cos(radians(degrees)), sin(radians(degrees))
    return [(x * along - y * across, x * across + y * along) for x, y in path]


class Pen:
    """Draws smooth shapes on an image of `size` pixels.

    Coordinates are in units of `scale` pixels, from the top left corner or, if `centred`, from the centre. `ground` is
    the background colour, and None makes it transparent. The drawing is made `fineness` times as large, and `image`
    shrinks it.
    """

    def __init__(
        self,
        size: tuple[int, int],
        ground: Ink | None = None,
        *,
        scale: float = 1,
        centred: bool = False,
        fineness: int = 8,
    ) -> None:
        self._fineness = fineness
        width, height = (side * fineness for side in size)
        self._sheet = Image.new("RGB" if ground else "RGBA", (width, height), ground or 0)
        self._draw = ImageDraw.Draw(self._sheet)
        self._scale = scale * fineness
        self._origin = (width / 2, height / 2) if centred else (0, 0)

    def fill(self, path: Path, ink: Ink) -> None:
        self._draw.polygon(self._place(path), ink)

    def rectangle(self, left: float, top: float, right: float, bottom: float, ink: Ink, radius: float = 0) -> None:
        """Fills a rectangle whose sides lie exactly on pixel edges. It is crisper and compresses better than `fill`."""
        x0, y0, x1, y1 = (round(each) for point in self._place([(left, top), (right, bottom)]) for each in point)
        self._draw.rounded_rectangle((x0, y0, x1 - 1, y1 - 1), radius * self._scale, ink)

    def dot(self, x: float, y: float, radius: float, ink: Ink) -> None:
        self._dot(self._place([(x, y)])[0], radius * self._scale, ink)

    def line(self, path: Sequence[Point], ink: Ink, width: float) -> None:
        points = self._place(path)
        radius = width * self._scale / 2
        # Pillow's own thick lines wobble, and crack at the joints.
        for (x0, y0), (x1, y1) in pairwise(points):
            if length := hypot(x1 - x0, y1 - y0):
                x, y = (y1 - y0) * radius / length, (x0 - x1) * radius / length
                self._draw.polygon([(x0 + x, y0 + y), (x1 + x, y1 + y), (x1 - x, y1 - y), (x0 - x, y0 - y)], ink)
        for point in points:
            self._dot(point, radius, ink)

    def outline(self, path: Path, ink: Ink, width: float) -> None:
        self.line([*path, path[0]], ink, width)

    def shape(self, path: Path, ink: Ink) -> None:
        """Fills a path and gives it a dark edge, which sets it off from any background."""
        self.fill(path, ink)
        self.outline(path, BLACK, 3)

    def letter(self, x: float, y: float, letter: str, size: float, ink: Ink) -> None:
        """Draws a bold capital letter, centred on a point."""
        pixels = round(size * self._scale)
        baseline = self._place([(x, y + size * 0.35)])[0]
        self._draw.text(baseline, letter, ink, font_for(letter, pixels), anchor="ms", stroke_width=pixels / 26)

    def image(self) -> Image.Image:
        return self._sheet.reduce(self._fineness)

    def _dot(self, centre: Point, radius: float, ink: Ink) -> None:
        x, y = centre
        self._draw.ellipse((x - radius + 0.5, y - radius + 0.5, x + radius - 0.5, y + radius - 0.5), ink)

    def _place(self, path: Sequence[Point]) -> Path:
        left, top = self._origin
        return [(left + x * self._scale, top + y * self._scale) for x, y in path]
