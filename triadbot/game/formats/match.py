"""The rules and state that all two-player matches share: rounds, scores, pauses and the result."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from triadbot.game.actions import (
    DAY,
    MINUTE,
    SECOND,
    Action,
    Ending,
    Entry,
    Find,
    Outcome,
    Refusal,
    RefusedError,
    Result,
    Start,
    Wait,
    missed_haps,
)
from triadbot.game.coach import Story, deals
from triadbot.game.formats.readiness import LONG, Countdown, Readiness
from triadbot.game.formats.state import Rules, State
from triadbot.game.grid import Grid, Trio

SEATS = (0, 1)
GRACE = 15 * MINUTE


@dataclass(frozen=True, kw_only=True)
class MatchRules(Rules):
    rest: int = 6 * SECOND
    """The length of the break between rounds."""
    appeal: int = DAY
    """How long after the match ends a referee may still rule on it."""
    house: str | None = None
    """The name of the house rules that the match is played under, or None for the format's own rules."""
    title: str | None = None
    """The match's title if it belongs to a tournament, such as "Winter Cup, round 2". It changes no result."""
    ready_lasts: int | None = 10 * MINUTE
    """A player's "ready" expires after this long, if their opponent has not said "ready" too."""
    asked_again_for: int = 5 * MINUTE
    """When a player's "ready" has expired, they get at least this long to say it again."""
    grace: int | None = None
    """How long a player has to say "ready" before they lose by walkover. It is None unless the match has a set time."""
    any_time: bool = False
    """Whether the players may start at any time within `grace`. If both get ready but never at once, it is a draw."""
    may_call_off: bool = True
    """Whether a player may resign before the first grid without a rated loss.

    The match is then called off, or is a walkover if it has a `grace`.
    """
    most_time_outs: int | None = None
    """This many time-outs in a row abandon the match."""
    longest_pause: int | None = DAY
    """After a pause this long, both players are asked to say "ready" again."""
    grace_after_pause: int = GRACE
    """How long players have to be ready after too long a pause, in a match with no `grace` of its own."""

    @property
    @abstractmethod
    def clock(self) -> int:
        """The length of a turn, or of a Death Match's chance."""


class Phase(Enum):
    PREPARATION = auto()
    READY = auto()
    OPEN = auto()
    """A Death Match's grid is on show, and nobody has called Gyul yet."""
    RACE = auto()
    """Someone has called Gyul in a Death Match, and the bot waits briefly in case the other called it earlier."""
    TURN = auto()
    """It is one player's turn to call, or in a Death Match to list the Haps."""
    BREAK = auto()


@dataclass(frozen=True, slots=True)
class Round:
    grid: Grid
    dealt_at: int
    found: tuple[Find, ...] = ()
    points: tuple[int, ...] = (0, 0)
    played: bool = False
    """Whether a person has acted in the round. The AI's moves and time-outs don't count."""
    over: bool = False

    @property
    def missed(self) -> tuple[Trio, ...]:
        return missed_haps(self.grid, self.found)


@dataclass(frozen=True, slots=True, kw_only=True)
class Match(State):
    rules: MatchRules
    phase: Phase
    readiness: Readiness = field(default_factory=Readiness)
    countdown: Countdown = field(default_factory=Countdown)
    """The time limit that applies now: for the players to get ready, or for the present turn."""
    grids: tuple[Grid, ...] = ()
    """All the grids that a host supplied, including those that have been dealt."""
    rounds: tuple[Round, ...] = ()
    adjustments: tuple[Action, ...] = ()
    """The points that referees gave or took. They belong to no round, so they stay when a round is replayed."""
    on_turn: int = 0
    time_outs: int = 0
    paused_at: int | None = None
    asked_back: Countdown | None = None
    """The countdown for both players to say "ready" again, after a pause that lasted too long.

    The match stays paused until they do.
    """
    ended_at: int = 0
    winner: int | None = None

    @abstractmethod
    def _story(self, round_: Round, own: Sequence[Entry]) -> Story:
        """Returns one player's finds and mistakes in a round, from `own`, that player's lines of the round's log."""

    @abstractmethod
    def _wait(self) -> Wait:
        """Returns the deadline of the present phase. It is never called during a break or a pause."""

    @property
    def ready(self) -> frozenset[int]:
        return self.readiness.seats

    @property
    def scores(self) -> tuple[int, ...]:
        return tuple(sum(each.points[seat] for each in self.rounds) + self._adjusted_by(seat) for seat in SEATS)

    @property
    def round(self) -> Round:
        return self.rounds[-1]

    @property
    def in_round(self) -> bool:
        return not self.ending and self.phase in (Phase.OPEN, Phase.RACE, Phase.TURN)

    @property
    def grids_in_play(self) -> tuple[Grid, ...]:
        return (self.round.grid,) if self.in_round else ()

    @property
    def is_waiting(self) -> bool:
        return self.asked_back is not None or self.phase in (Phase.PREPARATION, Phase.READY)

    @property
    def rounds_dealt(self) -> int:
        return len(self.rounds)

    @property
    def round_to_replay(self) -> int:
        """The number of the round that a referee can order to be played again: the last finished one, or else round 1.

        It is not the round in play, because the next round is dealt seconds after a disputed one.
        """
        return max(1, sum(each.over for each in self.rounds))

    @property
    def by_post(self) -> bool:
        """Whether turns last an hour or more, so that each turn needs a new message to notify its player."""
        return self.rules.clock >= LONG

    @property
    def paused(self) -> bool:
        return self.paused_at is not None

    @property
    def wait(self) -> Wait | None:
        if self.ending:
            return None
        if self.asked_back:
            return self.asked_back.wait(self.turn)
        if self.paused_at is not None:
            return Wait(self.rules.longest_pause, self.paused_at) if self.rules.longest_pause else None
        if self.phase is Phase.BREAK:
            return Wait(self.rules.rest if self.deals else 0, Start.ANNOUNCEMENT, self.turn)
        return self._wait()

    def results(self) -> tuple[Result, ...]:
        ranked = self.rules.rated and not self.adjustments and self.ending in (Ending.PLAYED_OUT, Ending.RESIGNED)
        return tuple(Result(self._outcome(seat), self.scores[seat], ranked=ranked) for seat in SEATS)

    def actions_for_press(self, seat: int | None, at: int) -> list[Action]:
        if self.paused:
            raise RefusedError(Refusal.PAUSED)
        if not self.in_round:
            raise RefusedError(Refusal.NO_ROUND)
        if seat != self.on_turn:
            raise RefusedError(Refusal.OUT_OF_TURN)
        return []

    def hours_ready(self, seat: int) -> int:
        return self.readiness.hours(seat)

    def stories(self, log: Sequence[Entry], seat: int) -> list[Story]:
        own = {
            (deal.action.at, deal.action.grids[0]): [entry for entry in rest if entry.action.seat == seat]
            for deal, *rest in deals(log)
        }
        return [replace(self._story(each, own[each.dealt_at, each.grid]), is_round=True) for each in self.rounds]

    def _adjusted_by(self, seat: int) -> int:
        return sum(each.number or 0 for each in self.adjustments if each.seat == seat)

    def _outcome(self, seat: int) -> Outcome:
        if self.winner is not None:
            return Outcome.WON if seat == self.winner else Outcome.LOST
        if self.ending in (Ending.PLAYED_OUT, Ending.NEVER_MET):
            return Outcome.DRAW
        return {None: Outcome.PLAYING, Ending.VOID: Outcome.VOID}.get(self.ending, Outcome.ABANDONED)
