"""Defines `Format`, which holds one kind of game: its rules, who sees it, how its clock runs and how it is ranked."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from random import Random
from typing import Any, Generic, TypeVar

from triadbot.game.actions import Action, Entry
from triadbot.game.cards import Deck
from triadbot.game.formats.policies import Audience, Pace, Ranking
from triadbot.game.formats.state import Rules, State
from triadbot.game.grid import SOLO_HAPS, Grid, deal

R = TypeVar("R", bound=Rules)
S = TypeVar("S", bound=State)


@dataclass(frozen=True, eq=False, repr=False)
class Format(Generic[R, S]):
    key: str
    """The format's name in the database, in commands and in exports."""
    usual: R
    """The rules of a new game, unless its players choose others."""
    begin: Callable[[R, Action], S]
    """Builds a new game's state from its rules and its START action, which holds the grids or who goes first."""
    _: KW_ONLY
    audience: Audience
    pace: Pace
    ranking: Ranking
    deck: Deck = Deck.CLASSIC
    """The deck that a game uses, unless its players choose another."""
    grids: int = 0
    """How many grids are dealt at the start."""
    ai: Callable[[S, Sequence[Entry], int], Action | None] | None = None
    """Returns the AI's move in a turn that starts at the given time, or None if the turn is a person's."""

    def __repr__(self) -> str:
        return self.key

    def deal(self, deck: Deck, rng: Random) -> tuple[Grid, ...]:
        return tuple(deal(deck, SOLO_HAPS, rng) for _ in range(self.grids))

    def replay(self, rules: R, log: Sequence[Entry]) -> S:
        return self.begin(rules, log[0].action).after(entry.action for entry in log[1:])


AnyFormat = Format[Any, Any]
