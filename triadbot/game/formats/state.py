"""`Rules` and `State`, the base classes through which the rest of the bot plays a game of any format.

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
    """A game's settings, such as its points and time limits. They are stored with it, so its result never changes.

    A new field needs a value in `released.py`, for the games that were stored without that field.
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
    """The title that a host gave a puzzle, and the role that is needed to take part."""

    title: str = ""
    role_id: int | None = None
    """Only holders of this role may take part."""


@dataclass(frozen=True, slots=True, kw_only=True)
class State(ABC):
    rules: Rules
    ending: Ending | None = None
    floor: int = 0
    """A counter that goes up when a new grid is dealt, the turn changes hands, or a pause ends.

    A call counts only if it was made after the board announced that change.
    """
    turn: int = 0
    """A counter that goes up whenever the game's clock starts again."""
    deals: int = 0
    """A counter that goes up with each new grid. Each keypad carries it, so one for an old grid can be refused."""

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
        """Returns the action to apply when the deadline in `wait` passes, such as a time-out or a new grid."""

    @abstractmethod
    def apply(self, action: Action) -> Step[Self]:
        """Returns the state after an action, with its verdict. Raises RefusedError if the rules forbid it now."""

    @abstractmethod
    def results(self) -> tuple[Result, ...]:
        """Returns each player's outcome, score and time so far, in order of seat."""

    def after(self, actions: Iterable[Action]) -> Self:
        """Returns the state after all these actions.

        A format whose state grows with its number of players overrides this, to avoid copying the state for every
        action.
        """
        state = self
        for action in actions:
            state = state.apply(action).state
        return state

    def actions_for(self, calls: Sequence[Call], seat: int | None, at: int) -> list[Action]:
        """Turns a player's calls, made at the time `at`, into the actions that they mean in the present state."""
        return [
            Action(Kind(call), at) if isinstance(call, Word) else Action(Kind.HAP, at, trios=(call,)) for call in calls
        ]

    def actions_for_press(self, seat: int | None, at: int) -> list[Action]:
        """Returns the actions to store when a player presses a keypad key that does not yet complete a call.

        Raises RefusedError if the player may not press a key now.
        """
        return []

    def bare_hap(self, at: int) -> list[Action]:
        """Returns the actions for the word "hap" typed with no cards. In most games there are none."""
        return []

    def actions_for_showing(self, at: int) -> list[Action]:
        """Returns the actions to apply once the players can see the board, such as starting a solo run's time."""
        return []

    def may_have_overtaken(self, actions: Sequence[Action], seat: int | None) -> bool:
        """Says whether these actions may have arrived ahead of an earlier call that they depend on.

        Discord can deliver messages out of order. For example, a Gyul may arrive before the last Hap, and so seem
        wrong.
        """
        return False

    def stories(self, log: Sequence[Entry], seat: int) -> list[Story]:
        """Returns one player's finds and mistakes on each grid of a finished game."""
        return []

    def calls_of(self, log: Sequence[Entry], seat: int) -> list[Entry]:
        """Returns the lines of the log that are one player's calls, each with the verdict that the player was given."""
        return [entry for entry in log if entry.action.seat == seat and entry.action.kind in CALLS]

    @property
    def fewest_ranked(self) -> int:
        """The fewest players that the game needs for its results to count in the rankings."""
        return 1

    @property
    def is_timed(self) -> bool:
        """Whether the player is being timed right now. If so, an outage is logged as an AFRESH action."""
        return False

    @property
    def takes_calls(self) -> bool:
        """Whether the game is played by calling Haps and Gyuls. A puzzle, which is answered in a form, is not."""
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
        """Whether each message that a player sends, edits or deletes is logged as an action, even if it is talk."""
        return False

    @property
    def rooms_locked(self) -> bool:
        """Whether the players' private rooms for preparing a Death Match must be locked now."""
        return False

    @property
    def hosting(self) -> Hosting | None:
        """The title and role that a host set, or None if no host set the game up. No new game may replace a host's."""
        return None

    @property
    def scheduled(self) -> bool:
        """Whether a channel's schedule posted this hunt or puzzle, which then stays open until the next is posted."""
        return False


@dataclass(frozen=True, slots=True, kw_only=True)
class OneGrid(State):
    """The state of a game that is played on one grid from start to end."""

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
