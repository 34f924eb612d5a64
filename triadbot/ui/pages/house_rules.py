"""House rules, as `/rules show` has them."""

from __future__ import annotations

from collections.abc import Iterable

from triadbot.game.formats.terms import Terms
from triadbot.language import tr
from triadbot.ui.formats.terms import rules_text, summary, title
from triadbot.ui.outbound.post import MOST_CHARACTERS
from triadbot.ui.words import lines, plain


def one_set(terms: Terms) -> str:
    how = tr("-# Play by them with the option `rules`. Such a match is unrated.")
    return lines(f"### {plain(title(terms))}", rules_text(terms), how)


def all_sets(sets: Iterable[Terms]) -> list[str]:
    """As many messages as they need."""
    pages = [""]
    for line in [*(f"- {summary(terms)}" for terms in sets), tr("-# `/rules show` with a `name` gives one in full.")]:
        if len(pages[-1]) + len(line) >= MOST_CHARACTERS:
            pages.append("")
        pages[-1] = lines(pages[-1], line)
    return pages
