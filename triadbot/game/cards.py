"""Cards, and the Classic, Finale and Death Match decks.

A feature, such as colour, has three values. A deck has one card for each combination of its features' values.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cache
from itertools import product

from triadbot.game.designs import Design, OwnDeck


@dataclass(frozen=True, slots=True)
class Feature:
    name: str
    values: tuple[str, str, str]


class Deck(StrEnum):
    CLASSIC = "classic"
    FINALE = "finale"
    DEATHMATCH = "deathmatch"

    @property
    def features(self) -> tuple[Feature, ...]:
        return _FEATURES[self]

    @property
    def cards(self) -> tuple[Card, ...]:
        """Every card of the deck, in the order of `Card.index`."""
        return _cards(self)

    @property
    def columns(self) -> int:
        return 4 if self is Deck.DEATHMATCH else 3

    @property
    def grid_size(self) -> int:
        return 3 * self.columns


# Stored grids and grid codes name cards by index, so the order of features and values must never change.
_FEATURES = {
    Deck.CLASSIC: (
        Feature("shape", ("circle", "square", "triangle")),
        Feature("colour", ("red", "yellow", "blue")),
        Feature("background", ("black", "white", "grey")),
    ),
    Deck.FINALE: (
        Feature("object", ("moon", "robot", "UFO")),
        Feature("colour", ("red", "green", "grey")),
        Feature("background", ("black", "grey", "white")),
    ),
    Deck.DEATHMATCH: (
        Feature("quantity", ("one", "two", "three")),
        Feature("colour", ("blue", "green", "red")),
        Feature("shading", ("clear", "lined", "solid")),
        Feature("shape", ("squiggle", "diamond", "oval")),
    ),
}


@dataclass(frozen=True, slots=True)
class Card:
    deck: Deck
    features: tuple[int, ...]

    @property
    def index(self) -> int:
        """The card's position in its deck, counted from 0."""
        index = 0
        for value in self.features:
            index = 3 * index + value
        return index

    @property
    def words(self) -> tuple[str, ...]:
        """The word for each of the card's features, such as `("circle", "red", "black")`."""
        return tuple(feature.values[value] for feature, value in zip(self.deck.features, self.features, strict=True))

    def words_in(self, design: Design | None) -> tuple[str, ...]:
        """Returns the card's `words` as a host's design names them, or the usual words if `design` is None."""
        if not design:
            return self.words
        return tuple(names[value] for names, value in zip(design.words, self.features, strict=True))

    def __str__(self) -> str:
        return self.described()

    def described(self, design: Design | None = None) -> str:
        """Returns the card in English, such as "red circle on black". The alt text of a grid in play uses this."""
        if self.deck is Deck.DEATHMATCH:
            return " ".join(self.words) + ("" if self.words[0] == "one" else "s")
        figure, colour, background = self.words_in(design)
        return f"{colour} {figure} on {background}"


@cache
def _cards(deck: Deck) -> tuple[Card, ...]:
    return tuple(Card(deck, values) for values in product(range(3), repeat=len(deck.features)))


@cache
def completing_card(first: Card, second: Card) -> Card:
    """Returns the one card that makes a Hap with these two."""
    # Three values are all the same or all different exactly when they sum to 0 modulo 3.
    return Card(first.deck, tuple(-(a + b) % 3 for a, b in zip(first.features, second.features, strict=True)))


def differing_features(first: Card, second: Card) -> tuple[str, ...]:
    """Returns the names of the features on which two cards differ. The third card of their Hap differs on them too."""
    pairs = zip(first.deck.features, first.features, second.features, strict=True)
    return tuple(feature.name for feature, a, b in pairs if a != b)


@dataclass(frozen=True, slots=True)
class DeckChoice:
    """The value of a command's `deck` option: one of the three decks, and optionally a design to draw it in."""

    deck: Deck = Deck.CLASSIC
    own: OwnDeck | None = None

    def __str__(self) -> str:
        """Returns the choice as a single word, for use in a button's id."""
        return f"{self.deck}+{self.own.id}" if self.own else self.deck.value

    def instead_of(self, usual: Deck) -> DeckChoice:
        """Returns this choice with its deck changed to `usual`, the format's own deck, if the choice is a design.

        The game then keeps that deck's grid codes and rankings. A choice with no design is returned unchanged, and so
        is any choice if `usual` is the Death Match deck, which has no designs.
        """
        return replace(self, deck=usual) if self.own and usual is not Deck.DEATHMATCH else self


USUAL_CARDS = DeckChoice()


@dataclass(frozen=True, slots=True)
class Look:
    """The settings for drawing cards: colour-blind marks, and a host's design. They never change a grid's Haps."""

    marks: bool = False
    """Whether each colour has a letter and each background a pattern, for colour-blind players."""
    design: Design | None = None
    """A host's design to draw in place of the Classic or Finale artwork. Death Match cards have no designs."""

    def __post_init__(self) -> None:
        if self.design and self.design.needs_marks:
            object.__setattr__(self, "marks", True)


PLAIN = Look()
MARKED = Look(marks=True)
