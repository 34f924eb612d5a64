"""A finished picture, ready to attach to a message."""

from __future__ import annotations

from dataclasses import dataclass, field

from PIL import Image

from triadbot.art.png import Packing, encode

ALT_LIMIT = 1024


@dataclass(frozen=True, slots=True)
class Picture:
    png: bytes = field(repr=False)
    alt: str
    name: str


def finish(canvas: Image.Image, alt: str, name: str, packing: Packing = Packing.QUICK) -> Picture:
    return Picture(encode(canvas, packing), _fit(alt), name)


def shorten(text: str, limit: int) -> str:
    """One line of at most `limit` characters, so that a long name cannot crowd the rest out of an alt text."""
    line = " ".join(text.split())
    return line if len(line) <= limit else line[: limit - 1] + "…"


def _fit(alt: str) -> str:
    if len(alt) <= ALT_LIMIT:
        return alt
    # Half a card's words would describe another card, so cut between items.
    return alt[: ALT_LIMIT - 1].rsplit("; ", 1)[0][: ALT_LIMIT - 3] + "; …"
