"""What every match shares: two seats, getting ready, rounds with breaks, resigning and the referee."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any, Self

from triadbot.game.actions import (
    CALLS,
    DAY,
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
from triadbot.game.formats.state import Rules, State
from triadbot.game.grid import Grid, Trio
from triadbot.game.review import Story, deals

SEATS = (0, 1)


@dataclass(frozen=True, kw_only=True)
class MatchRules(Rules):
    rest: int = 6 * SECOND
    """The break between rounds."""
    appeal: int = DAY
    """How long after the end a referee may still rule."""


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
    ready: frozenset[int] = frozenset()
    rounds: tuple[Round, ...] = ()
    on_turn: int = 0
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
        if self.paused and action.kind in CALLS | {Kind.READY, Kind.AFRESH}:
            raise RefusedError(Refusal.PAUSED)
        if action.kind in CALLS and not self.in_round:
            raise RefusedError(Refusal.NO_ROUND)
        match action:
            case Action(kind=Kind.READY, seat=int(seat)):
                return Step(self._note(action)._get_ready(seat))
            case Action(kind=Kind.RESIGN, seat=int(seat)):
                return Step(self._end(Ending.RESIGNED, action.at, winner=1 - seat))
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

    def stories(self, log: Sequence[Entry], seat: int) -> list[Story]:
        own = {
            (deal.action.at, deal.action.grids[0]): [entry for entry in rest if entry.action.seat == seat]
            for deal, *rest in deals(log)
        }
        return [replace(self._story(each, own[each.dealt_at, each.grid]), is_round=True) for each in self.rounds]

    def _outcome(self, seat: int) -> Outcome:
        if self.winner is not None:
            return Outcome.WON if seat == self.winner else Outcome.LOST
        undecided = {None: Outcome.PLAYING, Ending.PLAYED_OUT: Outcome.DRAW, Ending.VOID: Outcome.VOID}
        return undecided.get(self.ending, Outcome.ABANDONED)

    def _note(self, action: Action) -> Self:
        """Takes note that a player is still there, in a format that minds."""
        return self

    def _get_ready(self, seat: int) -> Self:
        if seat in self.ready:
            raise RefusedError(Refusal.ALREADY_READY)
        ready = self.ready | {seat}
        return replace(self, ready=ready, phase=Phase.BREAK if len(ready) == len(SEATS) else self.phase)

    def _rule(self, action: Action) -> Self:
        if self.ending is Ending.VOID or (self.ending and action.kind not in (Kind.VOID, Kind.REPLAY)):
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
                return replace(self._afresh(action.at), paused_at=None, floor=self.floor + 1)
            case Kind.AWARD:
                return self._end(Ending.AWARDED, action.at, winner=action.seat)
            case Kind.VOID:
                return self._end(Ending.VOID, action.at)
        return self._replay(action.at)

    def _replay(self, at: int) -> Self:
        if not self.rounds or self.ending not in (None, Ending.PLAYED_OUT):
            raise RefusedError(Refusal.NOTHING_TO_REPLAY)
        # The next round is dealt seconds after a disputed one, so "the last round" is the last that was finished.
        finished = tuple(each for each in self.rounds if each.over)
        return replace(self._afresh(at), rounds=finished[:-1], phase=Phase.BREAK, ending=None, winner=None)

    def _afresh(self, at: int) -> Self:
        """The same position with a whole new clock."""
        return replace(self, turn=self.turn + 1)

    def _deal(self, action: Action, phase: Phase) -> Self:
        (grid,) = action.grids
        rounds = (*self.rounds, Round(grid, action.at))
        return replace(self, rounds=rounds, deals=self.deals + 1, phase=phase, turn=self.turn + 1, floor=self.floor + 1)

    def _with_round(self, **changes: Any) -> Self:  # noqa: ANN401 - as dataclasses.replace
        return replace(self, rounds=(*self.rounds[:-1], replace(self.round, **changes)))

    def _hand_over(self) -> Self:
        return replace(self, on_turn=1 - self.on_turn, turn=self.turn + 1, floor=self.floor + 1)

    def _take_break(self) -> Self:
        return replace(self._with_round(over=True), phase=Phase.BREAK, turn=self.turn + 1)

    def _end(self, ending: Ending, at: int, winner: int | None = None) -> Self:
        return replace(self, ending=ending, ended_at=at, winner=winner, paused_at=None)
