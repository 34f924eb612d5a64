"""People's names in a picture: never misspelt, and never two alike."""

from __future__ import annotations

import unicodedata
from collections import Counter
from collections.abc import Iterable

from triadbot.art.fonts import can_draw
from triadbot.art.palette import PANEL, WHITE
from triadbot.art.text import Style, clip, text_width

NAME = Style(24, WHITE, PANEL)
NAME_WIDTH = 240


def drawn_names(people: Iterable[tuple[str, str | None]], *, width: int = NAME_WIDTH, style: Style = NAME) -> list[str]:
    """What to write for each display name and username, in `width` pixels.

    It is the display name if the fonts can draw it and nobody shares it, and otherwise the username. If that is
    unknown or shared too, the person's place in the list is added.
    """
    known = [[each for each in map(_tidy, person) if each and can_draw(each)] or [""] for person in people]
    names = [clip(options[0], style, width) for options in known]
    for place in _alike(names):
        names[place] = clip(known[place][-1], style, width)
    # Someone may be called what another has just become.
    numbered: set[int] = set()
    while alike := set(_alike(names)) - numbered:
        for place in alike:
            number = f" #{place + 1}"
            names[place] = (clip(names[place], style, width - text_width(number, style) - style.size) + number).strip()
        numbered |= alike
    return names


def _tidy(name: str | None) -> str:
    return " ".join(unicodedata.normalize("NFC", name or "").split())


def _alike(names: list[str]) -> list[int]:
    """The places of the names that are empty or shared."""
    counts = Counter(name.casefold() for name in names)
    return [place for place, name in enumerate(names) if not name or counts[name.casefold()] > 1]
