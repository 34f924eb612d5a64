"""Practice and the Daily: find every Hap, then call Gyul. The score is the time taken."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Self

from triadbot.game.actions import (
    DAY,
    MINUTE,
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
    Step,
    Verdict,
    Wait,
    judge_gyul,
    judge_hap,
)
from triadbot.game.coach import Story, story_of_calls
from triadbot.game.formats.format import Format
from triadbot.game.formats.policies import AT_WILL, ONE_PLAYER, ONE_PLAYER_IN_PRIVATE, Ranking
from triadbot.game.formats.state import OneGrid, Rules


@dataclass(frozen=True, kw_only=True)
class RunRules(Rules):
    penalty: int = 10 * SECOND
    idle: int = 30 * MINUTE
    hints: bool = False
    from_code: bool = False
    past_daily: int | None = None
    """The number of the past Daily whose grid is being practised, or None for any other grid."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Run(OneGrid):
    rules: RunRules
    shown: bool = False
    mistakes: int = 0
    hinted: bool = False
    hint: tuple[int, ...] = ()
    """The numbers of the cards that hints have given away. They belong to the first Hap that is not yet found."""
    interrupted: bool = False
    """Whether the bot was down for a part of the run. The run can still be solved, but is untimed and unranked."""

    @property
    def penalties(self) -> int:
        return self.mistakes * self.rules.penalty

    @property
    def solved(self) -> bool:
        return self.ending is Ending.PLAYED_OUT and not self.missed

    @property
    def is_timed(self) -> bool:
        return not (self.ending or self.interrupted)

    @property
    def wait(self) -> Wait | None:
        # A player who has not been shown the grid is not idle, so they get a whole day to ask for it again.
        return None if self.ending else Wait(self.rules.idle if self.shown else DAY, self.last_at, on_a_person=True)

    def due(self, at: int, rng: Random) -> Action:
        return Action(Kind.TIMEOUT, at)

    def apply(self, action: Action) -> Step[Self]:
        if self.ending:
            raise RefusedError(Refusal.OVER)
        run = replace(self, last_at=max(self.last_at, action.at))
        match action.kind:
            case Kind.SHOWN if not self.shown:
                return Step(replace(run, shown=True, shown_at=action.at, interrupted=False), quiet=True)
            case Kind.AFRESH:
                return Step(replace(self, interrupted=True), quiet=True)
            case Kind.HAP:
                return replace(run, shown=True)._hap(action)
            case Kind.GYUL:
                ended = replace(self, last_at=max(self.shown_at, action.at), ending=Ending.PLAYED_OUT)
                return Step(ended, judge_gyul(self.grid, self.found))
            case Kind.HINT if self.rules.hints:
                cards = self.missed[0][: 2 if self.hint else 1] if self.missed else ()
                return Step(replace(run, hinted=True, hint=cards))
            case Kind.RESIGN:
                return Step(replace(run, ending=Ending.RESIGNED))
            case Kind.TIMEOUT:
                return Step(replace(self, ending=Ending.IDLE))
            case Kind.ABANDON:
                return Step(replace(self, ending=Ending.ABANDONED), quiet=True)
        raise RefusedError(Refusal.NOT_IN_THIS_FORMAT)

    def _hap(self, action: Action) -> Step[Self]:
        (trio,) = action.trios
        verdict = judge_hap(self.grid, self.found, trio)
        if verdict is not Verdict.RIGHT:
            return Step(replace(self, mistakes=self.mistakes + 1), verdict)
        hint = () if trio == self.missed[0] else self.hint
        return Step(replace(self, found=(*self.found, Find(trio, 0, action.at)), hint=hint), verdict)

    def results(self) -> tuple[Result, ...]:
        if self.ending is not Ending.PLAYED_OUT:
            return (Result(Outcome.ABANDONED if self.ending else Outcome.PLAYING),)
        if self.missed:
            return (Result(Outcome.FAILED),)
        if self.interrupted:
            return (Result(Outcome.SOLVED),)
        millis = self.last_at - self.shown_at + self.penalties
        return (Result(Outcome.SOLVED, millis=millis, ranked=self.rules.rated and not self.hinted),)

    def actions_for_showing(self, at: int) -> list[Action]:
        return [] if self.shown or self.ending else [Action(Kind.SHOWN, at)]

    def stories(self, log: Sequence[Entry], seat: int) -> list[Story]:
        own = [entry for entry in log if entry.action.seat == seat]
        over = self.ending in (Ending.PLAYED_OUT, Ending.RESIGNED)
        since = None if self.interrupted else self.shown_at
        return [story_of_calls(self.grid, since, self.found, own, over=over)]


PRACTICE = Format(
    "practice", RunRules(hints=True), Run.begin, audience=ONE_PLAYER, pace=AT_WILL, ranking=Ranking.BEST_TIME, grids=1
)
DAILY = Format(
    "daily", RunRules(), Run.begin, audience=ONE_PLAYER_IN_PRIVATE, pace=AT_WILL, ranking=Ranking.DAILY_TIMES, grids=1
)

FROM_A_CODE = replace(PRACTICE.usual, from_code=True, rated=False)
"""The rules for a grid that is played from its code. It is unrated, as the player may have seen its answers."""


def past_daily_rules(day: int) -> RunRules:
    """Returns the rules for practice on a closed Daily's grid. It is unrated, as its answers are public."""
    return replace(PRACTICE.usual, past_daily=day, rated=False)
