"""Reads the calls in typed text, such as `hap 1 5 9` or `gyul`, and tells them apart from talk.

A message is a call only if it holds nothing else, apart from emoji, Korean word endings and quoted lines. Text that can
be read in two ways is never guessed at. No text makes these functions raise an exception.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal, overload

from triadbot.game.call_text import Token, TokenKind, own_words, says_ready, scan, without_quote_marks, write_tokens
from triadbot.game.causes import Cause, Flaw
from triadbot.game.grid import Trio
from triadbot.game.number_groups import Group, group
from triadbot.game.trio_text import clip, is_attempt, is_figure, read_trio

MAX_CALLS = 40
"""At most this many calls are read from one message."""


class Word(StrEnum):
    GYUL = "gyul"
    PASS = "pass"
    READY = "ready"


Call = Word | Trio


@dataclass(frozen=True, slots=True)
class Calls:
    """The calls that were read from one message, in order."""

    calls: tuple[Call, ...]
    bare: bool
    """Whether the text had only numbers, with no word such as "hap" or "gyul"."""


@dataclass(frozen=True, slots=True)
class Unclear:
    """A message that was meant as a call but can't be read as one, and the reason."""

    cause: Cause
    bare: bool
    calls: tuple[Call, ...] = ()
    """The calls that were clear and still count, such as a Death Match's Gyul in front of an unreadable list."""

    @property
    def is_lone_hap(self) -> bool:
        return self.cause.flaw is Flaw.NO_NUMBERS and not self.bare


@dataclass(frozen=True, slots=True)
class Unreadable:
    """A part of a puzzle answer that could not be read, and the reason."""

    text: str
    """The text that the player typed, cut to 30 characters. Escape it before posting."""
    cause: Cause


@dataclass(frozen=True, slots=True)
class Entries:
    """A player's answers for one grid of a puzzle: the trios that were read, and the parts that could not be."""

    trios: tuple[Trio, ...]
    unreadable: tuple[Unreadable, ...]


_WORDS = {TokenKind.GYUL: Word.GYUL, TokenKind.PASS: Word.PASS, TokenKind.READY: Word.READY}


@overload
def read_calls(text: str, grid_size: int, *, expected: Literal[True]) -> Calls | Unclear: ...
@overload
def read_calls(text: str, grid_size: int, *, expected: bool = False) -> Calls | Unclear | None: ...
def read_calls(text: str, grid_size: int, *, expected: bool = False) -> Calls | Unclear | None:
    """Returns the calls in a message, Unclear if it was meant as a call but can't be read, or None if it is talk.

    Set `expected` where the text must be a call, as in a form. Text that would be talk is then Unclear.
    """
    text = without_quote_marks(text) if expected else own_words(text)
    tokens = []
    for token in scan(own_words(text) if expected else text):
        if token.kind is TokenKind.OTHER:
            if says_ready(text):
                return Calls((Word.READY,), bare=False)
            return Unclear(Cause(Flaw.NOT_NUMBERS), bare=False) if expected else None
        tokens.append(token)
    return read_tokens(tokens, grid_size, expected=expected)


def read_tokens(tokens: Sequence[Token], grid_size: int, *, expected: bool = False) -> Calls | Unclear | None:
    """Does what `read_calls` does, for text that is already split into tokens. None may be of the kind OTHER."""
    items = list(group(tokens))
    bare = all(token.kind in (TokenKind.NUMBER, TokenKind.EMOJI) for token in tokens)
    if not _is_well_formed(items):
        return Unclear(Cause(Flaw.NO_NUMBERS), bare) if expected else None
    reading = _read(items, grid_size, bare=bare)
    return None if not expected and _is_remark(tokens, items, reading, grid_size) else reading


def read_entries(text: str, grid_size: int) -> Entries:
    """Reads a player's answers for one grid of a puzzle. An unreadable entry is reported, and the rest are kept."""
    trios: dict[Trio, None] = {}
    unreadable: list[Unreadable] = []
    for entry in groups_of(list(group(list(scan(own_words(without_quote_marks(text))))))):
        reading = read_trio(entry, grid_size)
        if not isinstance(reading, Cause) and reading in trios:
            continue
        if len(trios) + len(unreadable) == MAX_CALLS:
            unreadable.append(Unreadable(_quote(entry), Cause(Flaw.REST_LEFT_OUT, {"limit": MAX_CALLS})))
            break
        if isinstance(reading, Cause):
            unreadable.append(Unreadable(_quote(entry), reading))
        else:
            trios[reading] = None
    return Entries(tuple(trios), tuple(unreadable))


def groups_of(items: Sequence[TokenKind | Group]) -> list[Group]:
    return [item for item in items if not isinstance(item, TokenKind)]


def _is_well_formed(items: Sequence[TokenKind | Group]) -> bool:
    """Whether the words and numbers can make a call together. "ready 3 2 1" and "Gyul! Hap!" can't."""
    words = {item for item in items if isinstance(item, TokenKind)}
    if not groups_of(items):
        return len(words) == 1
    if TokenKind.PASS in words:
        return words <= {TokenKind.HAP, TokenKind.PASS} and items.index(TokenKind.PASS) == len(items) - 1
    return TokenKind.READY not in words


def _read(items: Sequence[TokenKind | Group], grid_size: int, *, bare: bool) -> Calls | Unclear:
    calls: list[Call] = []
    for item in items:
        if not isinstance(item, TokenKind):
            reading = read_trio(item, grid_size)
            if isinstance(reading, Cause):
                return Unclear(reading, bare)
            calls.append(reading)
        # "Gyul gyul gyul" is one call, and must not be penalised three times.
        elif item in _WORDS and calls[-1:] != [_WORDS[item]]:
            calls.append(_WORDS[item])
        if len(calls) > MAX_CALLS:
            return Unclear(Cause(Flaw.LONG_LIST, {"limit": MAX_CALLS}), bare)
    return Calls(tuple(calls), bare) if calls else Unclear(Cause(Flaw.NO_NUMBERS), bare)


def _is_remark(
    tokens: Sequence[Token], items: Sequence[TokenKind | Group], reading: Calls | Unclear, grid_size: int
) -> bool:
    """Whether text that looks like a call is really talk, such as "3 haps" or the time "10:30"."""
    tokens = [token for token in tokens if token.kind is not TokenKind.EMOJI]
    if reading.bare and is_figure(tokens):
        return True
    if isinstance(reading, Calls):
        return False
    if not reading.bare:
        # One number beside one word is a count, like "3 haps".
        return len(tokens) == 2 and tokens[0].is_card
    return not any(is_attempt(each, grid_size) for each in groups_of(items))


def _quote(entry: Group) -> str:
    text = clip(" ".join(write_tokens(entry).split()), 30)
    # A lone surrogate could be neither stored nor sent.
    return "".join(character if character.isprintable() else "\ufffd" for character in text)
