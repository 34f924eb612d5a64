"""The three-grid puzzle. Nothing is judged before the reveal."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from random import Random
from typing import Self

from triadbot.game.actions import (
    DAY,
    Action,
    Ending,
    Kind,
    Outcome,
    Refusal,
    RefusedError,
    Result,
    Step,
    Verdict,
    Wait,
)
from triadbot.game.formats.hunt import LONGEST_SCHEDULED
from triadbot.game.grid import Grid, Trio

PUZZLE_GRIDS = 3


@dataclass(frozen=True, slots=True)
class PuzzleRules:
    open_for: int = DAY
    scheduled: bool = False


@dataclass(frozen=True, slots=True)
class Puzzle:
    rules: PuzzleRules
    grids: tuple[Grid, ...]
    shown_at: int
    answers: Mapping[tuple[int, int], Action] = field(default_factory=dict)
    """The latest answer by seat and grid number."""
    ending: Ending | None = None
    floor: int = 0

    @property
    def wait(self) -> Wait | None:
        if self.ending:
            return None
        return Wait(LONGEST_SCHEDULED if self.rules.scheduled else self.rules.open_for, self.shown_at)

    @property
    def revealed(self) -> bool:
        return self.ending is Ending.PLAYED_OUT

    def due(self, at: int, rng: Random) -> Action:
        return Action(Kind.CLOSE, at)

    def apply(self, action: Action) -> Step[Self]:
        if self.ending:
            raise RefusedError(Refusal.OVER)
        match action:
            case Action(kind=Kind.ANSWER, seat=int(seat), number=int(number)):
                return Step(replace(self, answers={**self.answers, (seat, number): action}), quiet=True)
            case Action(kind=Kind.CLOSE):
                return Step(replace(self, ending=Ending.PLAYED_OUT))
            case Action(kind=Kind.UNSCHEDULE):
                return Step(replace(self, rules=replace(self.rules, scheduled=False)), quiet=True)
            case Action(kind=Kind.ABANDON):
                return Step(replace(self, ending=Ending.ABANDONED), quiet=True)
        raise RefusedError(Refusal.NOT_IN_THIS_FORMAT)

    def answered(self, seat: int | None, number: int) -> tuple[Trio, ...]:
        answer = None if seat is None else self.answers.get((seat, number))
        return tuple(dict.fromkeys(answer.trios)) if answer else ()

    def verdict(self, number: int, trio: Trio) -> Verdict:
        return Verdict.RIGHT if trio in self.grids[number - 1].haps else Verdict.WRONG

    def results(self) -> tuple[Result, ...]:
        seats = range(max((seat + 1 for seat, _ in self.answers), default=0))
        if not self.revealed:
            return tuple(Result(Outcome.ABANDONED if self.ending else Outcome.PLAYING) for _ in seats)
        return tuple(Result(Outcome.FINISHED, self._score(seat), ranked=True) for seat in seats)

    def _score(self, seat: int) -> int:
        return sum(
            1 if self.verdict(number, trio) is Verdict.RIGHT else -1
            for number in range(1, len(self.grids) + 1)
            for trio in self.answered(seat, number)
        )
