"""A finished picture, ready to attach to a message."""

from __future__ import annotations

from dataclasses import dataclass, field
from io import BytesIO

from PIL import Image

from triadbot.art.palette import PALETTE

ALT_LIMIT = 1024


@dataclass(frozen=True, slots=True)
class Picture:
    png: bytes = field(repr=False)
    alt: str
    name: str


def finish(canvas: Image.Image, alt: str, name: str) -> Picture:
    image, png = canvas.copy(), BytesIO()
    image.putpalette(PALETTE)
    image.save(png, "PNG", compress_level=4)
    return Picture(png.getvalue(), fit_alt(alt), name)


def shorten(text: str, limit: int) -> str:
    """Returns the text as one line of at most `limit` characters, so that a long name can't fill an alt text."""
    line = " ".join(text.split())
    return line if len(line) <= limit else line[: limit - 1] + "…"


def fit_alt(alt: str, limit: int = ALT_LIMIT) -> str:
    if len(alt) <= limit:
        return alt
    # Half a card's words would describe another card, so cut between items.
    return alt[: limit - 1].rsplit("; ", 1)[0][: limit - 3] + "; …"
