"""A game's rules and its state, with all that the rest of the bot may ask of them.

Each format subclasses `State`. It writes the abstract methods, and overrides the others only where it differs.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Self

from triadbot.game.actions import (
    CALLS,
    Action,
    Ending,
    Entry,
    Find,
    Kind,
    Result,
    Step,
    Verdict,
    Wait,
    is_lone_gyul,
    missed_haps,
)
from triadbot.game.calls import Call, Word
from triadbot.game.cards import Deck, DeckChoice
from triadbot.game.coach import Story
from triadbot.game.designs import OwnDeck
from triadbot.game.grid import Grid, Trio

VERSION = 2


@dataclass(frozen=True, kw_only=True)
class Rules:
    """Holds every number that decides a game. They are stored with it, so that its result never changes.

    A new field needs a value in `released.py`, for the games that were stored without it.
    """

    version: int = VERSION
    rated: bool = True
    """Whether a result can count toward the rankings."""
    own_deck: OwnDeck | None = None
    """The host's design that the cards are shown in. It changes no result."""


@dataclass(frozen=True, kw_only=True)
class ScoredRules(Rules):
    hap: int = 1
    gyul: int = 3
    wrong: int = 1
    """The points lost for a wrong or repeated call."""

    def points(self, kind: Kind, verdict: Verdict | None) -> int:
        if verdict is Verdict.RIGHT:
            return self.gyul if kind is Kind.GYUL else self.hap
        return -self.wrong if verdict in (Verdict.WRONG, Verdict.REPEATED) else 0


@dataclass(frozen=True, slots=True)
class Hosting:
    """Holds what a host has chosen for a game that a whole channel plays."""

    title: str = ""
    role_id: int | None = None
    """Only holders of this role may take part."""


@dataclass(frozen=True, slots=True, kw_only=True)
class State(ABC):
    rules: Rules
    ending: Ending | None = None
    floor: int = 0
    """This number changes when the right to call changes hands. A call counts only once that has been announced."""
    turn: int = 0
    """This number changes whenever a clock starts anew."""
    deals: int = 0
    """How many grids have been dealt since the start. A keypad carries this number, so that an old one is known."""

    @property
    @abstractmethod
    def deck(self) -> Deck: ...

    @property
    def deck_choice(self) -> DeckChoice:
        return DeckChoice(self.deck, self.rules.own_deck)

    @property
    @abstractmethod
    def grids_in_play(self) -> tuple[Grid, ...]:
        """The grids that players can see now. There are none between rounds or after the end."""

    @property
    @abstractmethod
    def wait(self) -> Wait | None: ...

    @abstractmethod
    def due(self, at: int, rng: Random) -> Action:
        """Returns the action that follows when `wait` runs out."""

    @abstractmethod
    def apply(self, action: Action) -> Step[Self]:
        """Returns the state that an action leads to. Raises RefusedError if the rules do not allow it now."""

    @abstractmethod
    def results(self) -> tuple[Result, ...]:
        """Returns a result for each seat."""

    def after(self, actions: Iterable[Action]) -> Self:
        """Returns the state after all these actions.

        A state that grows with its players overrides this, so that a long log does not copy it for every action.
        """
        state = self
        for action in actions:
            state = state.apply(action).state
        return state

    def actions_for(self, calls: Sequence[Call], seat: int | None, at: int) -> list[Action]:
        """Returns the actions that a person's calls stand for just now."""
        return [
            Action(Kind(call), at) if isinstance(call, Word) else Action(Kind.HAP, at, trios=(call,)) for call in calls
        ]

    def actions_for_press(self, seat: int | None, at: int) -> list[Action]:
        """Returns any action to store for a key that makes no call yet. Raises RefusedError if it is not allowed."""
        return []

    def bare_hap(self, at: int) -> list[Action]:
        """Returns the actions for "hap" with no cards, which in most games is no call."""
        return []

    def actions_for_showing(self, at: int) -> list[Action]:
        """Returns the actions that follow when this state reaches its players, such as starting a run's time."""
        return []

    def may_have_overtaken(self, actions: Sequence[Action], seat: int | None) -> bool:
        """Says whether these actions would fare better after an earlier call that Discord may be delivering late."""
        return False

    def stories(self, log: Sequence[Entry], seat: int) -> list[Story]:
        """Returns how each grid of a finished game went for a seat."""
        return []

    def calls_of(self, log: Sequence[Entry], seat: int) -> list[Entry]:
        """Returns a seat's calls, with the verdicts that it was told."""
        return [entry for entry in log if entry.action.seat == seat and entry.action.kind in CALLS]

    @property
    def fewest_ranked(self) -> int:
        """How many people it takes for the results to count."""
        return 1

    @property
    def is_timed(self) -> bool:
        """Whether the result depends on the time taken. If so, an outage of the bot is logged as an AFRESH action."""
        return False

    @property
    def takes_calls(self) -> bool:
        """Whether Haps are called in the open, one by one."""
        return True

    @property
    def is_waiting(self) -> bool:
        """Whether the game is waiting for its players to call "ready"."""
        return False

    @property
    def rounds_dealt(self) -> int | None:
        """How many rounds have been dealt, or None in a format with no rounds."""
        return None

    @property
    def watches_posts(self) -> bool:
        """Whether every post of a player is an action, and so is its edit or deletion."""
        return False

    @property
    def rooms_locked(self) -> bool:
        return False

    @property
    def hosting(self) -> Hosting | None:
        """What a host has chosen, if a host set the game up. No other game then takes its place in the channel."""
        return None

    @property
    def scheduled(self) -> bool:
        """Whether the game stays open until a schedule posts the next one."""
        return False


@dataclass(frozen=True, slots=True, kw_only=True)
class OneGrid(State):
    """This is the state of a game that is played on one grid from start to end."""

    grid: Grid
    shown_at: int
    last_at: int
    found: tuple[Find, ...] = ()

    @classmethod
    def begin(cls, rules: Rules, start: Action) -> Self:
        return cls(rules=rules, grid=start.grids[0], shown_at=start.at, last_at=start.at)

    @property
    def deck(self) -> Deck:
        return self.grid.deck

    @property
    def grids_in_play(self) -> tuple[Grid, ...]:
        return () if self.ending else (self.grid,)

    @property
    def missed(self) -> tuple[Trio, ...]:
        return missed_haps(self.grid, self.found)

    def may_have_overtaken(self, actions: Sequence[Action], seat: int | None) -> bool:
        return is_lone_gyul(actions) and bool(self.missed)
