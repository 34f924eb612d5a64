"""Splits typed numbers into trios by their punctuation, so that `1-5-9, 2-4-6` is read as two trios.

Nothing here knows a grid. Every step takes time in proportion to the length of the text.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

from triadbot.game.call_text import Token, TokenKind

Group = Sequence[Token]
"""The tokens that the writer meant as one trio. They may turn out not to be a valid trio."""


def group(tokens: Sequence[Token]) -> Iterator[TokenKind | Group]:
    """Yields the kind of each word such as "hap", and each group of numbers that looks like a trio, in typed order.

    Emoji and a list's numbering, such as "1.", are left out.
    """
    tokens = _without_emoji(tokens)
    labels = _list_labels(tokens)
    stretch: list[Token] = []
    for place, token in enumerate(tokens):
        if token.kind in (TokenKind.NUMBER, TokenKind.OTHER) and place not in labels:
            stretch.append(token)
            continue
        yield from _groups(stretch)
        stretch = []
        if place not in labels:
            yield token.kind
    yield from _groups(stretch)


def _without_emoji(tokens: Sequence[Token]) -> list[Token]:
    """Removes each emoji, and separates the tokens on either side of it as a semicolon would."""
    kept: list[Token] = []
    gaps: list[str] = []
    for token in tokens:
        gaps.append(token.gap)
        if token.kind is not TokenKind.EMOJI:
            kept.append(replace(token, gap=";".join(gaps)) if len(gaps) > 1 else token)
            gaps.clear()
    return kept


_LABEL_END = re.compile(r"[*_]*(\)|: |\.(?!\.))[^\n]*")


def _list_labels(tokens: Sequence[Token]) -> set[int]:
    """Returns the indexes of the numbers that only count a list's items: the 1 of `1. 4-7-12`, not of `1. 5. 9.`."""
    labels: set[int] = set()
    if [token.is_card for token in tokens if token.kind is TokenKind.NUMBER] == [True] * 3:
        return labels
    for place, token in enumerate(tokens[:-1]):
        item = tokens[place + 1]
        end = _LABEL_END.fullmatch(item.gap)
        if not end or not token.is_card:
            continue
        may_start = place == 0 or tokens[place - 1].kind is not TokenKind.NUMBER or (bool(labels) and " " in token.gap)
        in_place = "\n" in token.gap or (may_start and int(token.text) == len(labels) + 1)
        next_gap = tokens[place + 2].gap if place + 2 < len(tokens) else ""
        parts_cards = item.is_card and end[1] in next_gap and "\n" not in next_gap
        is_decimal = item.gap == "." and item.is_run
        if in_place and not parts_cards and not is_decimal:
            labels.add(place)
    return labels


# The kinds of gap, from the one that binds most tightly to the one that parts most clearly.
_GAPS = tuple(
    re.compile(pattern)
    for pattern in (
        r"\A\Z",  # none: the 8 and the question mark of `8?`
        r"\A[^ \n]+\Z",  # a dash, or any sign not named below, with no space
        r"\A[.:]\Z",
        r"\A[,&]\Z",
        r"\A/\Z",
        r"[-+~] | [-+~]",
        r"\A[*_#]* [ *_#]*\Z",  # a space, with or without markdown
        r"[,&] | [,&]",
        r"[.:/\\] | [.:/\\]",
        r"[;|!()\[\]{}\"'`]",
        r"\n",
    )
)
_TOUCHING = 0
_BREAK = len(_GAPS) - 2
"""The `_strength` of a semicolon or a bracket.

When a list does not divide neatly into trios, it is always cut at gaps this strong or stronger.
"""


@lru_cache(maxsize=256)
def _strength(gap: str) -> int:
    """Returns how clearly the punctuation in `gap` separates two numbers, as an index into `_GAPS`."""
    return next((strength for strength in reversed(range(len(_GAPS))) if _GAPS[strength].search(gap)), _BREAK)


@dataclass(frozen=True, slots=True)
class _Spaced:
    token: Token
    gap: int
    """How clearly the punctuation in front of the token separates it from the one before, as `_strength` rates it."""


def _groups(stretch: Sequence[Token]) -> Iterator[Group]:
    if stretch:
        for part in _split([_Spaced(token, _strength(token.gap)) for token in stretch]):
            yield [each.token for each in part]


def _split(stretch: list[_Spaced]) -> Iterator[list[_Spaced]]:
    """Splits a sequence of numbers into the groups that the writer meant as trios.

    It counts in threes if the punctuation agrees with that. Otherwise it cuts at the punctuation, so that a mistake in
    one group leaves the others readable.
    """
    trios = _in_threes(stretch)
    if trios and _punctuation_agrees(trios):
        yield from trios
        return
    gaps = {each.gap for each in stretch[1:]} - {_TOUCHING}
    if not gaps:
        yield stretch
        return
    # Commas are inside the trios in `4,7,12 2,5` but between them in `4 7 12,2 5`. The cut giving most trios wins.
    best = max(gaps, key=lambda gap: (gap if gap >= _BREAK else 0, sum(map(_is_trio, _cut(stretch, gap))), gap))
    parts = _cut(stretch, best)
    if best == max(gaps):
        parts = _join_strays(parts)
    if len(parts) == 1:
        yield stretch
        return
    for part in parts:
        yield from _split(part)


def _is_trio(part: list[_Spaced]) -> bool:
    return part[0].token.is_run if len(part) == 1 else len(part) == 3 and all(each.token.is_card for each in part)


def _in_threes(stretch: list[_Spaced]) -> list[list[_Spaced]] | None:
    """Cuts the numbers into trios from left to right, ignoring punctuation. Returns None if they don't make trios."""
    trios = []
    start = 0
    while start < len(stretch):
        trio = stretch[start : start + (1 if stretch[start].token.is_run else 3)]
        if not _is_trio(trio):
            return None
        trios.append(trio)
        start += len(trio)
    return trios


def _punctuation_agrees(trios: list[list[_Spaced]]) -> bool:
    """Whether the punctuation that was typed fits this division into trios. In `4 7, 2 5 12 6` it does not."""
    insides = [{each.gap for each in trio[1:]} for trio in trios]
    between = [trio[0].gap for trio in trios[1:]]
    if set(between).isdisjoint(gap for inside in insides for gap in inside):
        return True
    return all(
        max(inside, default=_TOUCHING) < edge or inside <= {edge}
        for place, inside in enumerate(insides)
        for edge in between[max(place - 1, 0) : place + 1]
    )


def _cut(stretch: list[_Spaced], gap: int) -> list[list[_Spaced]]:
    parts = [[stretch[0]]]
    for each in stretch[1:]:
        if each.gap == gap:
            parts.append([])
        parts[-1].append(each)
    return parts


def _join_strays(parts: list[list[_Spaced]]) -> list[list[_Spaced]]:
    """Joins single numbers that stand side by side into one group, like the `2 5` of `4-7-12 2 5`."""
    joined = [[*parts[0]]]
    for before, part in pairwise(parts):
        if _is_stray(before) and _is_stray(part):
            joined[-1].extend(part)
        else:
            joined.append([*part])
    return joined


def _is_stray(part: list[_Spaced]) -> bool:
    return not part[0].token.is_run and all(each.gap == _TOUCHING for each in part[1:])
