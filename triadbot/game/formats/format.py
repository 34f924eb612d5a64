"""A format is a value. The rest of the bot asks it, and never asks which it is."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, Generic, TypeVar

from triadbot.game.actions import Action, Entry
from triadbot.game.cards import Deck
from triadbot.game.formats.policies import AT_WILL, IN_TURNS, TWO_PLAYERS, WHOLE_CHANNEL, Audience, Pace, Ranking
from triadbot.game.formats.state import Rules, State
from triadbot.game.grid import SOLO_HAPS, Grid, deal

R = TypeVar("R", bound=Rules)
S = TypeVar("S", bound=State)


class Seating:
    PAIR, OPEN = TWO_PLAYERS, WHOLE_CHANNEL


@dataclass(frozen=True, eq=False, repr=False)
class Format(Generic[R, S]):
    key: str
    """Its name in the database, in commands and in exports."""
    usual: R
    """The rules of a new game, unless its players choose others."""
    begin: Callable[[R, Action], S]
    """The state after START, which brings the grids of a game with no rounds, or the starter of a match."""
    audience: Audience
    deck: Deck = Deck.CLASSIC
    """The deck that it is played with, unless the players choose another."""
    pace: Pace = AT_WILL
    ranking: Ranking = Ranking.POINTS
    grids: int = 0
    """How many are dealt at the start."""
    ai: Callable[[S, Sequence[Entry], int], Action | None] | None = None
    """The AI's move in a turn that starts at the given time, if that turn is the AI's."""

    def __post_init__(self) -> None:
        if self.audience is TWO_PLAYERS:
            object.__setattr__(self, "pace", IN_TURNS)
            object.__setattr__(self, "ranking", Ranking.RATING)

    def __repr__(self) -> str:
        return self.key

    @property
    def is_solo(self) -> bool:
        return self.audience.seats == 1

    @property
    def is_match(self) -> bool:
        return self.audience.seats == 2

    @property
    def is_open(self) -> bool:
        return self.audience.seats is None

    @property
    def private(self) -> bool:
        return self.audience.follows_player

    def deal(self, deck: Deck, rng: Random) -> tuple[Grid, ...]:
        return tuple(deal(deck, SOLO_HAPS, rng) for _ in range(self.grids))

    def replay(self, rules: R, log: Sequence[Entry]) -> S:
        return self.begin(rules, log[0].action).after(entry.action for entry in log[1:])


AnyFormat = Format[Any, Any]
