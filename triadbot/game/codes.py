"""Grid codes: a whole grid in a few characters, so that friends can race on it.

A code is one number in base 32: the deck and the cards in order, then three check digits. People keep codes, so
nothing about the encoding may ever change.
"""

from __future__ import annotations

import re
import unicodedata

from triadbot.game.cards import Deck
from triadbot.game.grid import SOLO_HAPS, Grid

# Crockford's alphabet leaves out the letters that are mistaken for others.
_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_LOOK_ALIKES = str.maketrans("OILU", "011V")
_DECKS_BY_LENGTH = {12: (Deck.CLASSIC, Deck.FINALE), 18: (Deck.DEATHMATCH,)}
_GROUPS = 3

# Every code is a multiple of this prime. One wrong digit moves a code by d * 32**k and a swap of neighbours by
# 31 * d * 32**k, where 0 < d < 32, and the prime divides neither.
_PRIME = 32749
_CHECK_RANGE = 32**3

_MISTYPED = "That grid code has a mistake in it: check each character, or copy and paste it."


class CodeError(ValueError):
    """Its message is a sentence for the player."""


def grid_code(grid: Grid) -> str:
    if len(grid.cards) != grid.deck.grid_size:
        raise ValueError("Only a full grid has a code.")
    length, decks = next(item for item in _DECKS_BY_LENGTH.items() if grid.deck in item[1])
    number = _with_check(_rank(grid) * len(decks) + decks.index(grid.deck))
    digits = "".join(_ALPHABET[number // 32**place % 32] for place in reversed(range(length)))
    size = length // _GROUPS
    return "-".join(digits[start : start + size] for start in range(0, length, size))


def read_code(text: str) -> Grid:
    digits = re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text)).upper().translate(_LOOK_ALIKES)
    decks = _DECKS_BY_LENGTH.get(len(digits))
    if decks is None:
        raise CodeError(f"A grid code has 12 letters and digits, or 18 for Death Match, and that has {len(digits)}.")
    if not set(digits) <= set(_ALPHABET):
        raise CodeError(_MISTYPED)
    number = sum(_ALPHABET.index(digit) * 32**place for place, digit in enumerate(reversed(digits)))
    payload = number // _CHECK_RANGE
    if _with_check(payload) != number:
        raise CodeError(_MISTYPED)
    rank, deck = divmod(payload, len(decks))
    grid = _unrank(rank, decks[deck])
    if len(grid.haps) not in SOLO_HAPS:
        raise CodeError("That code is not for a practice grid: use one from the end of a practice run.")
    return grid


def _with_check(payload: int) -> int:
    shifted = payload * _CHECK_RANGE
    return shifted + -shifted % _PRIME


def _rank(grid: Grid) -> int:
    """The grid's place among all the ways to lay out its deck. Each card is counted among those still unused."""
    unused = list(grid.deck.cards)
    rank, weight = 0, 1
    for card in grid.cards:
        rank += weight * unused.index(card)
        weight *= len(unused)
        unused.remove(card)
    return rank


def _unrank(rank: int, deck: Deck) -> Grid:
    unused = list(deck.cards)
    cards = []
    for _ in range(deck.grid_size):
        rank, place = divmod(rank, len(unused))
        cards.append(unused.pop(place))
    if rank:
        raise CodeError(_MISTYPED)
    return Grid(tuple(cards))
