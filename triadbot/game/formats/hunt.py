"""The hunt: anyone in a channel may call Haps on one shared grid for points, with no turns."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Self

from triadbot.game.actions import (
    HOUR,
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
    add_points,
    judge_gyul,
    judge_hap,
)
from triadbot.game.coach import Story, story_of_calls
from triadbot.game.formats.format import Format
from triadbot.game.formats.policies import AT_WILL, WHOLE_CHANNEL, Ranking
from triadbot.game.formats.state import OneGrid, ScoredRules

# A schedule always posts its next game within this time. A game still open after that has lost its schedule.
LONGEST_SCHEDULED = 49 * HOUR


@dataclass(frozen=True, kw_only=True)
class HuntRules(ScoredRules):
    quiet: int = 10 * MINUTE
    """A hunt closes after this long without a call, unless a channel's schedule posted it."""
    race: int = 5 * SECOND
    """For this long after one player finds a Hap, another player who calls it loses no points."""
    own_repeat_is_free: bool = False
    fewest_ranked: int = 2
    scheduled: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Hunt(OneGrid):
    rules: HuntRules
    scores: tuple[int, ...] = ()

    @property
    def scheduled(self) -> bool:
        return self.rules.scheduled

    @property
    def wait(self) -> Wait | None:
        if self.ending:
            return None
        if self.rules.scheduled:
            return Wait(LONGEST_SCHEDULED, self.shown_at)
        return Wait(self.rules.quiet, self.last_at, on_a_person=True)

    def due(self, at: int, rng: Random) -> Action:
        return Action(Kind.CLOSE, at)

    def apply(self, action: Action) -> Step[Self]:
        if self.ending:
            raise RefusedError(Refusal.OVER)
        match action.kind:
            case Kind.HAP | Kind.GYUL if action.seat is not None:
                hunt, verdict = self._judge(action, action.seat)
                scores = add_points(self.scores, action.seat, self.rules.points(action.kind, verdict))
                return Step(replace(hunt, scores=scores), verdict)
            case Kind.CLOSE:
                return Step(replace(self, ending=Ending.IDLE))
            case Kind.UNSCHEDULE:
                return Step(replace(self, rules=replace(self.rules, scheduled=False), last_at=action.at))
            case Kind.ABANDON:
                return Step(replace(self, ending=Ending.ABANDONED), quiet=True)
        raise RefusedError(Refusal.NOT_IN_THIS_FORMAT)

    def after(self, actions: Iterable[Action]) -> Self:
        # The scores are kept in one list, since copying them at each call would take quadratic time.
        hunt, scores = self, list(self.scores)
        for action in actions:
            if hunt.ending or action.kind not in (Kind.HAP, Kind.GYUL) or action.seat is None:
                hunt = hunt.apply(action).state
                continue
            hunt, verdict = hunt._judge(action, action.seat)
            scores += [0] * (action.seat + 1 - len(scores))
            scores[action.seat] += self.rules.points(action.kind, verdict)
        return replace(hunt, scores=tuple(scores))

    def _judge(self, action: Action, seat: int) -> tuple[Self, Verdict]:
        """Judges a Hap or a Gyul, and returns the new state and the verdict. It leaves the scores unchanged."""
        hunt = replace(self, last_at=max(self.last_at, action.at))
        if action.kind is Kind.GYUL:
            verdict = judge_gyul(self.grid, self.found)
            hunt = replace(hunt, ending=Ending.PLAYED_OUT if verdict is Verdict.RIGHT else None)
        else:
            (trio,) = action.trios
            verdict = judge_hap(self.grid, self.found, trio)
            if verdict is Verdict.RIGHT:
                hunt = replace(hunt, found=(*self.found, Find(trio, seat, action.at)))
            elif any(find.hap == trio and self._won_a_race(find, action) for find in self.found):
                verdict = Verdict.BEATEN
        return hunt, verdict

    def _won_a_race(self, find: Find, call: Action) -> bool:
        """Whether `find` came so shortly before `call`, which repeats that Hap, that the repeat costs no points."""
        return call.at - find.at <= self.rules.race and (find.seat != call.seat or self.rules.own_repeat_is_free)

    @property
    def fewest_ranked(self) -> int:
        return self.rules.fewest_ranked

    @property
    def ranked(self) -> bool:
        enough_players = len(self.scores) >= self.fewest_ranked
        return self.rules.rated and enough_players and self.ending in (Ending.PLAYED_OUT, Ending.IDLE)

    def results(self) -> tuple[Result, ...]:
        outcome = {None: Outcome.PLAYING, Ending.ABANDONED: Outcome.ABANDONED}.get(self.ending, Outcome.FINISHED)
        return tuple(Result(outcome, score, ranked=self.ranked) for score in self.scores)

    def stories(self, log: Sequence[Entry], seat: int) -> list[Story]:
        own = [entry for entry in log if entry.action.seat == seat]
        return [story_of_calls(self.grid, self.shown_at, self.found, own, over=self.ending is Ending.PLAYED_OUT)]


HUNT = Format("hunt", HuntRules(), Hunt.begin, audience=WHOLE_CHANNEL, pace=AT_WILL, ranking=Ranking.POINTS, grids=1)
