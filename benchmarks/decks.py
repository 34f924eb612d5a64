"""Memory while hosts' decks are drawn, each of which has its own colours and its own three pictures."""

from __future__ import annotations

import os
from io import BytesIO
from pathlib import Path
from random import Random
from statistics import median
from time import process_time

from PIL import Image, ImageDraw

from benchmarks.rig import Figure
from triadbot.art.grids import grid_picture
from triadbot.art.stencils import MIDDLE_GREY, SIDE
from triadbot.game.cards import Deck, Look
from triadbot.game.designs import Colour, Design, Shape
from triadbot.game.grid import ANY_HAPS, deal

DECKS = 1000
READINGS = 4
LEVEL_BYTES_A_DECK = 20_000
"""A deck's nine tiles take 300 kB, so this fails if tiles are kept for every deck."""


def _stencil(rng: Random) -> bytes:
    large, png = Image.new("LA", (2 * SIDE, 2 * SIDE)), BytesIO()
    corners = [(rng.randrange(20, 2 * SIDE - 20), rng.randrange(20, 2 * SIDE - 20)) for _ in range(8)]
    ImageDraw.Draw(large).polygon(corners, (MIDDLE_GREY, 255), (0, 255))
    large.reduce(2).save(png, "PNG")
    return png.getvalue()


def _design(rng: Random) -> Design:
    colours = [Colour(name, (rng.randrange(256), rng.randrange(256), rng.randrange(256))) for name in "defghi"]
    return Design("Ours", tuple(Shape(name, _stencil(rng)) for name in "abc"), tuple(colours[:3]), tuple(colours[3:]))


def _resident_bytes() -> int:
    return int(Path("/proc/self/statm").read_text("ascii").split()[1]) * os.sysconf("SC_PAGE_SIZE")


async def decks(*, quick: bool) -> list[Figure]:
    """Draws a grid in each deck, and keeps every deck, as its live game would."""
    count, rng = 8 if quick else DECKS, Random(1)
    in_use: list[Look] = []
    seconds, readings = [], [_resident_bytes()]
    for _ in range(READINGS):
        for _ in range(count // READINGS):
            in_use.append(Look(design=_design(rng)))
            began = process_time()
            grid_picture(deal(Deck.CLASSIC, ANY_HAPS, rng), look=in_use[-1])
            seconds.append(process_time() - began)
        readings.append(_resident_bytes())
    growth = (readings[-1] - readings[READINGS // 2]) / (count / 2)
    return [
        Figure(
            f"Memory added by each {count // READINGS:,} of {count:,} hosts' decks in use",
            ", ".join(f"{(each - readings[0]) / 1e6:.0f}" for each in readings[1:]) + " MB in all",
            f"{growth:+,.0f} bytes a deck over the second half; a first grid takes {1000 * median(seconds):.0f} ms",
            "level",
            None if quick else growth < LEVEL_BYTES_A_DECK,
        )
    ]
