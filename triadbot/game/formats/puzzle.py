"""The three-grid puzzle. Nothing is judged before the reveal."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from random import Random
from typing import Self

from triadbot.game.actions import (
    DAY,
    Action,
    Ending,
    Entry,
    Find,
    Kind,
    Outcome,
    Refusal,
    RefusedError,
    Result,
    Step,
    Verdict,
    Wait,
    missed_haps,
)
from triadbot.game.cards import Deck
from triadbot.game.formats.format import Format, Seating
from triadbot.game.formats.hunt import LONGEST_SCHEDULED
from triadbot.game.formats.state import Rules, State
from triadbot.game.grid import Grid, Trio
from triadbot.game.review import Story


@dataclass(frozen=True, kw_only=True)
class PuzzleRules(Rules):
    hap: int = 1
    wrong: int = 1
    open_for: int = DAY
    scheduled: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Puzzle(State):
    rules: PuzzleRules
    grids: tuple[Grid, ...]
    shown_at: int
    answers: Mapping[tuple[int, int], Action] = field(default_factory=dict)
    """The latest answer by seat and grid number."""

    @classmethod
    def begin(cls, rules: PuzzleRules, start: Action) -> Self:
        return cls(rules=rules, grids=start.grids, shown_at=start.at)

    @property
    def deck(self) -> Deck:
        return self.grids[0].deck

    @property
    def grids_in_play(self) -> tuple[Grid, ...]:
        return () if self.ending else self.grids

    @property
    def takes_calls(self) -> bool:
        return False

    @property
    def scheduled(self) -> bool:
        return self.rules.scheduled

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
        return tuple(Result(Outcome.FINISHED, self._score(seat), ranked=self.rules.rated) for seat in seats)

    def _score(self, seat: int) -> int:
        return sum(
            self.rules.hap if self.verdict(number, trio) is Verdict.RIGHT else -self.rules.wrong
            for number in range(1, len(self.grids) + 1)
            for trio in self.answered(seat, number)
        )

    def calls_of(self, log: Sequence[Entry], seat: int) -> list[Entry]:
        return [
            Entry(replace(answer, kind=Kind.HAP, trios=(trio,)), self.verdict(number, trio) if self.revealed else None)
            for (answerer, number), answer in sorted(self.answers.items())
            if answerer == seat
            for trio in answer.trios
        ]

    def stories(self, log: Sequence[Entry], seat: int) -> list[Story]:
        return [self._story(number, seat) for number in range(1, len(self.grids) + 1) if self.revealed]

    def _story(self, number: int, seat: int) -> Story:
        grid, answered = self.grids[number - 1], self.answered(seat, number)
        found = tuple(Find(trio, seat, self.answers[seat, number].at) for trio in answered if trio in grid.haps)
        wrong = tuple(trio for trio in answered if trio not in grid.haps)
        return Story(grid, None, found, missed_haps(grid, found) if answered else (), wrong, listed=True)


PUZZLE = Format("puzzle", PuzzleRules(), Puzzle.begin, Seating.OPEN, grids=3)
