"""Applies the actions that work alike in every match: getting ready, walkovers, resigning and referees' rulings."""

from __future__ import annotations

from abc import abstractmethod
from dataclasses import dataclass, replace
from random import Random
from typing import Any, Self

from triadbot.game.actions import CALLS, RULINGS, Action, Ending, Kind, Refusal, RefusedError, Step
from triadbot.game.formats.match import SEATS, Match, Phase, Round
from triadbot.game.formats.readiness import LONG, Countdown
from triadbot.game.grid import deal


@dataclass(frozen=True, slots=True, kw_only=True)
class MatchEngine(Match):
    @abstractmethod
    def _play(self, action: Action) -> Step[Self]:
        """Applies an action that differs by format, such as a call. `apply` handles those that all matches share."""

    @abstractmethod
    def _restart_clock(self, at: int) -> Self:
        """Returns the match with its running clock set back to the full time."""

    @abstractmethod
    def _due(self, at: int, rng: Random) -> Action:
        """Returns the action to apply at the deadline, such as a time-out or a deal. It is never called in a pause."""

    def due(self, at: int, rng: Random) -> Action:
        if self.paused:
            return Action(Kind.TIMEOUT if self.asked_back else Kind.ASK_BACK, at)
        return self._due(at, rng)

    def apply(self, action: Action) -> Step[Self]:
        if action.kind in RULINGS:
            return Step(self._rule(action))
        if self.ending:
            raise RefusedError(Refusal.OVER)
        if self.paused and (step := self._in_pause(action)):
            return step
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

    def _in_pause(self, action: Action) -> Step[Self] | None:
        """Applies or refuses an action during a pause. Returns None for an action that a pause does not affect."""
        match action:
            case Action(kind=Kind.ASK_BACK) if not self.asked_back:
                asked = replace(self, readiness=self.readiness.anew(), turn=self.turn + 1)
                return Step(replace(asked, asked_back=Countdown(action.at, self._time_to_come_back)))
            case Action(kind=Kind.AFRESH) if self.asked_back:
                left = self.asked_back.leaving(min(self._time_to_come_back, LONG), action.at)
                return Step(replace(self, asked_back=left, turn=self.turn + 1), quiet=left == self.asked_back)
            case Action(kind=Kind.AFRESH):
                return Step(self, quiet=True)
            case Action(kind=Kind.READY, seat=int(seat)) if self.asked_back:
                return Step(self._come_back(seat, action.at, self.asked_back))
            case Action(kind=Kind.TIMEOUT) if self.asked_back:
                return Step(self._lapse(action.at))
        if action.kind in CALLS | {Kind.READY, Kind.PRESS}:
            raise RefusedError(Refusal.PAUSED)
        return None

    @property
    def _time_to_come_back(self) -> int:
        """How long players get to say "ready" after a pause that lasted too long.

        If turns last an hour or more, they get at least the length of a turn.
        """
        return max(self.rules.grace or self.rules.grace_after_pause, self.rules.clock * self.by_post)

    def _come_back(self, seat: int, at: int, time: Countdown) -> Self:
        match = replace(self, readiness=self.readiness.give(seat, at, self.rules.ready_lasts))
        if len(match.ready) == len(SEATS):
            match = match._resume(at)
            return replace(match, phase=Phase.BREAK) if match.is_waiting else match
        if match.readiness.asked_again:
            return replace(match, asked_back=time.leaving(self.rules.asked_again_for, at))
        return match

    def _resume(self, at: int) -> Self:
        return replace(self._restart_clock(at), paused_at=None, asked_back=None, floor=self.floor + 1)

    @property
    def _runs_long(self) -> bool:
        return self.countdown.is_long and self.phase in (Phase.READY, Phase.TURN)

    def _note(self, action: Action) -> Self:
        """Returns the match with the time of a player's latest message recorded.

        It does nothing here. Only a format that ends when both players fall silent overrides it.
        """
        return self

    def _get_ready(self, seat: int, at: int) -> Self:
        match = replace(self, readiness=self.readiness.give(seat, at, self.rules.ready_lasts))
        return replace(match, phase=Phase.BREAK) if len(match.ready) == len(SEATS) else match._wait_for_the_asked()

    def _wait_for_the_asked(self) -> Self:
        """Extends the countdown, if needed, so that a player whose "ready" has expired has time to say it again."""
        asked = self.readiness.asked_again
        if not asked or self.phase is not Phase.READY:
            return self
        return replace(self, countdown=self.countdown.leaving(self.rules.asked_again_for, asked.at))

    def _lapse(self, at: int) -> Self:
        """Ends the match when the time to get ready has run out: by walkover, as a draw, or with no result."""
        given = self.readiness.given
        if not given or (self.rules.grace is None and not self.asked_back):
            return self._end(Ending.IDLE, at)
        if self.rules.any_time and all(map(self.hours_ready, SEATS)):
            return self._end(Ending.NEVER_MET, at)
        # The last player to say "ready" wins. If both said it, the other's had expired and was not said again.
        return self._end(Ending.WALKOVER, at, winner=given[-1].seat)

    def _resign(self, seat: int, at: int) -> Self:
        if self.deals or not self.rules.may_call_off:
            return self._end(Ending.RESIGNED, at, winner=1 - seat)
        if self.rules.grace is None:
            return self._end(Ending.CALLED_OFF, at)
        return self._end(Ending.WALKOVER, at, winner=1 - seat)

    def _rule(self, action: Action) -> Self:
        """Applies a referee's ruling."""
        stays_void = self.ending is Ending.VOID and action.kind is not Kind.AWARD
        if stays_void or (self.ending and action.kind in (Kind.PAUSE, Kind.RESUME, Kind.ADJUST)):
            raise RefusedError(Refusal.OVER)
        if self.ending and action.at - self.ended_at > self.rules.appeal:
            raise RefusedError(Refusal.TOO_OLD)
        match action.kind:
            case Kind.PAUSE if self.asked_back:
                return replace(self._resume(action.at), paused_at=action.at)
            case Kind.PAUSE if self.paused:
                raise RefusedError(Refusal.PAUSED)
            case Kind.PAUSE:
                return replace(self, paused_at=action.at)
            case Kind.RESUME if not self.paused:
                raise RefusedError(Refusal.NOT_PAUSED)
            case Kind.RESUME:
                return self._resume(action.at)
            case Kind.AWARD:
                return self._end(Ending.AWARDED, action.at, winner=action.seat)
            case Kind.ADJUST:
                return self._adjust(action)
            case Kind.VOID:
                return self._end(Ending.VOID, action.at)
        return self._replay(action)

    def _adjust(self, action: Action) -> Self:
        """Applies a referee's change to a score. It does not stop the clock or end the match."""
        return replace(self, adjustments=(*self.adjustments, action))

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
        """Restarts the countdown for players to say "ready", after a pause or an outage. `usual` is its full length.

        Players keep the time that they had left, if that is more. They are topped up to one hour at most, or repeated
        restarts could lengthen a countdown of hours without end.
        """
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
        return replace(self, ending=ending, ended_at=at, winner=winner, paused_at=None, asked_back=None)
