"""Turns typed numbers such as `1 5 9` or `159` into a trio of card numbers, or says why they are not one."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import combinations

from triadbot.game.call_text import Token, TokenKind, write_tokens
from triadbot.game.causes import Cause, Flaw
from triadbot.game.grid import Trio, trio_of
from triadbot.game.number_groups import Group

# A decimal, thousands, a time of day, or anything with a leading zero, such as a date.
_FIGURE = re.compile(r"\d+\.\d+|\d{1,2}(,\d{3})+|\d+(:\d\d)+(\.\d+)?|(.*\D)?0\d.*", re.DOTALL)


def read_trio(group: Group, grid_size: int) -> Trio | Cause:
    if any(token.kind is not TokenKind.NUMBER for token in group):
        return Cause(Flaw.NOT_NUMBERS)
    if len(group) == 1 and group[0].is_run:
        return _read_run(group[0].text, grid_size)
    return _read_cards([token.text for token in group], grid_size)


def is_figure(tokens: Sequence[Token]) -> bool:
    """Whether the numbers look like a decimal, a time, a date or a number such as 1,500, and so are not cards."""
    return bool(_FIGURE.fullmatch(write_tokens(tokens)))


def is_attempt(group: Group, grid_size: int) -> bool:
    """Whether numbers typed without the word "hap" were plainly meant as a trio, like `1 5 10` but not `10 20 30`."""
    if len(group) == 1:
        return bool(_readings(group[0].text, grid_size))
    return len(group) >= 3 and sum(not _is_on_grid(token.text, grid_size) for token in group) <= 1


def clip(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def _read_cards(numbers: Sequence[str], grid_size: int) -> Trio | Cause:
    for number in numbers:
        if not _is_on_grid(number, grid_size):
            return Cause(Flaw.NO_SUCH_CARD, {"number": clip(number, 12), "size": grid_size})
    match cards := [int(number) for number in numbers]:
        case [first]:
            return Cause(Flaw.ONE_NUMBER, {"first": first})
        case [first, second]:
            return Cause(Flaw.TWO_NUMBERS, {"first": first, "second": second})
        case [_, _, _] if len(set(cards)) < 3:
            return Cause(Flaw.REPEATED_NUMBER, {"number": sorted(cards)[1]})
        case [_, _, _]:
            return trio_of(cards)
    return Cause(Flaw.MANY_NUMBERS, {"count": len(cards)})


def _read_run(digits: str, grid_size: int) -> Trio | Cause:
    if len(digits) == 3:
        return _read_cards(list(digits), grid_size)
    readings = _readings(digits, grid_size)
    if len(readings) == 1:
        return next(iter(readings))
    if readings:
        first, second, *_ = readings.values()
        return Cause(Flaw.TWO_READINGS, {"digits": digits, "first": first, "second": second})
    return Cause(Flaw.NO_READING, {"digits": clip(digits, 12), "size": grid_size})


def _readings(digits: str, grid_size: int) -> dict[Trio, str]:
    """Maps each trio that unspaced digits could mean to how it is split, such as "1-12-3" and "11-2-3" for "1123"."""
    readings: dict[Trio, str] = {}
    if len(digits) <= 6:
        for left, right in combinations(range(1, len(digits)), 2):
            numbers = digits[:left], digits[left:right], digits[right:]
            if len(set(numbers)) == 3 and all(_is_on_grid(each, grid_size) and each[0] != "0" for each in numbers):
                readings.setdefault(trio_of(map(int, numbers)), "-".join(numbers))
    return readings


def _is_on_grid(number: str, grid_size: int) -> bool:
    return len(number) <= 2 and 1 <= int(number) <= grid_size
