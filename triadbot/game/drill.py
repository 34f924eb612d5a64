"""Makes the questions of a drill. Each shows two cards, and the player picks the card that completes their Hap.

The same random seed always gives the same questions.
"""

from __future__ import annotations

from dataclasses import dataclass
from itertools import product
from random import Random

from triadbot.game.cards import Card, Deck, completing_card
from triadbot.game.coach import HapKind

QUESTIONS = 10
_SHARE_OF_THE_WEAK_KIND = 0.5


@dataclass(frozen=True, slots=True)
class Question:
    pair: tuple[Card, Card]
    choices: tuple[Card, ...]

    @property
    def answer(self) -> Card:
        return completing_card(*self.pair)


@dataclass(frozen=True, slots=True)
class Miss:
    """A wrong answer in a drill: the two cards shown, and the card that the player picked."""

    pair: tuple[Card, Card]
    picked: Card

    @property
    def answer(self) -> Card:
        return completing_card(*self.pair)


def question(deck: Deck, weak: HapKind | None, seed: int, number: int) -> Question:
    """Returns question `number` of the drill that has this seed.

    If a `weak` kind of Hap is given, about half of the drill's questions are of that kind.
    """
    rng = Random(f"{seed} {number}")
    first, second = rng.sample(deck.cards, 2)
    if weak and rng.random() < _SHARE_OF_THE_WEAK_KIND:
        steps = [rng.choice((1, 2)) * (feature.name in weak.differing) for feature in deck.features]
        second = Card(deck, tuple((value + step) % 3 for value, step in zip(first.features, steps, strict=True)))
    while True:
        choices = _choices(completing_card(first, second), rng)
        if not {first, second} & set(choices):
            return Question((first, second), choices)


def _choices(answer: Card, rng: Random) -> tuple[Card, ...]:
    """Returns six shuffled cards to choose from, including the answer.

    They combine all three values of one feature with two values of another. Each value appears equally often, so a
    player can't guess the answer by picking the commonest values.
    """
    values = [[value] for value in answer.features]
    wide, narrow = rng.sample(range(len(values)), 2)
    values[wide] = [0, 1, 2]
    values[narrow].append((answer.features[narrow] + rng.choice((1, 2))) % 3)
    cards = [Card(answer.deck, features) for features in product(*values)]
    return tuple(rng.sample(cards, len(cards)))
