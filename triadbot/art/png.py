"""Canvases as PNG files. Pillow's own writer cannot be told to store a palette picture as differences between rows."""

from __future__ import annotations

import struct
import zlib

from PIL import Image, ImageChops

from triadbot.art.palette import PALETTE

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_DEPTH, _INDEXED = 8, 3
_FILTER_NONE, _FILTER_UP = 0, 2


def encode(canvas: Image.Image, *, repeats: bool) -> bytes:
    """With `repeats`, look for pixels seen before. Without, store only how each row differs from the one above.

    Both are quick. The first is smaller for text and stacks of one shape, the second for single large figures.
    """
    width, height = canvas.size
    # Each row of a PNG starts with the number of its filter.
    rows = canvas.crop((-1, 0, width, height))
    if not repeats:
        rows = ImageChops.subtract_modulo(rows, canvas.crop((-1, -1, width, height - 1)))
    rows.paste(_FILTER_NONE if repeats else _FILTER_UP, (0, 0, 1, height))
    # Level 3 is the last of zlib's fast kind: the next takes twice as long and saves nothing.
    packer = zlib.compressobj(3, strategy=zlib.Z_DEFAULT_STRATEGY if repeats else zlib.Z_RLE)
    chunks = (
        b"IHDR" + struct.pack(">IIBBxxx", width, height, _DEPTH, _INDEXED),
        b"PLTE" + PALETTE,
        b"IDAT" + packer.compress(rows.tobytes()) + packer.flush(),
        b"IEND",
    )
    return _SIGNATURE + b"".join(
        (len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4) for chunk in chunks
    )
