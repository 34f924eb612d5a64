"""Finds and translates the text of the demo's page. A new language needs only the bot's translation catalogue."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from triadbot.language import unfilled

PAGE = Path(__file__).with_name("page")
CONTEXT = "demo page"

_IN_MARKUP = re.compile(r'>([^<>]+)<|aria-label="([^"]+)"')
_IN_A_SCRIPT = re.compile(r'\btr\("([^"]+)"')
_NAMES = ("Triad Hunt", "English")


def page_texts() -> Iterator[str]:
    """Yields each English text of the page: the markup's text and labels, and what the scripts give to `tr`."""
    for found in _IN_MARKUP.finditer((PAGE / "index.html").read_text("utf-8")):
        text = (found[1] or found[2]).strip()
        if re.search("[a-z]", text) and text not in _NAMES:
            yield text
    for script in sorted(PAGE.glob("*.js")):
        yield from _IN_A_SCRIPT.findall(script.read_text("utf-8"))


def page_words() -> dict[str, str]:
    """Maps each of the page's English texts to its translation in the current language."""
    return {text: unfilled(CONTEXT, text) for text in page_texts()}
