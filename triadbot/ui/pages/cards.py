"""A grid's cards in words, for a reader to whom its English alt text says nothing."""

from __future__ import annotations

from collections.abc import Sequence

from triadbot.card_words import card_lines
from triadbot.game.grid import Grid
from triadbot.language import ENGLISH, spoken, tr
from triadbot.ui.words import lines


def cards_in_words(grids: Sequence[Grid]) -> str:
    """Empty in English."""
    if spoken() == ENGLISH:
        return ""
    headings = [tr("**Grid {number}**", number=number) for number in range(1, len(grids) + 1)] if grids[1:] else [""]
    return lines(*(lines(heading, *card_lines(grid)) for heading, grid in zip(headings, grids, strict=False)))
