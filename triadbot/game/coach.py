"""What a player's games say about them: one tip for a grid, and their form by kind of Hap."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from statistics import median

from triadbot.game.actions import SECOND
from triadbot.game.cards import Deck, differing_features
from triadbot.game.grid import Grid, Trio
from triadbot.game.review import Story

_FEWEST_TO_JUDGE = 2
# In choosing a weak kind, always missing it weighs as much as a minute's search.
_MISS_COSTS = 60 * SECOND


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
