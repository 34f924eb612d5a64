"""Puts cards, their features and comparisons of three cards into words, in the current language.

The names in a host's deck come as the host wrote them, so escape these texts before putting them in a message.
"""

from __future__ import annotations

from triadbot.game.cards import Card, Deck
from triadbot.game.coach import HapKind
from triadbot.game.designs import Design
from triadbot.game.grid import Comparison, Grid, Trio
from triadbot.language import tr, tr_as, tr_later

# This maps every value of a feature to the word for several such cards.
_PLURALS = {
    tr_later("circle"): tr_later("circles"),
    tr_later("square"): tr_later("squares"),
    tr_later("triangle"): tr_later("triangles"),
    tr_later("moon"): tr_later("moons"),
    tr_later("robot"): tr_later("robots"),
    tr_later("UFO"): tr_later("UFOs"),
    tr_later("squiggle"): tr_later("squiggles"),
    tr_later("diamond"): tr_later("diamonds"),
    tr_later("oval"): tr_later("ovals"),
    tr_later("sun"): tr_later("suns"),
    tr_later("star"): tr_later("stars"),
    tr_later("heart"): tr_later("hearts"),
    tr_later("cloud"): tr_later("clouds"),
    tr_later("lightning bolt"): tr_later("lightning bolts"),
    tr_later("orange"): "orange",
    tr_later("purple"): "purple",
    tr_later("red"): "red",
    tr_later("yellow"): "yellow",
    tr_later("blue"): "blue",
    tr_later("green"): "green",
    tr_later("grey"): "grey",
    tr_later("black"): "black",
    tr_later("white"): "white",
    tr_later("one"): "one",
    tr_later("two"): "two",
    tr_later("three"): "three",
    tr_later("clear"): "clear",
    tr_later("lined"): "lined",
    tr_later("solid"): "solid",
}


def deck_name(deck: Deck) -> str:
    return {
        Deck.CLASSIC: tr_as("deck", "Classic"),
        Deck.FINALE: tr_as("deck", "Finale"),
        Deck.DEATHMATCH: tr_as("deck", "Death Match"),
    }[deck]


def feature_name(feature: str) -> str:
    return {
        "shape": tr_as("feature", "shape"),
        "object": tr_as("feature", "object"),
        "colour": tr_as("feature", "colour"),
        "background": tr_as("feature", "background"),
        "quantity": tr_as("feature", "quantity"),
        "shading": tr_as("feature", "shading"),
    }[feature]


def describe_card(card: Card, design: Design | None = None) -> str:
    if card.deck is not Deck.DEATHMATCH:
        figure, colour, background = map(_value, card.words_in(design))
        return tr("{colour} {figure} on {background}", colour=colour, figure=figure, background=background)
    quantity, colour, shading = map(_value, card.words[:3])
    shape = _value(card.words[3], several=card.words[0] != "one")
    return tr("{quantity} {colour} {shading} {shape}", quantity=quantity, colour=colour, shading=shading, shape=shape)


def card_lines(grid: Grid, design: Design | None = None) -> list[str]:
    return [f"{number}: {describe_card(card, design)}" for number, card in enumerate(grid.cards, 1)]


def describe_comparison(comparison: Comparison, design: Design | None = None) -> str:
    feature, values = feature_name(comparison.feature), comparison.words_in(design)
    odd, *_, common = sorted(values, key=values.count)
    if odd == common:
        return tr("{feature}: all {value}", feature=feature, value=_value(common, several=True))
    if not comparison.spoils:
        return tr("{feature}: all different", feature=feature)
    if comparison.feature == "quantity" or common not in _PLURALS:
        # "Two one, one three" cannot be read, and the plural of a host's own word is not known.
        return f"{feature}: {', '.join(map(_value, values))}"
    return tr(
        "{feature}: two {common}, one {odd}", feature=feature, common=_value(common, several=True), odd=_value(odd)
    )


def describe_kind(kind: HapKind) -> str:
    *others, last = map(feature_name, kind.differing)
    if len(kind.differing) == len(kind.deck.features):
        return tr("every feature differs")
    if others:
        return tr("{features} and {last} differ", features=", ".join(others), last=last)
    return tr("only {feature} differs", feature=last)


def why_not(grid: Grid, trio: Trio, design: Design | None = None) -> str:
    """Returns a text that names the features which keep three cards from being a Hap, or "" if they are a Hap."""
    return "; ".join(describe_comparison(each, design) for each in grid.spoilers(trio))


def design_words(design: Design) -> list[list[str]]:
    """Returns the names of a design's shapes, of its colours and of its backgrounds."""
    return [[_value(name) for name in names] for names in design.words]


def _value(word: str, *, several: bool = False) -> str:
    if word not in _PLURALS:
        return word
    return tr(_PLURALS[word]) if several else tr(word)
