"""Reads an uploaded or local text file, whichever encoding its editor saved it in."""

from __future__ import annotations

from charset_normalizer import from_bytes

from triadbot.game.causes import Cause, Flaw, UnreadableError

MAX_UPLOAD = 64 * 1024
_OTHER_FORMATS = (b"\x89PNG", b"PK\x03\x04", b"%PDF", b"\xff\xd8\xff", b"GIF8", b"{\\rtf")
# Only these encodings are tried, since a short English file can be mistaken for a rarer one that garbles it.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "latin_1"]


def check_size(size: int, limit: int = MAX_UPLOAD) -> None:
    """Raises UnreadableError for a size over the limit, so that an attachment can be refused before it is fetched."""
    if size > limit:
        raise UnreadableError(Cause(Flaw.LARGE_FILE, {"limit": limit // 1024}))


def text_of(data: bytes, limit: int = MAX_UPLOAD) -> str:
    """Decodes a file. Raises UnreadableError if it is too large or is not text."""
    check_size(len(data), limit)
    text = data.decode(encoding_of(data))
    if "\0" in text or data.startswith(_OTHER_FORMATS):
        raise UnreadableError(Cause(Flaw.NOT_TEXT))
    return text


def encoding_of(data: bytes) -> str:
    """Returns the file's encoding: a form of Unicode, or Windows's ANSI. Decoding with it drops a byte order mark."""
    match = from_bytes(data, cp_isolation=_ENCODINGS, threshold=float("inf"), preemptive_behaviour=False)[0]
    return "utf_8_sig" if match.encoding == "utf_8" else match.encoding
