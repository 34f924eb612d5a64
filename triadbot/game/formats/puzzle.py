"""The puzzle: anyone in a channel privately lists the Haps of three grids, or of a host's grids.

Nothing is judged until the puzzle closes and its answers are revealed.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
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
from triadbot.game.calls import Entries
from triadbot.game.cards import Deck
from triadbot.game.coach import Story
from triadbot.game.formats.format import Format
from triadbot.game.formats.hunt import LONGEST_SCHEDULED
from triadbot.game.formats.policies import AT_WILL, WHOLE_CHANNEL, Ranking
from triadbot.game.formats.state import Hosting, Rules, State
from triadbot.game.grid import Grid, Trio

MOST_GRIDS = 5
"""The most grids in a puzzle. Each needs a text box, and a Discord form has room for only five."""


@dataclass(frozen=True, kw_only=True)
class PuzzleRules(Rules):
    hap: int = 1
    wrong: int = 1
    open_for: int = DAY
    scheduled: bool = False
    appeal: int = DAY
    """How long after the reveal a referee may still void the puzzle."""
    hosting: Hosting | None = None

    def hosted(self, hosting: Hosting, open_for: int | None = None, wrong: int | None = None) -> Self:
        """Returns the rules for a host's puzzle, which is unrated because the host chooses the grids and the penalty.

        `open_for` is the milliseconds for which the puzzle stays open, and `wrong` is the points lost for a wrong Hap.
        """
        wrong = self.wrong if wrong is None else wrong
        return replace(self, rated=False, hosting=hosting, open_for=open_for or self.open_for, wrong=wrong)


@dataclass(frozen=True, slots=True)
class PuzzleStanding:
    rank: int
    seat: int
    score: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Puzzle(State):
    rules: PuzzleRules
    grids: tuple[Grid, ...]
    shown_at: int
    answers: Mapping[tuple[int, int], Action] = field(default_factory=dict)
    """Each player's latest answer for each grid, keyed by seat and grid number."""
    revealed_at: int | None = None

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
    def hosting(self) -> Hosting | None:
        return self.rules.hosting

    @property
    def closes(self) -> int:
        return self.shown_at + self.rules.open_for

    @property
    def wait(self) -> Wait | None:
        if self.ending:
            return None
        return Wait(LONGEST_SCHEDULED if self.rules.scheduled else self.rules.open_for, self.shown_at)

    @property
    def revealed(self) -> bool:
        return self.revealed_at is not None

    def due(self, at: int, rng: Random) -> Action:
        return Action(Kind.CLOSE, at)

    def apply(self, action: Action) -> Step[Self]:
        if action.kind is Kind.VOID:
            return Step(self._void(action.at))
        if self.ending:
            raise RefusedError(Refusal.OVER)
        match action:
            case Action(kind=Kind.ANSWER) if self.hosting and action.at > self.closes:
                raise RefusedError(Refusal.OVER)
            case Action(kind=Kind.ANSWER, seat=int(seat), number=int(number)):
                return Step(replace(self, answers={**self.answers, (seat, number): action}), quiet=True)
            case Action(kind=Kind.CLOSE):
                return Step(replace(self, ending=Ending.PLAYED_OUT, revealed_at=action.at))
            case Action(kind=Kind.UNSCHEDULE):
                return Step(replace(self, rules=replace(self.rules, scheduled=False)), quiet=True)
            case Action(kind=Kind.ABANDON):
                return Step(replace(self, ending=Ending.ABANDONED), quiet=True)
        raise RefusedError(Refusal.NOT_IN_THIS_FORMAT)

    def after(self, actions: Iterable[Action]) -> Self:
        # No rule depends on earlier answers, so they are kept out of the state, or `apply` would copy them each time.
        puzzle, answers = self, dict(self.answers)
        for action in actions:
            puzzle = replace(puzzle, answers={}).apply(action).state
            answers.update(puzzle.answers)
        return replace(puzzle, answers=answers)

    def _void(self, at: int) -> Self:
        if self.ending not in (None, Ending.PLAYED_OUT):
            raise RefusedError(Refusal.OVER)
        if self.revealed_at is not None and at - self.revealed_at > self.rules.appeal:
            raise RefusedError(Refusal.TOO_OLD)
        return replace(self, ending=Ending.VOID)

    def changes(self, seat: int | None, read: Mapping[int, Entries], at: int) -> list[Action]:
        """Returns an action for each grid whose new answer differs from the player's saved answer.

        `read` holds the new answers by grid number. An answer with only unreadable text changes nothing.
        """
        return [
            Action(Kind.ANSWER, at, trios=entries.trios, number=number)
            for number, entries in read.items()
            if (entries.trios or not entries.unreadable) and set(entries.trios) != set(self.answered(seat, number))
        ]

    def last_change(self, seat: int) -> int:
        latest = (self.answers.get((seat, number)) for number in range(1, len(self.grids) + 1))
        return max((answer.at for answer in latest if answer), default=self.shown_at)

    def standings(self, seats: Iterable[int]) -> list[PuzzleStanding]:
        """Ranks the seats, best first.

        Equal scores share a rank, except in a host's puzzle, where whoever finished editing their answers first wins.
        """
        merits = {seat: (-self._score(seat), self.last_change(seat) if self.hosting else 0) for seat in seats}
        ranks: dict[tuple[int, int], int] = {}
        return [
            PuzzleStanding(ranks.setdefault(merits[seat], place), seat, -merits[seat][0])
            for place, seat in enumerate(sorted(merits, key=merits.__getitem__), 1)
        ]

    def answered(self, seat: int | None, number: int) -> tuple[Trio, ...]:
        answer = None if seat is None else self.answers.get((seat, number))
        return tuple(dict.fromkeys(answer.trios)) if answer else ()

    def verdict(self, number: int, trio: Trio) -> Verdict:
        return Verdict.RIGHT if trio in self.grids[number - 1].haps else Verdict.WRONG

    def results(self) -> tuple[Result, ...]:
        seats = range(max((seat + 1 for seat, _ in self.answers), default=0))
        if self.ending is not Ending.PLAYED_OUT:
            outcome = {None: Outcome.PLAYING, Ending.VOID: Outcome.VOID}.get(self.ending, Outcome.ABANDONED)
            return tuple(Result(outcome) for _ in seats)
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
            for number in range(1, len(self.grids) + 1)
            if (answer := self.answers.get((seat, number)))
            for trio in answer.trios
        ]

    def stories(self, log: Sequence[Entry], seat: int) -> list[Story]:
        return [self._story(number, seat) for number in range(1, len(self.grids) + 1) if self.revealed]

    def _story(self, number: int, seat: int) -> Story:
        grid, answered = self.grids[number - 1], self.answered(seat, number)
        found = tuple(Find(trio, seat, self.answers[seat, number].at) for trio in answered if trio in grid.haps)
        wrong = tuple(trio for trio in answered if trio not in grid.haps)
        return Story(grid, None, found, missed_haps(grid, found) if answered else (), wrong, listed=True)


PUZZLE = Format(
    "puzzle", PuzzleRules(), Puzzle.begin, audience=WHOLE_CHANNEL, pace=AT_WILL, ranking=Ranking.POINTS, grids=3
)
