"""Any text, respelt in the letters that Pillow's bundled font has: ASCII and a few marks."""

from __future__ import annotations

import re
import unicodedata

_MARKS = "©«°±·»‘’“”…‹›™"
_SPELLINGS = {
    **dict(zip("абвгдеёзийклмнопрстуфыэіґ", "abvgdeeziyklmnoprstufyeig", strict=True)),
    **dict(zip("αβγδεζηικλμνξοπρσςτυφω", "avgdeziiklmnxoprsstyfo", strict=True)),
    **dict(zip("жхцчшщюяє", ("zh", "kh", "ts", "ch", "sh", "shch", "yu", "ya", "ye"), strict=True)),
    **dict(zip("θχψßþð", ("th", "ch", "ps", "ss", "th", "d"), strict=True)),
    **dict(zip("−–—×•→", "---x·>", strict=True)),
    **dict.fromkeys("ъьー", ""),
}
# Unicode's own name for a character often spells it: HANGUL SYLLABLE MIN, LATIN SMALL LETTER O WITH STROKE.
_SPELT_IN_NAME = re.compile(
    r"(?:HANGUL SYLLABLE|(?:HIRAGANA|KATAKANA) LETTER(?: SMALL)?) (\w+)$"
    r"|LATIN .*(?:LETTER|LIGATURE)(?: DOTLESS| SMALL CAPITAL)? (\w\w?)\b"
)
_UNKNOWN = "\0"


def respell(text: str) -> str:
    """Emoji and other ornaments are dropped. A word that cannot be spelt, such as a Chinese name, becomes "…"."""
    spelt = "".join(map(_spell, unicodedata.normalize("NFC", text)))
    # A name that was all emoji leaves its comma behind.
    return " ".join(re.sub(f"{_UNKNOWN}[{_UNKNOWN} ]*(?<! )", "…", spelt).split()).replace(" ,", ",").lstrip(", ")


def _spell(character: str) -> str:
    if " " <= character <= "~" or character in _MARKS:
        return character
    if character.isspace():
        return " "
    spelling = _SPELLINGS.get(character.lower())
    if spelling is None and (match := _SPELT_IN_NAME.match(unicodedata.name(character, ""))):
        spelling = (match[1] or match[2]).lower()
    if spelling is not None:
        return spelling.capitalize() if character.isupper() else spelling
    parts = unicodedata.normalize("NFKD", character)
    if parts != character:
        return "".join(map(_spell, parts))
    return _UNKNOWN if character.isalnum() else ""
