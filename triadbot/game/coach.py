"""What a player's games say about them: one tip for a game, and their form by kind of Hap."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from statistics import median

from triadbot.game.actions import SECOND
from triadbot.game.cards import Deck, differing_features
from triadbot.game.grid import Grid, Trio, write_trio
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

    def __str__(self) -> str:
        *others, last = self.differing
        if len(self.differing) == len(self.deck.features):
            return "every feature differs"
        return f"{', '.join(others)} and {last} differ" if others else f"only {last} differs"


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


def tip(stories: Sequence[Story], seat: int, *, hap_keeps_turn: bool = False) -> str:
    """Advice on whatever went wrong most often. A tie goes to the costlier fault."""
    splits = Counter(each.feature for story in stories for trio in story.wrong for each in story.grid.spoilers(trio))
    feature, split = next(iter(splits.most_common()), ("", 0))
    kinds = Counter(HapKind.of(story.grid, hap) for story in stories for hap in story.overlooked)
    kind, overlooked = next(iter(kinds.most_common()), (None, 0))
    early = sum(story.early_gyuls for story in stories)
    repeated = sum(len(story.repeated) for story in stories)
    time_outs = sum(story.time_outs for story in stories)
    surest = " Call your surest Hap first: it keeps the turn." if hap_keeps_turn else ""
    faults = [
        # An early Gyul is what leaves a solo run's Haps overlooked, so it outweighs them.
        (3 * early, f"You called Gyul too soon {_times(early)}. A last sweep of the pairs costs only seconds."),
        (split, f"A split in {feature} caught you {_times(split)}. Check {feature} before every call.{surest}"),
        (repeated, f"You repeated a Hap {_times(repeated)}. Glance at the Haps found before you call."),
        (overlooked, f"You missed a Hap where {kind} {_times(overlooked)}. Work out a pair's third card, then look."),
        (time_outs // 2, f"Your time ran out {_times(time_outs)}. Keep searching on the other player's time."),
    ]
    weight, advice = max(faults, key=lambda fault: fault[0])
    return advice if weight else _tip_on_speed(stories, seat)


def _tip_on_speed(stories: Sequence[Story], seat: int) -> str:
    searches = [(millis, hap, story.grid) for story in stories for hap, millis in story.searches(seat) if millis]
    if not searches:
        return "Fix one card, pair it with each of the rest, and move on, so that no pair is skipped."
    millis, hap, grid = max(searches, key=lambda search: search[0])
    return (
        f"No mistakes. Your longest search was {round(millis / SECOND)} s for {write_trio(hap)}, where "
        f"{HapKind.of(grid, hap)}. Sort by one feature, and only the others need checking."
    )


def _times(number: int) -> str:
    return {1: "once", 2: "twice"}.get(number, f"{number} times")
