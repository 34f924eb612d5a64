"""Canvases as PNG files. Pillow's own writer cannot be told to store a palette picture as differences between rows."""

from __future__ import annotations

import struct
from enum import Enum

from PIL import Image, ImageChops
from zlib_ng import zlib_ng

from triadbot.art.palette import PALETTE

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_DEPTH, _INDEXED = 8, 3
_FILTER_NONE, _FILTER_UP = 0, 2


class Packing(Enum):
    """Each is a level and a strategy of zlib-ng, which is three times as quick as Python's zlib."""

    QUICK = 2, zlib_ng.Z_DEFAULT_STRATEGY
    """Looks for pixels seen before, which suits text and stacks of one shape."""
    SMALL = 4, zlib_ng.Z_DEFAULT_STRATEGY
    """The same, but looks further."""
    BY_ROWS = 2, zlib_ng.Z_RLE
    """Stores only how each row differs from the one above, which suits single large figures."""


def encode(canvas: Image.Image, packing: Packing) -> bytes:
    width, height = canvas.size
    # Each row of a PNG starts with the number of its filter.
    rows = canvas.crop((-1, 0, width, height))
    if packing is Packing.BY_ROWS:
        rows = ImageChops.subtract_modulo(rows, canvas.crop((-1, -1, width, height - 1)))
    rows.paste(_FILTER_UP if packing is Packing.BY_ROWS else _FILTER_NONE, (0, 0, 1, height))
    level, strategy = packing.value
    packer = zlib_ng.compressobj(level, strategy=strategy)
    chunks = (
        b"IHDR" + struct.pack(">IIBBxxx", width, height, _DEPTH, _INDEXED),
        b"PLTE" + PALETTE,
        b"IDAT" + packer.compress(rows.tobytes()) + packer.flush(),
        b"IEND",
    )
    return _SIGNATURE + b"".join(
        (len(chunk) - 4).to_bytes(4) + chunk + zlib_ng.crc32(chunk).to_bytes(4) for chunk in chunks
    )
