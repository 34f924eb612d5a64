"""Sudden Hap is a format that the bot knows nothing of. The first Hap called on the grid wins."""

from dataclasses import dataclass, replace

from triadbot.game.actions import (
    MINUTE,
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
    add_points,
    judge_hap,
)
from triadbot.game.formats.format import Format
from triadbot.game.formats.policies import AT_WILL, WHOLE_CHANNEL, Ranking
from triadbot.game.formats.state import ScoredRules, State
from triadbot.game.grid import Grid


@dataclass(frozen=True, kw_only=True)
class SuddenRules(ScoredRules):
    lasts: int = MINUTE


@dataclass(frozen=True, kw_only=True)
class Sudden(State):
    rules: SuddenRules
    grid: Grid
    since: int
    scores: tuple[int, ...] = ()

    @property
    def deck(self):
        return self.grid.deck

    @property
    def grids_in_play(self):
        return () if self.ending else (self.grid,)

    @property
    def wait(self):
        return None if self.ending else Wait(self.rules.lasts, self.since)

    def due(self, at, rng):
        return Action(Kind.CLOSE, at)

    def apply(self, action):
        if self.ending:
            raise RefusedError(Refusal.OVER)
        if action.kind in (Kind.CLOSE, Kind.ABANDON):
            return Step(replace(self, ending=Ending.IDLE))
        if action.kind is not Kind.HAP:
            raise RefusedError(Refusal.NOT_IN_THIS_FORMAT)
        verdict = judge_hap(self.grid, (), action.trios[0])
        scores = add_points(self.scores, action.seat, self.rules.points(action.kind, verdict))
        return Step(
            replace(self, scores=scores, ending=Ending.PLAYED_OUT if verdict is Verdict.RIGHT else None), verdict
        )

    def results(self):
        return tuple(Result(Outcome.FINISHED if self.ending else Outcome.PLAYING, score) for score in self.scores)


def begin(rules, start):
    return Sudden(rules=rules, grid=start.grids[0], since=start.at)


SUDDEN = Format(
    "sudden", SuddenRules(hap=5), begin, audience=WHOLE_CHANNEL, pace=AT_WILL, ranking=Ranking.POINTS, grids=1
)
