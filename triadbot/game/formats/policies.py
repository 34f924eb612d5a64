"""The three ways in which formats differ outside their rules: who sees a game, how its clock runs, and how it ranks.

The rest of the bot puts its questions to these policies, so a new format picks three and changes no other code.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import TypeVar

from triadbot.game.actions import Action, Kind, Wait
from triadbot.game.calls import Call, Word
from triadbot.game.formats.readiness import LONG

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Audience:
    """Says who sees a game, and who may play in it."""

    seats: int | None
    """How many seats are filled at the start. With None the game is its channel's, and whoever calls gets a seat."""
    follows_player: bool = False
    """Whether only its player sees the game. It then belongs to no channel, and goes on wherever they are."""
    hides_calls: bool = False
    """Whether other people get the same grid, so that a call typed where they can read it would give a Hap away."""

    @property
    def has_rivals(self) -> bool:
        return self.seats != 1

    @property
    def seats_newcomers(self) -> bool:
        return self.seats is None

    def admits(self, seat: int | None) -> bool:
        """Says whether someone may play, given their seat or None for someone who has none."""
        return seat is not None or self.seats_newcomers

    def owners(self, players: Sequence[T]) -> Sequence[T]:
        """Returns the players whose own game it is. A channel's game is nobody's own."""
        return players[: self.seats or 0]

    def opponent_of(self, seat: int) -> int | None:
        return 1 - seat if self.seats == 2 else None

    def seats_to_name(self, finders: Iterable[int]) -> list[int]:
        """Returns the seats that a list of answers names: both opponents, a channel's finders, or no lone player."""
        return list(range(self.seats) if self.seats else dict.fromkeys(finders)) if self.has_rivals else []

    def choose(self, *, channels: T, players: T) -> T:
        """Returns the player's place or language for a game that follows its player, and otherwise the channel's."""
        return players if self.follows_player else channels


ONE_PLAYER = Audience(seats=1)
ONE_PLAYER_IN_PRIVATE = Audience(seats=1, follows_player=True, hides_calls=True)
ONE_PLAYER_ON_OWN_GRIDS = Audience(seats=1, follows_player=True)
TWO_PLAYERS = Audience(seats=2)
WHOLE_CHANNEL = Audience(seats=None)


class Pace:
    """Says how a game's clock runs. At this pace people call when they like, and a deadline only ends an idle game."""

    has_turns = False
    """Whether a deadline can cost a player their turn, so that it runs only while the bot can reach them."""
    most_actions = 200
    """How many actions one person may take in a game. Every reader of a game replays its whole log."""
    leaving = Kind.ABANDON
    """The action that ends the game when its player leaves for good."""

    def understands(self, calls: Sequence[Call]) -> bool:
        """Says whether these words are a call at this pace. Where nobody takes turns, "ready" and "pass" are talk."""
        return tuple(calls) not in ((Word.READY,), (Word.PASS,))

    def turn_of(self, turn: int, at: int) -> int:
        """Returns a number that is the same for all the calls of one turn. Without turns, each call has its own."""
        return at

    def counts_from(self, wait: Wait, since: int, up_since: int) -> int:
        """Returns when a wait that began at `since` counts from. The time before the bot came up is not idleness."""
        return max(since, up_since) if wait.on_a_person else since

    def starts_again_if_delayed(self, wait: Wait) -> bool:
        """Says whether a board that was held up gives the player this whole wait again."""
        return False

    def must_hear_until(self, last_moment: int) -> int:
        """Returns the time up to which every call must have arrived before a deadline passes. With 0, any will do."""
        return 0

    def after_outage(self, now: int) -> Action | None:
        """Returns the action that makes up for time when the bot could not hear. With None the wait starts again."""
        return None


class _Turns(Pace):
    has_turns = True
    most_actions = 2000
    leaving = Kind.RESIGN

    def understands(self, calls: Sequence[Call]) -> bool:
        return True

    def turn_of(self, turn: int, at: int) -> int:
        return turn

    def counts_from(self, wait: Wait, since: int, up_since: int) -> int:
        return since

    def starts_again_if_delayed(self, wait: Wait) -> bool:
        return wait.on_a_person and wait.millis < LONG

    def must_hear_until(self, last_moment: int) -> int:
        return last_moment

    def after_outage(self, now: int) -> Action | None:
        return Action(Kind.AFRESH, now)


AT_WILL = Pace()
IN_TURNS = _Turns()


class Ranking(Enum):
    """Says what a format's leaderboard orders people by. Code that differs by ranking keeps a table keyed by these."""

    BEST_TIME = auto()
    DAILY_TIMES = auto()
    """Everyone gets the same grid on a day, so times are compared day by day."""
    POINTS = auto()
    RATING = auto()
    BEST_SCORE = auto()
    WINS = auto()
