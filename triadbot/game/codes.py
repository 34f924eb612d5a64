"""Writes and reads grid codes. A code spells out a whole grid in a few characters, so that friends can play it too.

A code is one number in base 32: the deck and the cards in order, then three check digits. People keep codes, so nothing
about the encoding may ever change.
"""

from __future__ import annotations

import re
import unicodedata
from dataclasses import replace

from triadbot.game.cards import Deck
from triadbot.game.causes import Cause, Flaw, UnreadableError
from triadbot.game.grid import SOLO_HAPS, Grid

# Crockford's alphabet leaves out the letters that are mistaken for others.
_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_LOOK_ALIKES = str.maketrans("OILU", "011V")
_DECKS_BY_LENGTH = {12: (Deck.CLASSIC, Deck.FINALE), 18: (Deck.DEATHMATCH,)}
_GROUPS = 3
# People put these between the codes of a list: "1.", "Grid 2:" and "and".
_LIST_WORDS = re.compile(r"(?<![\w-])(?:(?:(?:grid|round|code) ?)?\d{1,2}[.:)]|(?:grid|code)s?:|and\b)", re.IGNORECASE)

# Every code is a multiple of this prime. One wrong digit moves a code by d * 32**k and a swap of neighbours by
# 31 * d * 32**k, where 0 < d < 32, and the prime divides neither.
_PRIME = 32749
_CHECK_RANGE = 32**3

_MISTYPED = Cause(Flaw.CODE_MISTYPED)


def grid_code(grid: Grid) -> str:
    if len(grid.cards) != grid.deck.grid_size:
        raise ValueError("Only a full grid has a code.")
    length, decks = next(item for item in _DECKS_BY_LENGTH.items() if grid.deck in item[1])
    number = _with_check(_rank(grid) * len(decks) + decks.index(grid.deck))
    digits = "".join(_ALPHABET[number // 32**place % 32] for place in reversed(range(length)))
    size = length // _GROUPS
    return "-".join(digits[start : start + size] for start in range(0, length, size))


def read_code(text: str) -> Grid:
    """Returns the grid that a code stands for.

    Raises UnreadableError if the code is mistyped, or if the grid has too few or too many Haps for practice.
    """
    grid = _decode(text)
    if len(grid.haps) not in SOLO_HAPS:
        raise UnreadableError(Cause(Flaw.CODE_NOT_FOR_PRACTICE, {"least": SOLO_HAPS[0], "most": SOLO_HAPS[-1]}))
    return grid


def read_codes(text: str) -> list[Grid]:
    """Reads a host's list of codes, whose grids may have any number of Haps.

    Raises UnreadableError, naming the code at fault.
    """
    codes = _split(unicodedata.normalize("NFKC", text))
    grids = []
    for item, code in enumerate(codes or [""], 1):
        try:
            grids.append(_decode(code))
        except UnreadableError as error:
            raise UnreadableError(replace(error.cause, item=item if len(codes) > 1 else None)) from None
    return grids


def _split(text: str) -> list[str]:
    """Splits a typed list of grid codes into single codes. A space may be between two codes, or inside one."""
    codes: list[str] = []
    for part in re.split(r"[,;|/\n]", _LIST_WORDS.sub(",", text)):
        groups = 0
        for word in filter(None, map(_digits, part.split())):
            is_group = len(word) * _GROUPS in _DECKS_BY_LENGTH
            if is_group and groups % _GROUPS:
                codes[-1] += word
            else:
                codes.append(word)
            groups = groups + 1 if is_group else 0
    return codes


def _digits(text: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text)).upper().translate(_LOOK_ALIKES)


def _decode(text: str) -> Grid:
    digits = _digits(text)
    decks = _DECKS_BY_LENGTH.get(len(digits))
    if decks is None:
        raise UnreadableError(Cause(Flaw.CODE_LENGTH, {"length": len(digits)}))
    if not set(digits) <= set(_ALPHABET):
        raise UnreadableError(_MISTYPED)
    number = sum(_ALPHABET.index(digit) * 32**place for place, digit in enumerate(reversed(digits)))
    payload = number // _CHECK_RANGE
    if _with_check(payload) != number:
        raise UnreadableError(_MISTYPED)
    rank, deck = divmod(payload, len(decks))
    return _unrank(rank, decks[deck])


def _with_check(payload: int) -> int:
    shifted = payload * _CHECK_RANGE
    return shifted + -shifted % _PRIME


def _rank(grid: Grid) -> int:
    """Returns a number that identifies the grid's cards and their order. `_unrank` turns it back into the grid.

    Each card gives one digit of the number: its index among the cards that have not been used yet.
    """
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
        raise UnreadableError(_MISTYPED)
    return Grid(tuple(cards))
