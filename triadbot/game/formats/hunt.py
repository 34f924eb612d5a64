"""The open hunt: one grid, no turns, and a seat for everyone who calls."""

from __future__ import annotations

from dataclasses import dataclass, replace
from random import Random
from typing import Self

from triadbot.game.actions import (
    HOUR,
    MINUTE,
    SECOND,
    Action,
    Ending,
    Find,
    Kind,
    Outcome,
    Refusal,
    RefusedError,
    Result,
    Step,
    Verdict,
    Wait,
    add_points,
    judge_gyul,
    judge_hap,
    points,
)
from triadbot.game.grid import Grid

# Two posts of one schedule are never further apart, so a game still open by then has lost its schedule.
LONGEST_SCHEDULED = 49 * HOUR


@dataclass(frozen=True, slots=True)
class HuntRules:
    quiet: int = 10 * MINUTE
    race: int = 5 * SECOND
    scheduled: bool = False


@dataclass(frozen=True, slots=True)
class Hunt:
    rules: HuntRules
    grid: Grid
    shown_at: int
    last_at: int
    found: tuple[Find, ...] = ()
    scores: tuple[int, ...] = ()
    ending: Ending | None = None
    floor: int = 0

    @property
    def wait(self) -> Wait | None:
        if self.ending:
            return None
        if self.rules.scheduled:
            return Wait(LONGEST_SCHEDULED, self.shown_at)
        return Wait(self.rules.quiet, self.last_at, grace=SECOND)

    def due(self, at: int, rng: Random) -> Action:
        return Action(Kind.CLOSE, at)

    def apply(self, action: Action) -> Step[Self]:
        if self.ending:
            raise RefusedError(Refusal.OVER)
        match action.kind:
            case Kind.HAP | Kind.GYUL if action.seat is not None:
                return self._call(action, action.seat)
            case Kind.CLOSE:
                return Step(replace(self, ending=Ending.IDLE))
            case Kind.UNSCHEDULE:
                return Step(replace(self, rules=replace(self.rules, scheduled=False), last_at=action.at))
            case Kind.ABANDON:
                return Step(replace(self, ending=Ending.ABANDONED), quiet=True)
        raise RefusedError(Refusal.NOT_IN_THIS_FORMAT)

    def _call(self, action: Action, seat: int) -> Step[Self]:
        hunt = replace(self, last_at=max(self.last_at, action.at))
        if action.kind is Kind.GYUL:
            verdict = judge_gyul(self.grid, self.found)
            hunt = replace(hunt, ending=Ending.PLAYED_OUT if verdict is Verdict.RIGHT else None)
        else:
            (trio,) = action.trios
            verdict = judge_hap(self.grid, self.found, trio)
            if verdict is Verdict.RIGHT:
                hunt = replace(hunt, found=(*self.found, Find(trio, seat, action.at)))
            elif any(find.hap == trio and action.at - find.at <= self.rules.race for find in self.found):
                verdict = Verdict.BEATEN
        return Step(replace(hunt, scores=add_points(self.scores, seat, points(action.kind, verdict))), verdict)

    @property
    def ranked(self) -> bool:
        return len(self.scores) >= 2 and self.ending in (Ending.PLAYED_OUT, Ending.IDLE)

    def results(self) -> tuple[Result, ...]:
        outcome = {None: Outcome.PLAYING, Ending.ABANDONED: Outcome.ABANDONED}.get(self.ending, Outcome.FINISHED)
        return tuple(Result(outcome, score, ranked=self.ranked) for score in self.scores)
