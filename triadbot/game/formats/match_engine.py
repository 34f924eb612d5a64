"""What can happen in any match: getting ready, walkovers, resigning and the referee's rulings."""

from __future__ import annotations

from abc import abstractmethod
from dataclasses import dataclass, replace
from random import Random
from typing import Any, Self

from triadbot.game.actions import (
    CALLS,
    RULINGS,
    Action,
    Ending,
    Kind,
    Refusal,
    RefusedError,
    Step,
)
from triadbot.game.formats.countdown import LONG, Countdown
from triadbot.game.formats.match import SEATS, Match, Phase, Round
from triadbot.game.grid import deal


@dataclass(frozen=True, slots=True, kw_only=True)
class MatchEngine(Match):
    @abstractmethod
    def _play(self, action: Action) -> Step[Self]:
        """The format's own rules."""

    @abstractmethod
    def _restart_clock(self, at: int) -> Self:
        """The same position with a whole new clock."""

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
            case Action(kind=Kind.READY) if not self.is_waiting:
                raise RefusedError(Refusal.ALREADY_READY)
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
        return replace(self, countdown=countdown, turn=self.turn + 1, on_turn=1 - self.on_turn, floor=self.floor + 1)

    def _take_break(self) -> Self:
        return replace(self._with_round(over=True), phase=Phase.BREAK, turn=self.turn + 1)

    def _end(self, ending: Ending, at: int, winner: int | None = None) -> Self:
        return replace(self, ending=ending, ended_at=at, winner=winner, paused_at=None)
