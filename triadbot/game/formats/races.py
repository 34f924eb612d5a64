"""The rules of races and the rush. Both use `Series`: one person's private run over several grids, with one time limit.

The clock of a series runs only while a grid is shown. A whole race is stored as a game with no players, which holds the
grids and the rules. Each racer's run is a separate game.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Self, TypeVar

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
    is_lone_gyul,
    judge_gyul,
    judge_hap,
    missed_haps,
)
from triadbot.game.calls import Call
from triadbot.game.cards import Deck
from triadbot.game.coach import Story, story_of_calls
from triadbot.game.formats.format import Format
from triadbot.game.formats.policies import AT_WILL, ONE_PLAYER_ON_OWN_GRIDS, WHOLE_CHANNEL, Ranking
from triadbot.game.formats.state import Rules, State
from triadbot.game.grid import SOLO_HAPS, Grid, deal

K = TypeVar("K")

MOST_GRIDS = 10
TIME_FOR_A_GRID = 5 * MINUTE


@dataclass(frozen=True, kw_only=True)
class SeriesRules(Rules):
    limit: int
    """The time limit for the whole run, in milliseconds."""
    wrong: int = 10 * SECOND
    """The milliseconds that a wrong or repeated Hap costs."""
    early: int
    """The milliseconds that a Gyul costs if a Hap is still left."""
    idle: int = 10 * MINUTE
    """After this long without a call, the player counts as having walked away, whether or not the clock is running."""

    def penalty(self, kind: Kind) -> int:
        return self.early if kind is Kind.GYUL else self.wrong


@dataclass(frozen=True, slots=True)
class Leg:
    """One grid of a rush or of a racer's run, with the player's calls, mistakes and time on it."""

    grid: Grid
    since: int
    """When the grid was last shown. While it is waiting to be shown, this is when that wait began."""
    shown: bool = False
    found: tuple[Find, ...] = ()
    calls: tuple[Entry, ...] = ()
    mistakes: int = 0
    penalties: int = 0
    taken: int = 0
    """The milliseconds spent on this grid, without penalties. Until it is cleared, only time before `since` counts."""

    @property
    def millis(self) -> int:
        return self.taken + self.penalties


@dataclass(frozen=True, slots=True, kw_only=True)
class Series(State):
    rules: SeriesRules
    leg: Leg
    """The grid in play. Once a race's last grid is cleared, this remains that last grid."""
    coming: tuple[Grid, ...]
    cleared: tuple[Leg, ...] = ()
    last_at: int
    stopped: bool = False
    """Whether an outage has stopped the clock, and the player has not seen the board since."""
    interrupted: bool = False
    """Whether an outage has stopped the clock at any time during the run."""

    @classmethod
    def begin(cls, rules: SeriesRules, start: Action) -> Self:
        return cls(rules=rules, leg=Leg(start.grids[0], start.at), coming=start.grids[1:], last_at=start.at)

    @property
    @abstractmethod
    def used(self) -> int:
        """The milliseconds of the time limit that are used up, not counting the time since this grid was last shown."""

    @property
    @abstractmethod
    def needs_a_grid(self) -> bool:
        """Whether a grid must be dealt before anything else happens."""

    @abstractmethod
    def _new_grid(self, rng: Random) -> Grid: ...

    @abstractmethod
    def _dealt(self, grid: Grid) -> Self: ...

    @abstractmethod
    def _after_outage(self) -> Self: ...

    @property
    def deck(self) -> Deck:
        return self.leg.grid.deck

    @property
    def grids_in_play(self) -> tuple[Grid, ...]:
        return (self.leg.grid,) if self.leg.shown and not self.ending else ()

    @property
    def is_timed(self) -> bool:
        return self.leg.shown and not self.ending

    @property
    def is_complete(self) -> bool:
        """Whether every grid has been cleared."""
        return self.leg in self.cleared[-1:]

    @property
    def legs(self) -> tuple[Leg, ...]:
        """The grids that the player has cleared, followed by the one in play."""
        return self.cleared if self.is_complete else (*self.cleared, self.leg)

    @property
    def haps(self) -> int:
        return sum(len(leg.found) for leg in self.legs)

    @property
    def mistakes(self) -> int:
        return sum(leg.mistakes for leg in self.legs)

    @property
    def penalties(self) -> int:
        return sum(leg.penalties for leg in self.legs)

    @property
    def left(self) -> int:
        """The milliseconds from when this grid was last shown until time is up. In a rush, each penalty shortens it."""
        return self.rules.limit - self.used

    @property
    def wait(self) -> Wait | None:
        if self.ending:
            return None
        if self.needs_a_grid:
            return Wait(0, self.last_at)
        if not self.leg.shown:
            return Wait(self.rules.idle, self.leg.since, on_a_person=True)
        # The extra second lets in a call that was made in time and is still on its way.
        return Wait(self.left + SECOND, self.leg.since)

    def due(self, at: int, rng: Random) -> Action:
        return Action(Kind.DEAL, at, grids=(self._new_grid(rng),)) if self.needs_a_grid else Action(Kind.TIMEOUT, at)

    def actions_for(self, calls: Sequence[Call], seat: int | None, at: int) -> list[Action]:
        # After an outage, the first call was meant for the old board. It is not judged, and only shows the new board.
        return [Action(Kind.PRESS, at)] if calls and self.stopped else State.actions_for(self, calls, seat, at)

    def actions_for_showing(self, at: int) -> list[Action]:
        return [] if self.leg.shown or self.ending else [Action(Kind.SHOWN, at)]

    def may_have_overtaken(self, actions: Sequence[Action], seat: int | None) -> bool:
        return is_lone_gyul(actions) and bool(missed_haps(self.leg.grid, self.leg.found))

    def apply(self, action: Action) -> Step[Self]:
        if action.kind is Kind.VOID and self.ending is not Ending.VOID:
            return Step(replace(self, ending=Ending.VOID), quiet=not self.is_timed)
        if self.ending:
            raise RefusedError(Refusal.OVER)
        match action.kind:
            case Kind.SHOWN if not self.leg.shown:
                leg = replace(self.leg, since=action.at, shown=True)
                return Step(replace(self, leg=leg, stopped=False, last_at=action.at), quiet=True)
            case Kind.HAP | Kind.GYUL:
                return self._call(action)
            case Kind.DEAL:
                return Step(self._dealt(action.grids[0]), quiet=True)
            case Kind.AFRESH if self.leg.shown:
                series = self._after_outage()
                leg = replace(series.leg, since=action.at, shown=False)
                return Step(replace(series, leg=leg, stopped=True, interrupted=True, deals=self.deals + 1), quiet=True)
            case Kind.PRESS:
                return Step(self)
            case Kind.RESIGN:
                return Step(replace(self, ending=Ending.RESIGNED))
            case Kind.TIMEOUT | Kind.CLOSE:
                is_there = self.leg.shown and action.at - self.last_at < self.rules.idle
                return Step(replace(self, ending=Ending.PLAYED_OUT if is_there else Ending.IDLE))
            case Kind.ABANDON:
                return Step(replace(self, ending=Ending.ABANDONED), quiet=True)
        raise RefusedError(Refusal.NOT_IN_THIS_FORMAT)

    def _call(self, call: Action) -> Step[Self]:
        leg = self.leg
        if call.at - leg.since > self.left:
            raise RefusedError(Refusal.LATE)
        is_gyul = call.kind is Kind.GYUL
        verdict = judge_gyul(leg.grid, leg.found) if is_gyul else judge_hap(leg.grid, leg.found, call.trios[0])
        # A call proves that the grid was shown, even if a crash kept the SHOWN action out of the log.
        leg = replace(leg, shown=True, calls=(*leg.calls, Entry(call, verdict)))
        if verdict is not Verdict.RIGHT:
            leg = replace(leg, mistakes=leg.mistakes + 1, penalties=leg.penalties + self.rules.penalty(call.kind))
        elif not is_gyul:
            leg = replace(leg, found=(*leg.found, Find(call.trios[0], 0, call.at)))
        series = replace(self, leg=leg, last_at=max(self.last_at, call.at))
        if verdict is Verdict.RIGHT and is_gyul:
            return Step(series._cleared(), verdict)
        is_time_up = call.at - leg.since > series.left
        return Step(replace(series, ending=Ending.PLAYED_OUT if is_time_up else None), verdict)

    def _counted_up(self) -> Leg:
        """Returns the grid in play, with the time up to the player's last call added to `taken`."""
        return replace(self.leg, taken=self.leg.taken + max(0, self.last_at - self.leg.since))

    def _cleared(self) -> Self:
        done = self._counted_up()
        series = replace(self, leg=done, cleared=(*self.cleared, done))
        if not self.coming:
            return replace(series, ending=Ending.PLAYED_OUT)
        leg = Leg(self.coming[0], self.last_at)
        return replace(series, leg=leg, coming=self.coming[1:], deals=self.deals + 1, floor=self.floor + 1)

    def _unfinished(self) -> Outcome:
        outcomes = {None: Outcome.PLAYING, Ending.VOID: Outcome.VOID, Ending.ABANDONED: Outcome.ABANDONED}
        return outcomes.get(self.ending, Outcome.FINISHED)

    def stories(self, log: Sequence[Entry], seat: int) -> list[Story]:
        # A voided race gives no Hap away, so that its host can use the grids again.
        seen = [leg for leg in self.legs if (leg.shown or leg.calls) and self.ending is not Ending.VOID]
        return [
            story_of_calls(leg.grid, None if self.interrupted else leg.since, leg.found, leg.calls, over=False)
            for leg in seen
        ]


@dataclass(frozen=True, kw_only=True)
class RushRules(SeriesRules):
    limit: int = 3 * MINUTE
    early: int = 10 * SECOND
    hap: int = 1
    gyul: int = 3
    best: tuple[tuple[int, int], ...] | None = None
    """The player's best earlier rush, as pairs of milliseconds used and score so far. It is None if there was none."""

    def best_after(self, millis: int) -> int:
        """Returns the score that the player had `millis` milliseconds into their best rush, counting penalties."""
        return max((score for used, score in self.best or () if used <= millis), default=0)


@dataclass(frozen=True, slots=True, kw_only=True)
class Rush(Series):
    rules: RushRules

    @property
    def used(self) -> int:
        return sum(leg.millis for leg in self.legs)

    @property
    def needs_a_grid(self) -> bool:
        # One grid is always dealt ahead, so that its picture can be drawn before it is needed.
        return not self.coming

    def _new_grid(self, rng: Random) -> Grid:
        return deal(self.deck, SOLO_HAPS, rng)

    def _dealt(self, grid: Grid) -> Self:
        return replace(self, coming=(*self.coming, grid))

    def _after_outage(self) -> Self:
        return replace(self, leg=self._counted_up())

    @property
    def score(self) -> int:
        return self.rules.hap * self.haps + self.rules.gyul * len(self.cleared)

    @property
    def used_by_last_call(self) -> int:
        return self.used + (max(0, self.last_at - self.leg.since) if self.leg.shown else 0)

    def scoring(self) -> tuple[tuple[int, int], ...]:
        """Returns a pair for each right call: the milliseconds used by then, with penalties, and the score so far.

        The times are right only for a rush that no outage interrupted.
        """
        points, used, score = [], 0, 0
        for leg in self.legs:
            for call in leg.calls:
                if call.verdict is Verdict.RIGHT:
                    score += self.rules.gyul if call.action.kind is Kind.GYUL else self.rules.hap
                    points.append((used + call.action.at - leg.since, score))
                else:
                    used += self.rules.penalty(call.action.kind)
            used += leg.taken
        return tuple(points)

    def results(self) -> tuple[Result, ...]:
        outcome = self._unfinished()
        ranked = outcome is Outcome.FINISHED and self.score > 0 and self.rules.rated and not self.interrupted
        return (Result(outcome, self.score, ranked=ranked),)


@dataclass(frozen=True, kw_only=True)
class RaceRunRules(SeriesRules):
    limit: int = 3 * TIME_FOR_A_GRID
    early: int = 30 * SECOND
    race_id: int = 0
    """The number of the race that this run belongs to."""


@dataclass(frozen=True, slots=True)
class Progress:
    """One racer's results so far, by which the race ranks them: grids cleared, Haps, mistakes and time."""

    splits: tuple[int, ...] = ()
    """The time for each grid that they cleared, with its penalties."""
    haps: int = 0
    mistakes: int = 0
    millis: int | None = None
    """The run's time, if they cleared every grid."""

    @property
    def merit(self) -> tuple[int, ...]:
        """A sort key that puts better runs first."""
        return (1, -len(self.splits), -self.haps, self.mistakes) if self.millis is None else (0, self.millis)


def ranks(runs: Mapping[K, Progress]) -> dict[K, int]:
    """Ranks a race's runs, best first. Equal runs share a rank."""
    first_with: dict[tuple[int, ...], int] = {}
    in_order = sorted(runs, key=lambda key: runs[key].merit)
    return {key: first_with.setdefault(runs[key].merit, place) for place, key in enumerate(in_order, 1)}


@dataclass(frozen=True, slots=True, kw_only=True)
class RaceRun(Series):
    rules: RaceRunRules
    needs_new_places: bool = False
    """Whether the grid's cards must be shuffled before it is shown again after an outage."""

    @property
    def used(self) -> int:
        return sum(leg.taken for leg in self.legs)

    @property
    def needs_a_grid(self) -> bool:
        return self.needs_new_places

    def _new_grid(self, rng: Random) -> Grid:
        return shuffled(self.leg.grid, rng)

    def _dealt(self, grid: Grid) -> Self:
        return replace(self, leg=replace(self.leg, grid=grid), needs_new_places=False)

    def _after_outage(self) -> Self:
        # The grid starts again, but its penalties stay.
        return replace(self, leg=replace(self.leg, found=(), calls=()), needs_new_places=True)

    @property
    def progress(self) -> Progress:
        splits = tuple(leg.millis for leg in self.cleared)
        return Progress(splits, self.haps, self.mistakes, sum(splits) if self.is_complete else None)

    def results(self) -> tuple[Result, ...]:
        # A run is not ranked by itself. Its race ranks it at the close, so no time can show in a ranking before then.
        if self.is_complete and self.ending is Ending.PLAYED_OUT:
            return (Result(Outcome.SOLVED, millis=self.progress.millis),)
        return (Result(self._unfinished()),)


def shuffled(grid: Grid, rng: Random) -> Grid:
    return Grid(tuple(rng.sample(grid.cards, len(grid.cards))))


@dataclass(frozen=True, kw_only=True)
class RaceRules(Rules):
    open_for: int = 15 * MINUTE
    opens_at: int | None = None
    """The time from which racers may start their runs, or None if they may start as soon as the race is posted."""
    wrong: int = RaceRunRules.wrong
    early: int = RaceRunRules.early
    title: str = ""
    named: bool = False
    """Whether only invited people may race: the players whom the host named, and anyone with the role `role_id`."""
    role_id: int | None = None
    sealed: bool = False
    """Whether nobody sees another racer's time before the close."""
    ai_splits: tuple[int, ...] = ()
    """The AI's time for each grid. Racers are compared with it when no other racer's time may be shown."""
    fewest_for_a_win: int = 2
    appeal: int = DAY
    """How long after the close a referee may still void the race."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Race(State):
    """The state of a whole race: its grids, and whether it has opened or closed. It opens itself at `opens`.

    Other code must close it, since the time to close depends on the racers' runs, which are separate games.
    """

    rules: RaceRules
    grids: tuple[Grid, ...]
    posted_at: int
    has_opened: bool
    ended_at: int | None = None

    @classmethod
    def begin(cls, rules: RaceRules, start: Action) -> Self:
        return cls(rules=rules, grids=start.grids, posted_at=start.at, has_opened=not rules.opens_at)

    @property
    def deck(self) -> Deck:
        return self.grids[0].deck

    @property
    def grids_in_play(self) -> tuple[Grid, ...]:
        return ()

    @property
    def takes_calls(self) -> bool:
        return False

    @property
    def wait(self) -> Wait | None:
        return None if self.has_opened or self.ending else Wait(self.opens - self.posted_at, self.posted_at)

    @property
    def opens(self) -> int:
        return self.rules.opens_at or self.posted_at

    @property
    def closes(self) -> int:
        """The last moment at which a run may begin."""
        return self.opens + self.rules.open_for

    @property
    def has_results(self) -> bool:
        return self.ending is Ending.PLAYED_OUT

    def due(self, at: int, rng: Random) -> Action:
        return Action(Kind.DEAL, at)

    def apply(self, action: Action) -> Step[Self]:
        if action.kind is Kind.VOID and self.has_results:
            if action.at - (self.ended_at or 0) > self.rules.appeal:
                raise RefusedError(Refusal.TOO_OLD)
        elif self.ending:
            raise RefusedError(Refusal.OVER)
        match action.kind:
            case Kind.DEAL if not self.has_opened:
                return Step(replace(self, has_opened=True))
            case Kind.CLOSE:
                return Step(replace(self, ending=Ending.PLAYED_OUT, ended_at=action.at))
            case Kind.VOID:
                return Step(replace(self, ending=Ending.VOID))
            case Kind.ABANDON:
                return Step(replace(self, ending=Ending.ABANDONED), quiet=True)
        raise RefusedError(Refusal.NOT_IN_THIS_FORMAT)

    def results(self) -> tuple[Result, ...]:
        return ()

    def rules_of_a_run(self, race_id: int) -> RaceRunRules:
        limit = TIME_FOR_A_GRID * len(self.grids)
        return RaceRunRules(limit=limit, wrong=self.rules.wrong, early=self.rules.early, race_id=race_id)


RUSH = Format(
    "rush", RushRules(), Rush.begin, audience=ONE_PLAYER_ON_OWN_GRIDS, pace=AT_WILL, ranking=Ranking.BEST_SCORE, grids=2
)
RACE_RUN = Format(
    "race", RaceRunRules(), RaceRun.begin, audience=ONE_PLAYER_ON_OWN_GRIDS, pace=AT_WILL, ranking=Ranking.WINS, grids=3
)
"""The format of one racer's run. Its key is "race", since that is what a player's statistics call it."""
RACE = Format(
    "whole race", RaceRules(), Race.begin, audience=WHOLE_CHANNEL, pace=AT_WILL, ranking=Ranking.WINS, grids=3
)
