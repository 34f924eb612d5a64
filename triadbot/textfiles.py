"""Text files as people save them."""

from __future__ import annotations

import codecs

from triadbot.game.causes import Cause, Flaw, UnreadableError

MAX_UPLOAD = 64 * 1024
_OTHER_FORMATS = (b"\x89PNG", b"PK\x03\x04", b"%PDF", b"\xff\xd8\xff", b"GIF8", b"{\\rtf")


def check_size(size: int, limit: int = MAX_UPLOAD) -> None:
    """Raises UnreadableError. An attachment's size is known before it is fetched."""
    if size > limit:
        raise UnreadableError(Cause(Flaw.LARGE_FILE, {"limit": limit // 1024}))


def text_of(data: bytes, limit: int = MAX_UPLOAD) -> str:
    """Raises UnreadableError for a file that is too large or is not text."""
    check_size(len(data), limit)
    encoding = encoding_of(data)
    text = data.decode("cp1252" if encoding == "latin-1" else encoding, errors="replace")
    if "\0" in text or data.startswith(_OTHER_FORMATS):
        raise UnreadableError(Cause(Flaw.NOT_TEXT))
    return text


def encoding_of(data: bytes) -> str:
    """Unicode in any of its forms, or else what Windows calls ANSI."""
    encoding = _unicode_form(data)
    try:
        data.decode(encoding)
    except UnicodeDecodeError:
        # Unlike cp1252, this has a character for every byte.
        return "latin-1"
    return encoding


def _unicode_form(data: bytes) -> str:
    # UTF-32's mark starts with UTF-16's, so it is tried first.
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if data.count(0) > len(data) // 4:
        # With no mark, the zero bytes of ASCII letters show the byte order.
        return "utf-16-be" if data[::2].count(0) > data[1::2].count(0) else "utf-16-le"
    return "utf-8-sig"
