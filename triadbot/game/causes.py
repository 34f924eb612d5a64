"""The reasons why a typed call, card, grid or code can't be read. `chat/causes.py` turns each into a sentence."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto


class Flaw(Enum):
    # Flaws in a call
    NO_NUMBERS = auto()
    NOT_NUMBERS = auto()
    ONE_NUMBER = auto()
    TWO_NUMBERS = auto()
    MANY_NUMBERS = auto()
    NO_SUCH_CARD = auto()
    REPEATED_NUMBER = auto()
    TWO_READINGS = auto()
    NO_READING = auto()
    LONG_LIST = auto()
    REST_LEFT_OUT = auto()

    # Flaws in a grid's code
    CODE_LENGTH = auto()
    CODE_MISTYPED = auto()
    CODE_NOT_FOR_PRACTICE = auto()

    # Flaws in a card written in words
    UNKNOWN_WORD = auto()
    MISSPELT_WORD = auto()
    MISPLACED_WORD = auto()
    NO_SHAPE = auto()
    NO_FEATURE = auto()

    # Flaws in a grid written in words
    NO_CARDS = auto()
    OTHER_DECK = auto()
    REPEATED_CARD = auto()
    MISNUMBERED = auto()
    PURPLE_AND_BLUE = auto()
    SHORT_ROW = auto()
    FEW_CARDS = auto()
    NOT_FULL = auto()
    SECOND_GRID = auto()
    LONG_TEXT = auto()

    # Flaws in a file
    LARGE_FILE = auto()
    NOT_TEXT = auto()


@dataclass(frozen=True, slots=True)
class Cause:
    flaw: Flaw
    facts: Mapping[str, int | str] = field(default_factory=dict)
    """The values that go into the error message.

    They hold only letters and digits of the user's text, so they are safe to post.
    """
    line: int | None = None
    item: int | None = None
    """Which card on the line, or which code in the list, is at fault, counted from 1, or None if there is only one."""


class UnreadableError(ValueError):
    def __init__(self, cause: Cause) -> None:
        super().__init__(cause)
        self.cause = cause
