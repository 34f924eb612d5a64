"""A format is a value. The rest of the bot asks it, and never asks which it is."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from random import Random
from typing import Any, Generic, TypeVar

from triadbot.game.actions import Action, Entry
from triadbot.game.cards import Deck
from triadbot.game.formats.state import Rules, State
from triadbot.game.grid import SOLO_HAPS, Grid, deal

R = TypeVar("R", bound=Rules)
S = TypeVar("S", bound=State)


class Seating(Enum):
    SOLO = auto()
    PAIR = auto()
    OPEN = auto()
    """It belongs to a whole channel, where anyone may take a seat."""


@dataclass(frozen=True, eq=False, repr=False)
class Format(Generic[R, S]):
    key: str
    """Its name in the database, in commands and in exports."""
    usual: R
    """The rules of a new game, unless its players choose others."""
    begin: Callable[[R, Action], S]
    """The state after START, which brings the grids of a game with no rounds, or the starter of a match."""
    seating: Seating
    deck: Deck = Deck.CLASSIC
    """The deck that it is played with, unless the players choose another."""
    grids: int = 0
    """How many are dealt at the start."""
    private: bool = False
    """Only its player sees it. It belongs to them, and can go on wherever they are."""
    ai: Callable[[S, Sequence[Entry], int], Action | None] | None = None
    """The AI's move in a turn that starts at the given time, if that turn is the AI's."""

    def __repr__(self) -> str:
        return self.key

    @property
    def is_solo(self) -> bool:
        return self.seating is Seating.SOLO

    @property
    def is_match(self) -> bool:
        return self.seating is Seating.PAIR

    @property
    def is_open(self) -> bool:
        return self.seating is Seating.OPEN

    def deal(self, deck: Deck, rng: Random) -> tuple[Grid, ...]:
        return tuple(deal(deck, SOLO_HAPS, rng) for _ in range(self.grids))

    def replay(self, rules: R, log: Sequence[Entry]) -> S:
        return self.begin(rules, log[0].action).after(entry.action for entry in log[1:])


AnyFormat = Format[Any, Any]
