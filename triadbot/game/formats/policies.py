"""The three policies that each format picks: who sees a game, how its clock runs, and how it is ranked.

Other code asks these policies and never checks which format a game has, so a new format needs no change to that code.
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
    """How many players a game has. None means that anyone in the channel can join by calling."""
    follows_player: bool = False
    """Whether only the player sees the game. Such a game has no channel, so they can continue it anywhere."""
    hides_calls: bool = False
    """Whether the player's calls must be hidden from the channel, because other people play the same grid."""

    @property
    def has_rivals(self) -> bool:
        return self.seats != 1

    @property
    def seats_newcomers(self) -> bool:
        return self.seats is None

    def admits(self, seat: int | None) -> bool:
        """Says whether a person may play. `seat` is their seat, or None if they have no seat yet."""
        return seat is not None or self.seats_newcomers

    def owners(self, players: Sequence[T]) -> Sequence[T]:
        """Returns the player of a solo game, both players of a match, or nobody for a game open to a whole channel."""
        return players[: self.seats or 0]

    def opponent_of(self, seat: int) -> int | None:
        return 1 - seat if self.seats == 2 else None

    def seats_to_name(self, finders: Iterable[int]) -> list[int]:
        """Returns the seats of the players who are named on the picture of a grid's answers.

        These are both players of a match, the `finders` of Haps in a channel's game, and nobody in a solo game.
        """
        return list(range(self.seats) if self.seats else dict.fromkeys(finders)) if self.has_rivals else []

    def choose(self, *, channels: T, players: T) -> T:
        """Returns the value `players` if only the player sees the game, and otherwise the value `channels`.

        It is used to choose between the player's and the channel's place or language.
        """
        return players if self.follows_player else channels


ONE_PLAYER = Audience(seats=1)
ONE_PLAYER_IN_PRIVATE = Audience(seats=1, follows_player=True, hides_calls=True)
ONE_PLAYER_ON_OWN_GRIDS = Audience(seats=1, follows_player=True)
TWO_PLAYERS = Audience(seats=2)
WHOLE_CHANNEL = Audience(seats=None)


class Pace:
    """The policy on a game's deadlines: whether they cost turns, and what an outage or a late board does to them.

    This base class is for games without turns, where people call when they like and a deadline only ends the game.
    """

    has_turns = False
    """Whether a deadline can cost a player their turn. If so, the clock runs only while the bot can reach them."""
    most_actions = 200
    """How many actions one person may take in a game. It is limited because loading a game replays its whole log."""
    leaving = Kind.ABANDON
    """The kind of action that ends the game when its player has their data deleted."""

    def understands(self, calls: Sequence[Call]) -> bool:
        """Says whether these calls mean anything in the game. Where nobody takes turns, "ready" and "pass" are talk."""
        return tuple(calls) not in ((Word.READY,), (Word.PASS,))

    def turn_of(self, turn: int, at: int) -> int:
        """Returns a key that is the same for all calls in one turn, so that a refusal is explained only once a turn.

        `turn` is the game's turn counter. In a game without turns the key is `at`, the call's time, so every call
        differs.
        """
        return at

    def counts_from(self, wait: Wait, since: int, up_since: int) -> int:
        """Returns when a wait's clock starts. That is `since`, unless the bot was offline then and a player is awaited.

        In a game without turns it then starts at `up_since`, when the bot came online, so an outage is not taken for
        idling.
        """
        return max(since, up_since) if wait.on_a_person else since

    def starts_again_if_delayed(self, wait: Wait) -> bool:
        """Says whether the player gets this whole wait again if the board that announces it is sent late."""
        return False

    def must_hear_until(self, last_moment: int) -> int:
        """Returns the time up to which the bot must have received every call before it acts on a deadline.

        `last_moment` is the latest time at which a call could matter. A result of 0 means that the bot need not check.
        """
        return 0

    def after_outage(self, now: int) -> Action | None:
        """Returns the action that gives a match its clock back after an outage.

        Returns None for a game without turns, whose wait simply starts again.
        """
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
    """Says what a format's leaderboard orders people by."""

    BEST_TIME = auto()
    DAILY_TIMES = auto()
    """Everyone gets the same grid on a day, so times are compared day by day."""
    POINTS = auto()
    RATING = auto()
    BEST_SCORE = auto()
    WINS = auto()
