"""Sums up what a player did in a finished game, to give a tip for each grid and find their weakest kinds of Hap."""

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
# A kind of Hap that a player always misses counts as being as weak as a kind that takes them a minute to find.
_MISS_COSTS = 60 * SECOND


@dataclass(frozen=True, slots=True)
class Story:
    """What one player found, missed and got wrong on one grid. `found` also holds the Haps that others found."""

    grid: Grid
    since: int | None
    """When the grid was shown. It is None if finds can't be timed, as in a puzzle or after an outage."""
    found: tuple[Find, ...]
    overlooked: tuple[Trio, ...]
    """The Haps that the player missed: those that nobody called, or those left out of the player's own list."""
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
        """Yields each Hap that the player found, with the milliseconds that finding it took, or None if unknown.

        The time is counted from the last Hap that anyone found, or else from when the grid was shown.
        """
        last = self.since
        for find in self.found:
            if find.seat == seat:
                yield find.hap, None if self.listed or last is None else max(0, find.at - last)
            last = None if self.since is None else find.at


def deals(log: Sequence[Entry]) -> list[list[Entry]]:
    """Splits a match's log into the lines of each round, including rounds that a referee had replayed."""
    cut: list[list[Entry]] = [[]]
    for entry in log:
        if entry.action.kind is Kind.DEAL:
            cut.append([])
        cut[-1].append(entry)
    return cut[1:]


def story_of_calls(
    grid: Grid, since: int | None, found: tuple[Find, ...], own: Sequence[Entry], *, over: bool
) -> Story:
    """Builds a player's Story for one grid, from `own`, their lines of the log, and `found`, everyone's Haps.

    `since` is when the grid was shown. Haps that nobody found count as overlooked only if the grid was played to its
    end, which `over` says.
    """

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
    """A category of Haps: all those of one deck whose cards differ on the same features, such as colour only."""

    deck: Deck
    differing: tuple[str, ...]

    @classmethod
    def of(cls, grid: Grid, hap: Trio) -> HapKind:
        return cls(grid.deck, differing_features(grid.card(hap[0]), grid.card(hap[1])))


@dataclass(slots=True)
class Form:
    """How well a player does at one kind of Hap: how many they found and missed, and how long each search took."""

    found: int = 0
    missed: int = 0
    searches: list[int] = field(default_factory=list)

    @property
    def seen(self) -> int:
        return self.found + self.missed

    @property
    def usual(self) -> float | None:
        """The median time taken to find this kind of Hap, or None if no search was timed."""
        return median(self.searches) if self.searches else None

    @property
    def weakness(self) -> float:
        return (self.usual or 0) + _MISS_COSTS * self.missed / self.seen


def form_by_kind(played: Iterable[tuple[Story, int]]) -> dict[HapKind, Form]:
    """Returns how well a player does at each kind of Hap, weakest kind first.

    `played` holds a Story for each grid, with the player's seat in that game.
    """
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
    """Returns the player's weakest kind of Hap on this deck, or None if they have met too few Haps to tell."""
    return next((kind for kind, form in forms.items() if kind.deck is deck and form.seen >= _FEWEST_TO_JUDGE), None)


class Advice(Enum):
    EARLY_GYUL = auto()
    SPLIT = auto()
    """The player called trios in which two cards match on a feature and the third differs."""
    REPEAT = auto()
    OVERLOOKED = auto()
    TIME_OUTS = auto()
    LONG_SEARCH = auto()
    METHOD = auto()
    """The player has no mistake to mention and no timed find, so the tip is a general one on how to search."""


@dataclass(frozen=True, slots=True)
class Tip:
    advice: Advice
    times: int = 0
    """How often the player made this mistake."""
    feature: str = ""
    """The feature on which the player's wrong Haps most often failed."""
    hap: Trio | None = None
    """The Hap that the tip shows: one of the kind that the player missed most, or their slowest find."""
    millis: int = 0


def tip(story: Story, seat: int) -> Tip:
    """Returns a tip on the player's commonest mistake on one grid, or else on their slowest find.

    An early Gyul counts as three mistakes and two time-outs count as one. A tie goes to the costlier mistake.
    """
    splits = Counter(each.feature for trio in story.wrong for each in story.grid.spoilers(trio))
    feature, split = next(iter(splits.most_common()), ("", 0))
    kinds = [HapKind.of(story.grid, hap) for hap in story.overlooked]
    missed, hap = max(zip(map(kinds.count, kinds), story.overlooked, strict=True), default=(0, None))
    faults = [
        # In a solo run, an early Gyul is the cause of the overlooked Haps, so it counts for more than they do.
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
