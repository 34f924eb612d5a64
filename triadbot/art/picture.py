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
    return Picture(encode(canvas, packing), fit_alt(alt), name)


def shorten(text: str, limit: int) -> str:
    """One line of at most `limit` characters, so that a long name cannot crowd the rest out of an alt text."""
    line = " ".join(text.split())
    return line if len(line) <= limit else line[: limit - 1] + "…"


def fit_alt(alt: str, limit: int = ALT_LIMIT) -> str:
    if len(alt) <= limit:
        return alt
    # Half a card's words would describe another card, so cut between items.
    return alt[: limit - 1].rsplit("; ", 1)[0][: limit - 3] + "; …"
