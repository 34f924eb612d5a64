"""Reading one card from its words, in any order. A word with a label, as in "colour: grey", must fit that label."""

from __future__ import annotations

import re
from dataclasses import dataclass
from difflib import get_close_matches
from functools import lru_cache

from triadbot.game.cards import Card, Deck
from triadbot.game.causes import Cause, Flaw, UnreadableError

_CHOICES = {
    deck: {
        # The Finale's "object" is the other decks' "shape".
        feature.name.replace("object", "shape"): [value.lower() for value in feature.values]
        for feature in deck.features
    }
    for deck in Deck
}
_SHAPES = {shape: deck for deck in Deck for shape in _CHOICES[deck]["shape"]}
_VALUES = sorted({value for choices in _CHOICES.values() for values in choices.values() for value in values})
_QUANTITIES = {"1": "one", "2": "two", "3": "three"}


def _meanings(**words: str) -> dict[str, str]:
    return {word: meaning for meaning, others in words.items() for word in (meaning, *others.split())}


LABELS = _meanings(
    shape="shapes object figure symbol",
    colour="color colours colors coloured colored foreground fg",
    background="backgrounds bg bkg back backdrop",
    shading="shade fill filling pattern",
    quantity="count amount qty number",
)
# Most of these are the words of the card game Set, whose deck is the Death Match's.
_SPELLINGS = _meanings(
    grey="gray",
    lined="striped stripes stripe stripy stripey lines hatched hashed crosshatched barred hatching",
    clear="open empty hollow outline outlined unfilled unshaded",
    solid="filled full",
    squiggle="squiggly wave waves",
    diamond="rhombus",
    oval="ellipse ellipses pill pills",
    one="1 1x x1 single",
    two="2 2x x2",
    three="3 3x x3",
) | {f"{shape}s": shape for shape in _SHAPES}
_PHRASES = {
    re.compile(r"\b(?:half|semi|part(?:ly|ial|ially)?)[- –]?(?:fill(?:ed)?|full|shaded|solid)\b"): "lined",
    re.compile(r"\bcross[- ]hatched\b"): "lined",
    re.compile(r"\bnot[- ](?:filled|shaded)\b"): "clear",
    re.compile(r"\bfully[- ](?:filled|shaded)\b"): "solid",
}
# These mean a Death Match card's value only where the rest of the grid agrees, which `grid_text.py` checks.
_DOUBTFUL = {"purple": "blue", "shaded": "lined"}
_FILLERS = frozenset(("a", "an", "the", "with", "w", "and", "in", "of", "is", "x"))
_ON = ("on", "over", "against")
_NUMBERING = re.compile(r"\W*(?:card\W*)?(?P<number>\d{1,3})(?!\d|x\b)(?P<mark> ?[:.)])?")


@dataclass(frozen=True, slots=True)
class CardText:
    """A piece of text that may describe a card, or may be only a title or a remark."""

    line: int
    item: int | None
    number: int | None
    words: tuple[str, ...]
    labels: tuple[tuple[int, str], ...]
    """For each word that the text labels with a feature, the word's index in `words` and that feature."""

    @property
    def deck(self) -> Deck | None:
        return next((_SHAPES[word] for word in self.words if word in _SHAPES), None)

    @property
    def is_whole(self) -> bool:
        return self.deck is not None and len(self.words) >= len(self.deck.features)

    @property
    def signs(self) -> int:
        """Counts the signs that this is a card: a number, any labels, and each word of a card, even if misspelt."""
        # Titles have numbers too, so numbers count only once.
        words = [word for word in self.words[:12] if word not in _QUANTITIES.values()]
        has_number = self.number is not None or (bool(self.words) and self.words[0] in _QUANTITIES.values())
        return has_number + bool(self.labels) + sum(_nearest(word) is not None for word in words)

    @property
    def is_surely_card(self) -> bool:
        known = sum(word in _VALUES or word in _DOUBTFUL for word in self.words)
        if self.deck:
            return known >= 3 or (known == 2 and self.signs >= 3)
        return known >= 2 and any(_nearest(word) in _SHAPES for word in self.words[:12])

    def error(self, flaw: Flaw, **facts: int | str) -> UnreadableError:
        return UnreadableError(Cause(flaw, facts, self.line, self.item))


def card_text(text: str, line: int, item: int | None = None) -> CardText:
    """Splits lower-case text into a card's number, its words and their labels, without checking them."""
    numbering = _NUMBERING.match(text)
    words, labels = _labelled_words(text[numbering.end() :] if numbering else text)
    found = CardText(line, item, int(numbering["number"]) if numbering else None, words, labels)
    # The 2 of "2 red lined ovals" is a quantity; that of "2 red circle on black" or "2 one red lined oval" is not.
    lacks_quantity = found.deck is Deck.DEATHMATCH and set(words).isdisjoint(_QUANTITIES.values())
    if numbering and lacks_quantity and not numbering["mark"]:
        return CardText(line, item, None, *_labelled_words(text))
    return found


def _labelled_words(text: str) -> tuple[tuple[str, ...], tuple[tuple[int, str], ...]]:
    words: list[str] = []
    labels: dict[int, str] = {}
    for pattern, word in _PHRASES.items():
        text = pattern.sub(word, text)
    for phrase in re.split(r"[,;|\t()]", text):
        typed = [each for each in re.findall(r"([^\W_]+)[ *_]*([:=]?)", phrase) if each[0] not in _FILLERS]
        start = len(words)
        for place, (word, colon) in enumerate(typed):
            if word in _ON:
                labels[len(words)] = "background"
            elif word in LABELS:
                before = words[-1] if len(words) > start else None
                is_taken = labels.get(len(words) - 1, LABELS[word]) != LABELS[word]
                after = [_SPELLINGS.get(each, each) for each, _ in typed[place + 1 : place + 3]]
                looks_back = not colon and not is_taken and _labels_the_word_before(LABELS[word], before, after)
                labels[len(words) - looks_back] = LABELS[word]
            else:
                words.append(_SPELLINGS.get(word, word))
    return tuple(words), tuple(labels.items())


def _labels_the_word_before(feature: str, before: str | None, after: list[str]) -> bool:
    """Whether a label follows its value, as in "grey background red moon" but not "moon background grey"."""
    if before is None or (before in _SHAPES) != (feature == "shape"):
        return False
    return not (len(after) == 1 and any(after[0] in choices.get(feature, ()) for choices in _CHOICES.values()))


@lru_cache(maxsize=1024)
def _nearest(word: str) -> str | None:
    if word in _DOUBTFUL:
        return word
    return next(iter(get_close_matches(word[:30], _VALUES, n=1, cutoff=0.8)), None)


def read_card(text: CardText) -> Card:
    for word in text.words:
        if word not in _VALUES and word not in _DOUBTFUL:
            if nearest := _nearest(word):
                raise text.error(Flaw.MISSPELT_WORD, word=word[:30], nearest=nearest)
            raise text.error(Flaw.UNKNOWN_WORD, word=word[:30])
    deck = text.deck
    if deck is None:
        raise text.error(Flaw.NO_SHAPE)
    choices, labels = _CHOICES[deck], dict(text.labels)
    found: dict[str, int] = {}
    # Grey is both a colour and a background in the Finale's deck, so it takes whichever the other words leave.
    places = sorted(range(len(text.words)), key=lambda place: text.words[place] == "grey" and place not in labels)
    for place in places:
        word = text.words[place]
        value = _DOUBTFUL.get(word, word) if deck is Deck.DEATHMATCH else word
        features = [labels[place]] if place in labels else list(choices)
        feature = next((each for each in features if each not in found and value in choices.get(each, ())), None)
        if feature is None:
            raise text.error(Flaw.MISPLACED_WORD, word=word, example=str(deck.cards[-2]))
        found[feature] = choices[feature].index(value)
    for feature, values in choices.items():
        if feature not in found:
            raise text.error(Flaw.NO_FEATURE, values=", ".join(values))
    return Card(deck, tuple(found[feature] for feature in choices))
