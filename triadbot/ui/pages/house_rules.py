"""House rules, as `/rules show` has them."""

from __future__ import annotations

from collections.abc import Iterable

from triadbot.game.formats.terms import Terms
from triadbot.language import tr
from triadbot.ui.formats.terms import rules_text, summary, title
from triadbot.ui.outbound.post import MOST_CHARACTERS
from triadbot.ui.words import in_parts, lines, plain


def one_set(terms: Terms) -> str:
    how = tr("-# Play by them with the option `rules`. Such a match is unrated.")
    return lines(f"### {plain(title(terms))}", rules_text(terms), how)


def all_sets(sets: Iterable[Terms]) -> list[str]:
    """As many messages as they need."""
    note = tr("-# “tv” is the show's own timing, and “tv4” its fourth season's. Give a `name` to see a set in full.")
    return in_parts([*(f"- {summary(terms)}" for terms in sets), note], MOST_CHARACTERS)
