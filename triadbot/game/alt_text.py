"""Finds the Haps in a grid's alt text, even if its shapes and colours are from a deck that the bot doesn't know.

This works because the Haps depend only on which cards share a word.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import get_close_matches

from triadbot.game.card_text import one_word
from triadbot.game.cards import Card, Deck
from triadbot.game.grid import Grid

_CARD = re.compile(r"(?:(?P<number>\d) ?[:.)] ?)?(?P<figure>.{3,60}?) on (?P<background>.{1,30})")
_MISSPELT = 0.75

_Words = tuple[str, str, str]


def grid_in_any_words(text: str, *, check_spelling: bool = True) -> Grid | None:
    """Reads nine cards such as `1: gold cat on black`, and returns a Classic grid that has the same Haps.

    Returns None if the text can be read in more than one way, or not at all. The Classic cards are chosen arbitrarily,
    so only the grid's Haps mean anything. With `check_spelling`, a word that looks like a typo also gives None. Turn
    that off for text that the bot wrote, since a deck may have two similar names.
    """
    items = [" ".join(each.split()) for each in re.split(r"[;\n]", text.casefold()) if each.strip()]
    cards = [found for each in items if (found := _CARD.fullmatch(each))]
    if not len(items) == len(cards) == Deck.CLASSIC.grid_size:
        return None
    if any(card["number"] not in (None, str(number)) for number, card in enumerate(cards, 1)):
        return None
    readings = list(_readings(cards, []))
    # "Sea green heart" is taken for a heart if there are other hearts, and not for a new shape, "green heart".
    fewest = min(map(_count_names, readings), default=0)
    simplest = [each for each in readings if _count_names(each) == fewest]
    grids = [_grid_of(each) for each in simplest if not (check_spelling and _looks_misspelt(each))]
    return grids[0] if len({frozenset(grid.haps) for grid in grids}) == 1 else None


def _readings(cards: Sequence[re.Match[str]], read: list[_Words]) -> Iterator[list[_Words]]:
    """Yields each way to split the cards' words into a shape, a colour and a background.

    A way counts only if all the cards differ and no feature has more than three values. `read` holds the cards that
    have been split so far.
    """
    if len(set(read)) < len(read) or any(len(set(values)) > 3 for values in zip(*read, strict=True)):
        return
    if len(read) == len(cards):
        yield read
        return
    card = cards[len(read)]
    words = card["figure"].split()
    for cut in range(1, len(words)):
        yield from _readings(cards, [*read, (" ".join(words[cut:]), " ".join(words[:cut]), card["background"])])


def _count_names(cards: Sequence[_Words]) -> int:
    return sum(len(set(values)) for values in zip(*cards, strict=True))


def _looks_misspelt(cards: Sequence[_Words]) -> bool:
    """Says whether a word that appears on only one card is spelt nearly like another word for the same feature."""
    counts = [Counter(map(one_word, values)) for values in zip(*cards, strict=True)]
    return any(
        get_close_matches(word, words.keys() - {word}, cutoff=_MISSPELT)
        for words in counts
        for word in words
        if words[word] == 1
    )


def _grid_of(cards: Sequence[_Words]) -> Grid:
    names = [sorted(set(values)) for values in zip(*cards, strict=True)]
    return Grid(tuple(Card(Deck.CLASSIC, tuple(map(list.index, names, card))) for card in cards))
