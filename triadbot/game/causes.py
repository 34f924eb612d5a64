"""Why a text could not be read, as data. `ui/causes.py` has the words."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto


class Flaw(Enum):
    # In a call.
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

    # In a grid's code.
    CODE_LENGTH = auto()
    CODE_MISTYPED = auto()
    CODE_NOT_FOR_PRACTICE = auto()

    # In a card written in words.
    UNKNOWN_WORD = auto()
    MISSPELT_WORD = auto()
    MISPLACED_WORD = auto()
    NO_SHAPE = auto()
    NO_FEATURE = auto()

    # In a grid written in words.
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

    # In a file.
    LARGE_FILE = auto()
    NOT_TEXT = auto()


@dataclass(frozen=True, slots=True)
class Cause:
    flaw: Flaw
    facts: Mapping[str, int | str] = field(default_factory=dict)
    """What the sentence names. Of the user's own text it holds only letters and digits, so it is safe to post."""
    line: int | None = None
    item: int | None = None
    """Which one, of several cards on a line or several codes in a list."""


class UnreadableError(ValueError):
    def __init__(self, cause: Cause) -> None:
        super().__init__(cause)
        self.cause = cause
