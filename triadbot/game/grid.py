"""A grid is a set of different cards from one deck, numbered from 1. This deals grids and finds their Haps."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import combinations
from random import Random

from triadbot.game.cards import Card, Deck, completing_card
from triadbot.game.designs import Design

Trio = tuple[int, int, int]
"""Three card numbers in rising order. A trio may or may not be a Hap."""

SOLO_HAPS = range(2, 7)
ANY_HAPS = range(1000)
SOME_HAPS = range(1, 1000)


def trio_of(numbers: Iterable[int]) -> Trio:
    low, middle, high = sorted(numbers)
    return low, middle, high


def write_trio(trio: Trio) -> str:
    return "-".join(map(str, trio))


@dataclass(frozen=True, slots=True)
class Comparison:
    """What three cards show for one feature, such as red, red and blue for colour."""

    feature: str
    values: tuple[str, ...]
    indexes: tuple[int, ...] = field(default=(), compare=False)
    """Each of `values` as an index, 0 to 2, into the feature's possible values."""

    def words_in(self, design: Design | None) -> tuple[str, ...]:
        """Returns `values` as a host's design names them, or unchanged if `design` is None."""
        if not design:
            return self.values
        names = design.words[{"colour": 1, "background": 2}.get(self.feature, 0)]
        return tuple(names[index] for index in self.indexes)

    @property
    def spoils(self) -> bool:
        """Whether two values match and the third differs, which keeps the cards from being a Hap."""
        return len(set(self.values)) == 2


@dataclass(frozen=True, slots=True)
class Grid:
    cards: tuple[Card, ...]
    haps: tuple[Trio, ...] = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        numbers = {card: number for number, card in enumerate(self.cards, 1)}
        if len(numbers) < len(self.cards) or len({card.deck for card in self.cards}) != 1:
            raise ValueError("A grid is made of different cards of one deck.")
        pairs = combinations(numbers.items(), 2)
        trios = ((low, middle, numbers.get(completing_card(a, b), 0)) for (a, low), (b, middle) in pairs)
        object.__setattr__(self, "haps", tuple(trio for trio in trios if trio[2] > trio[1]))

    @classmethod
    def from_indexes(cls, deck: Deck, indexes: Iterable[int]) -> Grid:
        return cls(tuple(deck.cards[index] for index in indexes))

    @property
    def deck(self) -> Deck:
        return self.cards[0].deck

    def card(self, number: int) -> Card:
        return self.cards[number - 1]

    def compare(self, trio: Trio) -> tuple[Comparison, ...]:
        """Returns the three cards' values for each feature, such as their three colours."""
        by_feature = zip(*(self.card(number).features for number in trio), strict=True)
        return tuple(
            Comparison(feature.name, tuple(feature.values[index] for index in indexes), indexes)
            for feature, indexes in zip(self.deck.features, by_feature, strict=True)
        )

    def spoilers(self, trio: Trio) -> tuple[Comparison, ...]:
        """Returns the features that keep a trio from being a Hap, because two cards match and the third differs."""
        return tuple(each for each in self.compare(trio) if each.spoils)

    def lines(self, design: Design | None = None) -> list[str]:
        """Returns a numbered line in English for each card, as in alt text and in the output of `triadbot deal`."""
        return [f"{number}: {card.described(design)}" for number, card in enumerate(self.cards, 1)]


def deal(deck: Deck, haps: range, rng: Random) -> Grid:
    """Deals a random grid whose number of Haps is in the range `haps`.

    It deals again and again until a grid fits, so all such grids are equally likely.
    """
    while True:
        grid = Grid(tuple(rng.sample(deck.cards, deck.grid_size)))
        if len(grid.haps) in haps:
            return grid
