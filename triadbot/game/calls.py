"""Reading calls as people type them.

A message is a call only when all of it is one, and what can be read in two ways is never guessed. No text raises.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import combinations
from typing import Literal, overload

from triadbot.game.call_text import Entry, Kind, Token, group, scan, write_tokens
from triadbot.game.grid import Trio, trio_of

MAX_CALLS = 40
"""The longest list that is read."""


class Word(StrEnum):
    GYUL = "gyul"
    PASS = "pass"
    READY = "ready"


Call = Word | Trio


@dataclass(frozen=True, slots=True)
class Calls:
    calls: tuple[Call, ...]
    bare: bool
    """The text was only numbers."""


@dataclass(frozen=True, slots=True)
class Unclear:
    cause: str
    """A sentence for the player. It holds fixed words and digits only, so it is safe to post."""
    bare: bool


@dataclass(frozen=True, slots=True)
class Unreadable:
    text: str
    """The player's own text, clipped. Escape it before posting."""
    cause: str


@dataclass(frozen=True, slots=True)
class Entries:
    trios: tuple[Trio, ...]
    unreadable: tuple[Unreadable, ...]


_WORDS = {Kind.GYUL: Word.GYUL, Kind.PASS: Word.PASS, Kind.READY: Word.READY}
_NO_CARDS = "A Hap needs three cards: give their three numbers."
_NOT_NUMBERS = "I can read only card numbers here: give three for each Hap."
_TOO_MANY = f"That list is too long: give at most {MAX_CALLS} at a time."

# A decimal, thousands, a time of day, or anything with a leading zero, such as a date.
_FIGURE = re.compile(r"\d+\.\d+|\d{1,2}(,\d{3})+|\d+(:\d\d)+(\.\d+)?|(.*\D)?0\d.*", re.DOTALL)


@overload
def read_calls(text: str, grid_size: int, *, expected: Literal[True]) -> Calls | Unclear: ...
@overload
def read_calls(text: str, grid_size: int, *, expected: bool = False) -> Calls | Unclear | None: ...
def read_calls(text: str, grid_size: int, *, expected: bool = False) -> Calls | Unclear | None:
    """The calls in a message, or None for talk. Where a call is `expected`, as in a form, nothing is talk."""
    tokens = []
    for token in scan(text):
        if token.kind is Kind.OTHER:
            return Unclear(_NOT_NUMBERS, bare=False) if expected else None
        tokens.append(token)
    items = list(group(tokens))
    bare = all(token.kind in (Kind.NUMBER, Kind.EMOJI) for token in tokens)
    if not _is_well_formed(items):
        return Unclear(_NO_CARDS, bare) if expected else None
    reading = _read(items, grid_size, bare=bare)
    return None if not expected and _is_remark(tokens, items, reading, grid_size) else reading


def read_entries(text: str, grid_size: int) -> Entries:
    """A puzzle's answers. An entry that cannot be read is named, and the rest are kept."""
    trios: dict[Trio, None] = {}
    unreadable: list[Unreadable] = []
    for entry in _entries_of(list(group(list(scan(text))))):
        reading = _read_trio(entry, grid_size)
        if reading in trios:
            continue
        if len(trios) + len(unreadable) == MAX_CALLS:
            cause = f"Only the first {MAX_CALLS} entries are read, so this one and those after it are left out."
            unreadable.append(Unreadable(_quote(entry), cause))
            break
        if isinstance(reading, str):
            unreadable.append(Unreadable(_quote(entry), reading))
        else:
            trios[reading] = None
    return Entries(tuple(trios), tuple(unreadable))


def _entries_of(items: Sequence[Kind | Entry]) -> list[Entry]:
    return [item for item in items if not isinstance(item, Kind)]


def _is_well_formed(items: Sequence[Kind | Entry]) -> bool:
    """False for words that make no call together: "ready 3 2 1", "pass, gyul" and the game's name, "Gyul! Hap!"."""
    words = {item for item in items if isinstance(item, Kind)}
    if not _entries_of(items):
        return len(words) == 1
    if Kind.PASS in words:
        return words <= {Kind.HAP, Kind.PASS} and items.index(Kind.PASS) == len(items) - 1
    return Kind.READY not in words


def _read(items: Sequence[Kind | Entry], grid_size: int, *, bare: bool) -> Calls | Unclear:
    calls: list[Call] = []
    for item in items:
        if not isinstance(item, Kind):
            reading = _read_trio(item, grid_size)
            if isinstance(reading, str):
                return Unclear(reading, bare)
            calls.append(reading)
        # "Gyul gyul gyul" is one eager call, and must not be penalised three times.
        elif item in _WORDS and calls[-1:] != [_WORDS[item]]:
            calls.append(_WORDS[item])
        if len(calls) > MAX_CALLS:
            return Unclear(_TOO_MANY, bare)
    return Calls(tuple(calls), bare) if calls else Unclear(_NO_CARDS, bare)


def _is_remark(
    tokens: Sequence[Token], items: Sequence[Kind | Entry], reading: Calls | Unclear, grid_size: int
) -> bool:
    """Whether text made only of a call's words and numbers is talk all the same."""
    kinds = [token.kind for token in tokens]
    # "Hap 1 5 9 😎" is a call, but "gyul 😭" and "159 😂" are more likely about someone else's.
    if Kind.EMOJI in kinds and Kind.READY not in kinds and (reading.bare or Kind.NUMBER not in kinds):
        return True
    if reading.bare and _FIGURE.fullmatch(write_tokens(tokens)):
        return True
    if isinstance(reading, Calls):
        return False
    if Kind.HAP in kinds or Kind.GYUL in kinds:
        # A count, like "3 haps".
        return len(tokens) == 2 and tokens[0].is_card
    return not any(_is_attempt(entry, grid_size) for entry in _entries_of(items))


def _is_attempt(entry: Entry, grid_size: int) -> bool:
    """Whether bare numbers were plainly meant as a trio: `1 5 10` was, and `10 20 30` and `2026` were not."""
    if len(entry) == 1:
        return bool(_readings(entry[0].text, grid_size))
    return len(entry) >= 3 and sum(not _is_on_grid(token.text, grid_size) for token in entry) <= 1


def _read_trio(entry: Entry, grid_size: int) -> Trio | str:
    """The trio, or why there is none."""
    if any(token.kind is not Kind.NUMBER for token in entry):
        return _NOT_NUMBERS
    if len(entry) == 1 and entry[0].is_run:
        return _read_run(entry[0].text, grid_size)
    return _read_cards([token.text for token in entry], grid_size)


def _read_cards(numbers: Sequence[str], grid_size: int) -> Trio | str:
    for number in numbers:
        if not _is_on_grid(number, grid_size):
            return f"There is no card {_clip(number, 12)}: pick three from 1 to {grid_size}."
    cards = [int(number) for number in numbers]
    if len(cards) < 3:
        return f"A Hap needs three cards, and I read only {' and '.join(map(str, cards))}."
    if len(cards) > 3:
        return f"I read {len(cards)} numbers in a row: give three for each Hap, with a comma between Haps."
    if len(set(cards)) < 3:
        return f"Card {sorted(cards)[1]} is repeated: a Hap needs three different cards."
    return trio_of(cards)


def _read_run(digits: str, grid_size: int) -> Trio | str:
    if len(digits) == 3:
        return _read_cards(list(digits), grid_size)
    readings = _readings(digits, grid_size)
    if len(readings) == 1:
        return next(iter(readings))
    if readings:
        return f"{digits} could be {' or '.join(readings.values())}: put spaces between the numbers."
    return f"I can't read {_clip(digits, 12)} as three different cards from 1 to {grid_size}: put spaces between them."


def _readings(digits: str, grid_size: int) -> dict[Trio, str]:
    """Each trio that a run of digits could be, written in the order typed."""
    readings: dict[Trio, str] = {}
    if len(digits) <= 6:
        for left, right in combinations(range(1, len(digits)), 2):
            numbers = digits[:left], digits[left:right], digits[right:]
            if len(set(numbers)) == 3 and all(_is_on_grid(each, grid_size) and each[0] != "0" for each in numbers):
                readings.setdefault(trio_of(map(int, numbers)), "-".join(numbers))
    return readings


def _is_on_grid(number: str, grid_size: int) -> bool:
    return len(number) <= 2 and 1 <= int(number) <= grid_size


def _quote(entry: Entry) -> str:
    text = _clip(" ".join(write_tokens(entry).split()), 30)
    # A lone surrogate could be neither stored nor sent.
    return "".join(character if character.isprintable() else "\ufffd" for character in text)


def _clip(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"
