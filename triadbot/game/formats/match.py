"""What every match shares: two seats, getting ready, rounds with breaks, resigning and the referee."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from random import Random
from typing import Any, Self

from triadbot.game.actions import (
    CALLS,
    DAY,
    MINUTE,
    RULINGS,
    SECOND,
    Action,
    Ending,
    Entry,
    Find,
    Kind,
    Outcome,
    Refusal,
    RefusedError,
    Result,
    Start,
    Step,
    Wait,
    missed_haps,
)
from triadbot.game.formats.countdown import LONG, Countdown
from triadbot.game.formats.readiness import Readiness
from triadbot.game.formats.state import Rules, State
from triadbot.game.grid import Grid, Trio, deal
from triadbot.game.review import Story, deals

SEATS = (0, 1)


@dataclass(frozen=True, kw_only=True)
class MatchRules(Rules):
    rest: int = 6 * SECOND
    """The break between rounds."""
    appeal: int = DAY
    """How long after the end a referee may still rule."""
    house: str | None = None
    """The name of the house rules that these numbers came from."""
    ready_lasts: int | None = 10 * MINUTE
    asked_again_for: int = 5 * MINUTE
    """The least time that a player has to renew a "ready" which has gone stale."""
    grace: int | None = None
    """In a match whose time is set: how long a player has to be ready, before they lose by walkover."""
    any_time: bool = False
    """The players choose when to meet within the grace, so neither loses if both came but never together."""
    may_call_off: bool = True
    """Whether resigning before the first grid is free, or with a grace a walkover, and not a rated loss."""
    most_time_outs: int | None = None
    """This many in a row abandon the match."""

    @property
    @abstractmethod
    def clock(self) -> int:
        """The length of a turn, or of a Death Match's chance."""


class Phase(Enum):
    PREPARATION = auto()
    READY = auto()
    OPEN = auto()
    """A Death Match's grid is up, and nobody has called Gyul."""
    RACE = auto()
    TURN = auto()
    """A turn, or a Death Match's chance."""
    BREAK = auto()


@dataclass(frozen=True, slots=True)
class Round:
    grid: Grid
    dealt_at: int
    found: tuple[Find, ...] = ()
    points: tuple[int, ...] = (0, 0)
    played: bool = False
    """Whether a person, not the AI or the clock, has acted in it."""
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
    """For getting ready, or for the turn."""
    grids: tuple[Grid, ...] = ()
    """A host's own, dealt or not."""
    rounds: tuple[Round, ...] = ()
    on_turn: int = 0
    time_outs: int = 0
    paused_at: int | None = None
    ended_at: int = 0
    winner: int | None = None

    @abstractmethod
    def _story(self, round_: Round, own: Sequence[Entry]) -> Story:
        """From one player's entries in a round."""

    @abstractmethod
    def _wait(self) -> Wait:
        """The deadline in any phase but a break."""

    @abstractmethod
    def _play(self, action: Action) -> Step[Self]:
        """The format's own rules."""

    @abstractmethod
    def _restart_clock(self, at: int) -> Self:
        """The same position with a whole new clock."""

    @property
    def ready(self) -> frozenset[int]:
        return self.readiness.seats

    @property
    def scores(self) -> tuple[int, ...]:
        return tuple(sum(each.points[seat] for each in self.rounds) for seat in SEATS)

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
        return self.phase in (Phase.PREPARATION, Phase.READY)

    @property
    def rounds_dealt(self) -> int:
        return len(self.rounds)

    @property
    def round_to_replay(self) -> int:
        """The next round is dealt seconds after a disputed one, so it is the last that was finished, if any was."""
        return max(1, sum(each.over for each in self.rounds))

    @property
    def by_post(self) -> bool:
        """Whether turns are so long that each needs a message which notifies its player."""
        return self.rules.clock >= LONG

    @property
    def paused(self) -> bool:
        return self.paused_at is not None

    @property
    def wait(self) -> Wait | None:
        if self.ending or self.paused:
            return None
        if self.phase is Phase.BREAK:
            return Wait(self.rules.rest if self.deals else 0, Start.ANNOUNCEMENT, self.turn)
        return self._wait()

    def apply(self, action: Action) -> Step[Self]:
        if action.kind in RULINGS:
            return Step(self._rule(action))
        if self.ending:
            raise RefusedError(Refusal.OVER)
        if self.paused and action.kind in CALLS | {Kind.READY, Kind.PRESS, Kind.AFRESH}:
            raise RefusedError(Refusal.PAUSED)
        if action.kind in CALLS and not self.in_round:
            raise RefusedError(Refusal.NO_ROUND)
        match action:
            case Action(kind=Kind.READY, seat=int(seat)):
                return Step(self._note(action)._get_ready(seat, action.at))
            case Action(kind=Kind.UNREADY | Kind.EXTEND) if not self.is_waiting:
                raise RefusedError(Refusal.BEGUN)
            case Action(kind=Kind.UNREADY, seat=int(seat)):
                return Step(replace(self, readiness=self.readiness.take_back(seat)))
            case Action(kind=Kind.EXTEND, number=int(millis)):
                since = max(action.at, self.countdown.since)
                return Step(self._count_down(Countdown(since, max(0, self.countdown.ends - since) + millis)))
            case Action(kind=Kind.AFRESH) if self._runs_long:
                kept = self.countdown.leaving(LONG, action.at)
                return Step(replace(self, countdown=kept), quiet=kept == self.countdown)
            case Action(kind=Kind.RESIGN, seat=int(seat)):
                return Step(self._resign(seat, action.at))
            case Action(kind=Kind.ABANDON):
                return Step(self._end(Ending.ABANDONED, action.at))
        return self._note(action)._play(action)

    def results(self) -> tuple[Result, ...]:
        ranked = self.rules.rated and self.ending in (Ending.PLAYED_OUT, Ending.RESIGNED)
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

    def _outcome(self, seat: int) -> Outcome:
        if self.winner is not None:
            return Outcome.WON if seat == self.winner else Outcome.LOST
        if self.ending in (Ending.PLAYED_OUT, Ending.NEVER_MET):
            return Outcome.DRAW
        return {None: Outcome.PLAYING, Ending.VOID: Outcome.VOID}.get(self.ending, Outcome.ABANDONED)

    @property
    def _runs_long(self) -> bool:
        return self.countdown.is_long and self.phase in (Phase.READY, Phase.TURN)

    def _note(self, action: Action) -> Self:
        """Takes note that a player is still there, in a format that minds."""
        return self

    def _get_ready(self, seat: int, at: int) -> Self:
        match = replace(self, readiness=self.readiness.give(seat, at, self.rules.ready_lasts))
        return replace(match, phase=Phase.BREAK) if len(match.ready) == len(SEATS) else match._wait_for_the_asked()

    def _wait_for_the_asked(self) -> Self:
        asked = self.readiness.asked_again
        if not asked or self.phase is not Phase.READY:
            return self
        return replace(self, countdown=self.countdown.leaving(self.rules.asked_again_for, asked.at))

    def _lapse(self, at: int) -> Self:
        """When the time to get ready has run out."""
        given = self.readiness.given
        if self.rules.grace is None or not given:
            return self._end(Ending.IDLE, at)
        if self.rules.any_time and all(map(self.hours_ready, SEATS)):
            return self._end(Ending.NEVER_MET, at)
        # If both came, the first was asked again and did not answer.
        return self._end(Ending.WALKOVER, at, winner=given[-1].seat)

    def _resign(self, seat: int, at: int) -> Self:
        if self.deals or not self.rules.may_call_off:
            return self._end(Ending.RESIGNED, at, winner=1 - seat)
        if self.rules.grace is None:
            return self._end(Ending.CALLED_OFF, at)
        return self._end(Ending.WALKOVER, at, winner=1 - seat)

    def _rule(self, action: Action) -> Self:
        if self.ending is Ending.VOID or (self.ending and action.kind in (Kind.PAUSE, Kind.RESUME)):
            raise RefusedError(Refusal.OVER)
        if self.ending and action.at - self.ended_at > self.rules.appeal:
            raise RefusedError(Refusal.TOO_OLD)
        match action.kind:
            case Kind.PAUSE if self.paused:
                raise RefusedError(Refusal.PAUSED)
            case Kind.PAUSE:
                return replace(self, paused_at=action.at)
            case Kind.RESUME if not self.paused:
                raise RefusedError(Refusal.NOT_PAUSED)
            case Kind.RESUME:
                return replace(self._restart_clock(action.at), paused_at=None, floor=self.floor + 1)
            case Kind.AWARD if self.winner is not None and self.ending is not Ending.WALKOVER:
                raise RefusedError(Refusal.HAS_A_WINNER)
            case Kind.AWARD:
                return self._end(Ending.AWARDED, action.at, winner=action.seat)
            case Kind.VOID:
                return self._end(Ending.VOID, action.at)
        return self._replay(action)

    def _replay(self, action: Action) -> Self:
        if not self.rounds or self.ending not in (None, Ending.PLAYED_OUT):
            raise RefusedError(Refusal.NOTHING_TO_REPLAY)
        if action.number not in (None, self.round_to_replay):
            raise RefusedError(Refusal.OTHER_ROUND)
        kept = self.rounds[: self.round_to_replay - 1]
        return replace(self._restart_clock(action.at), rounds=kept, phase=Phase.BREAK, ending=None, winner=None)

    def _count_down(self, countdown: Countdown) -> Self:
        return replace(self, countdown=countdown, turn=self.turn + 1)

    def _restart_wait(self, at: int, usual: int) -> Self:
        """A whole new time to get ready. One of hours is only topped up, so that it can't grow without end."""
        left = self.countdown.ends - (at if self.paused_at is None else self.paused_at)
        return self._count_down(Countdown(at, max(left, min(usual, LONG))))

    def _next_grid(self, at: int, haps: range, rng: Random) -> Action:
        return Action(Kind.DEAL, at, grids=self.grids[self.deals : self.deals + 1] or (deal(self.deck, haps, rng),))

    def _deal(self, action: Action, phase: Phase) -> Self:
        (grid,) = action.grids
        rounds = (*self.rounds, Round(grid, action.at))
        return replace(self, rounds=rounds, deals=self.deals + 1, phase=phase, turn=self.turn + 1, floor=self.floor + 1)

    def _with_round(self, **changes: Any) -> Self:  # noqa: ANN401 - as dataclasses.replace
        return replace(self, rounds=(*self.rounds[:-1], replace(self.round, **changes)))

    def _hand_over(self, countdown: Countdown) -> Self:
        return replace(self._count_down(countdown), on_turn=1 - self.on_turn, floor=self.floor + 1)

    def _take_break(self) -> Self:
        return replace(self._with_round(over=True), phase=Phase.BREAK, turn=self.turn + 1)

    def _end(self, ending: Ending, at: int, winner: int | None = None) -> Self:
        return replace(self, ending=ending, ended_at=at, winner=winner, paused_at=None)
