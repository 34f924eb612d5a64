"""A finished game as one player lived it, and what the coach makes of it: a tip for each grid, and form by kind."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from statistics import median

from triadbot.game.actions import SECOND, Entry, Find, Kind, Verdict, missed_haps
from triadbot.game.cards import Deck, differing_features
from triadbot.game.grid import Grid, Trio

_FEWEST_TO_JUDGE = 2
# In choosing a weak kind, always missing it weighs as much as a minute's search.
_MISS_COSTS = 60 * SECOND


@dataclass(frozen=True, slots=True)
class Story:
    """What happened on one grid. `found` is everyone's, and the rest is the player's own."""

    grid: Grid
    since: int | None
    """When the grid was shown, if the time since then says anything."""
    found: tuple[Find, ...]
    overlooked: tuple[Trio, ...]
    """Haps that the player had the chance to find, and nobody did."""
    wrong: tuple[Trio, ...]
    repeated: tuple[Trio, ...] = ()
    early_gyuls: int = 0
    time_outs: int = 0
    hints: int = 0
    listed: bool = False
    """Whether Haps were given as a whole list, and not one by one as they were seen."""
    is_round: bool = False
    hap_keeps_turn: bool = False

    def searches(self, seat: int) -> Iterator[tuple[Trio, int | None]]:
        """Each Hap that the player found, and how long after the one before it."""
        last = self.since
        for find in self.found:
            if find.seat == seat:
                yield find.hap, None if self.listed or last is None else max(0, find.at - last)
            last = None if self.since is None else find.at


def deals(log: Sequence[Entry]) -> list[list[Entry]]:
    """A match's log, cut at each deal. Rounds that a referee took back are there too."""
    cut: list[list[Entry]] = [[]]
    for entry in log:
        if entry.action.kind is Kind.DEAL:
            cut.append([])
        cut[-1].append(entry)
    return cut[1:]


def story_of_calls(
    grid: Grid, since: int | None, found: tuple[Find, ...], own: Sequence[Entry], *, over: bool
) -> Story:
    """From a player's own entries on a grid. It is `over` unless it was left with no end."""

    def called(verdict: Verdict) -> tuple[Trio, ...]:
        return tuple(trio for entry in own if entry.verdict is verdict for trio in entry.action.trios)

    return Story(
        grid,
        since,
        found,
        overlooked=missed_haps(grid, found) if over else (),
        wrong=called(Verdict.WRONG),
        repeated=called(Verdict.REPEATED),
        early_gyuls=sum(entry.action.kind is Kind.GYUL and entry.verdict is Verdict.WRONG for entry in own),
        time_outs=sum(entry.action.kind is Kind.TIMEOUT for entry in own),
        hints=sum(entry.action.kind is Kind.HINT for entry in own),
    )


@dataclass(frozen=True, slots=True)
class HapKind:
    deck: Deck
    differing: tuple[str, ...]

    @classmethod
    def of(cls, grid: Grid, hap: Trio) -> HapKind:
        return cls(grid.deck, differing_features(grid.card(hap[0]), grid.card(hap[1])))


@dataclass(slots=True)
class Form:
    found: int = 0
    missed: int = 0
    searches: list[int] = field(default_factory=list)

    @property
    def seen(self) -> int:
        return self.found + self.missed

    @property
    def usual(self) -> float | None:
        return median(self.searches) if self.searches else None

    @property
    def weakness(self) -> float:
        return (self.usual or 0) + _MISS_COSTS * self.missed / self.seen


def form_by_kind(played: Iterable[tuple[Story, int]]) -> dict[HapKind, Form]:
    """From stories and the player's seat in each. The weakest kind comes first."""
    forms: defaultdict[HapKind, Form] = defaultdict(Form)
    for story, seat in played:
        for hap, millis in story.searches(seat):
            form = forms[HapKind.of(story.grid, hap)]
            form.found += 1
            form.searches += [] if millis is None else [millis]
        for hap in story.overlooked:
            forms[HapKind.of(story.grid, hap)].missed += 1
    return dict(sorted(forms.items(), key=lambda item: -item[1].weakness))


def weak_kind(forms: dict[HapKind, Form], deck: Deck) -> HapKind | None:
    return next((kind for kind, form in forms.items() if kind.deck is deck and form.seen >= _FEWEST_TO_JUDGE), None)


class Advice(Enum):
    EARLY_GYUL = auto()
    SPLIT = auto()
    REPEAT = auto()
    OVERLOOKED = auto()
    TIME_OUTS = auto()
    LONG_SEARCH = auto()
    METHOD = auto()


@dataclass(frozen=True, slots=True)
class Tip:
    advice: Advice
    times: int = 0
    """How often it went wrong."""
    feature: str = ""
    """The one that split."""
    hap: Trio | None = None
    """One of the kind that was overlooked, or the one that took longest."""
    millis: int = 0


def tip(story: Story, seat: int) -> Tip:
    """Advice on whatever went wrong most often on one grid. A tie goes to the costlier fault."""
    splits = Counter(each.feature for trio in story.wrong for each in story.grid.spoilers(trio))
    feature, split = next(iter(splits.most_common()), ("", 0))
    kinds = [HapKind.of(story.grid, hap) for hap in story.overlooked]
    missed, hap = max(zip(map(kinds.count, kinds), story.overlooked, strict=True), default=(0, None))
    faults = [
        # An early Gyul is what leaves a solo run's Haps overlooked, so it outweighs them.
        (3 * story.early_gyuls, Tip(Advice.EARLY_GYUL, story.early_gyuls)),
        (split, Tip(Advice.SPLIT, split, feature)),
        (len(story.repeated), Tip(Advice.REPEAT, len(story.repeated))),
        (missed, Tip(Advice.OVERLOOKED, missed, hap=hap)),
        (story.time_outs // 2, Tip(Advice.TIME_OUTS, story.time_outs)),
    ]
    weight, worst = max(faults, key=lambda fault: fault[0])
    if weight:
        return worst
    if searches := [(millis, hap) for hap, millis in story.searches(seat) if millis]:
        millis, hap = max(searches)
        return Tip(Advice.LONG_SEARCH, hap=hap, millis=millis)
    return Tip(Advice.METHOD)
