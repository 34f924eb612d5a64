"""Turns a card's description, such as "red circle on black", into a Card. The words may be in any order.

A label is the name of a feature, like "colour" in "colour: grey". A word with a label must be a value of that feature.
"""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import lru_cache

from triadbot.game.cards import Card, Deck
from triadbot.game.causes import Cause, Flaw, UnreadableError
from triadbot.game.designs import Design

_CHOICES = {
    deck: {
        # The Finale's "object" is the other decks' "shape".
        feature.name.replace("object", "shape"): [value.lower() for value in feature.values]
        for feature in deck.features
    }
    for deck in Deck
}
_QUANTITIES = {"1": "one", "2": "two", "3": "three"}


def _meanings(**words: str) -> dict[str, str]:
    """Builds a table of synonyms: `grey="gray"` gives `{"grey": "grey", "gray": "grey"}`."""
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
)
_PHRASES = {
    re.compile(r"\b(?:half|semi|part(?:ly|ial|ially)?)[- –]?(?:fill(?:ed)?|full|shaded|solid)\b"): "lined",
    re.compile(r"\bcross[- ]hatched\b"): "lined",
    re.compile(r"\bnot[- ](?:filled|shaded)\b"): "clear",
    re.compile(r"\bfully[- ](?:filled|shaded)\b"): "solid",
}
# These words stand for a Death Match value only if no other card contradicts that, which `grid_text.py` checks.
_DOUBTFUL = {"purple": "blue", "shaded": "lined"}
_FILLERS = frozenset(("a", "an", "the", "with", "w", "and", "in", "of", "is", "x"))
_ON = ("on", "over", "against")
_NUMBERING = re.compile(r"\W*(?:card\W*)?(?P<number>\d{1,3})(?!\d|x\b)(?P<mark> ?[:.)])?")


class Vocabulary:
    """The words for shapes, colours and other values that are accepted when a card is read from text.

    It holds either the words of the built-in decks, or those of one host's design.
    """

    def __init__(
        self,
        choices: dict[Deck, dict[str, list[str]]],
        spellings: dict[str, str],
        phrases: dict[re.Pattern[str], str],
        doubtful: dict[str, str],
    ) -> None:
        self.choices = choices
        """For each deck and each of its features, the word for each value."""
        self.shapes = {shape: deck for deck in choices for shape in choices[deck]["shape"]}
        self.values = sorted({value for deck in choices.values() for values in deck.values() for value in values})
        other_spellings = spellings | {f"{shape}s": shape for shape in self.shapes}
        self.spellings = {word: meaning for word, meaning in other_spellings.items() if word not in self.values}
        self.fillers = _FILLERS.difference(self.values)
        self.phrases, self.doubtful = phrases, doubtful

    @classmethod
    def of(cls, design: Design, deck: Deck = Deck.CLASSIC) -> Vocabulary:
        """Returns the vocabulary of a host's design.

        Its words are read as cards of `deck`, which must have 27 cards.
        """
        words = [[one_word(name) for name in names] for names in design.words]
        longest_first = sorted((name for names in design.words for name in names), key=len, reverse=True)
        phrases = {
            re.compile(r"\b" + r"[^\w,;|\t]{0,3}".join(parts)): one_word(name)
            for name in longest_first
            if len(parts := _parts(name)) > 1
        }
        spellings = {"gray": "grey", "grey": "gray"}
        known = {word: meaning for word, meaning in spellings.items() if any(meaning in each for each in words)}
        return cls({deck: dict(zip(_CHOICES[deck], words, strict=True))}, known, phrases, {})

    def knows(self, word: str) -> bool:
        return word in self.values or word in self.doubtful

    def describe(self, card: Card) -> str:
        """Returns a card in words. A host's names keep only their letters and digits, so the text is safe to post."""
        if self is BUILT_IN_WORDS:
            return str(card)
        features = self.choices[card.deck].values()
        shape, colour, background = (words[value] for words, value in zip(features, card.features, strict=True))
        return f"{colour} {shape} on {background}"


BUILT_IN_WORDS = Vocabulary(_CHOICES, _SPELLINGS, _PHRASES, _DOUBTFUL)


def one_word(name: str) -> str:
    """Returns a name as a single lower-case word of letters and digits, which is how a Vocabulary stores names."""
    return "".join(_parts(name))


def _parts(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", name).lower())


@dataclass(frozen=True, slots=True)
class CardText:
    """A piece of text that may describe a card, or may be only a title or a remark."""

    line: int
    item: int | None
    """The text's position on its line, counted from 1, or None if the line holds only this text."""
    number: int | None
    words: tuple[str, ...]
    labels: tuple[tuple[int, str], ...]
    """Which words the text ties to a feature, as pairs of an index into `words` and the feature's name.

    For example, "colour: grey" ties "grey" to "colour".
    """
    vocabulary: Vocabulary = field(repr=False)

    @property
    def deck(self) -> Deck | None:
        shapes = self.vocabulary.shapes
        return next((shapes[word] for word in self.words if word in shapes), None)

    @property
    def is_whole(self) -> bool:
        """Whether the text has enough words to be a whole card: one for each feature, including a shape."""
        return self.deck is not None and len(self.words) >= len(self.deck.features)

    @property
    def signs(self) -> int:
        """How many clues suggest that this text is a card, and not a title or a remark.

        A card's number is one clue, having labels is one, and so is each word such as "red", even if it is misspelt.
        """
        # Titles have numbers too, so numbers count only once.
        words = [word for word in self.words[:12] if word not in _QUANTITIES.values()]
        has_number = self.number is not None or (bool(self.words) and self.words[0] in _QUANTITIES.values())
        return has_number + bool(self.labels) + sum(_nearest(word, self.vocabulary) is not None for word in words)

    @property
    def is_surely_card(self) -> bool:
        known = sum(map(self.vocabulary.knows, self.words))
        if self.deck:
            return known >= 3 or (known == 2 and self.signs >= 3)
        return known >= 2 and any(_nearest(word, self.vocabulary) in self.vocabulary.shapes for word in self.words[:12])

    def error(self, flaw: Flaw, **facts: int | str) -> UnreadableError:
        return UnreadableError(Cause(flaw, facts, self.line, self.item))


def card_text(text: str, vocabulary: Vocabulary, line: int = 0, item: int | None = None) -> CardText:
    """Splits lower-case text such as "3: red circle on black" into a CardText. It need not be a valid card."""
    numbering = _NUMBERING.match(text)
    words, labels = _labelled_words(text[numbering.end() :] if numbering else text, vocabulary)
    found = CardText(line, item, int(numbering["number"]) if numbering else None, words, labels, vocabulary)
    # In "2 red lined ovals" the 2 is a quantity. In "2 red circle on black" or "2 one red oval" it numbers the card.
    lacks_quantity = found.deck is Deck.DEATHMATCH and set(words).isdisjoint(_QUANTITIES.values())
    if numbering and lacks_quantity and not numbering["mark"]:
        return CardText(line, item, None, *_labelled_words(text, vocabulary), vocabulary)
    return found


def _labelled_words(text: str, vocabulary: Vocabulary) -> tuple[tuple[str, ...], tuple[tuple[int, str], ...]]:
    words: list[str] = []
    labels: dict[int, str] = {}
    for pattern, word in vocabulary.phrases.items():
        text = pattern.sub(word, text)
    for phrase in re.split(r"[,;|\t()]", text):
        typed = [each for each in re.findall(r"([^\W_]+)[ *_]*([:=]?)", phrase) if each[0] not in vocabulary.fillers]
        start = len(words)
        for place, (word, colon) in enumerate(typed):
            if word in _ON:
                labels[len(words)] = "background"
            elif word in LABELS:
                before = words[-1] if len(words) > start else None
                is_taken = labels.get(len(words) - 1, LABELS[word]) != LABELS[word]
                after = [vocabulary.spellings.get(each, each) for each, _ in typed[place + 1 : place + 3]]
                may_look_back = not colon and not is_taken
                looks_back = may_look_back and _labels_the_word_before(LABELS[word], before, after, vocabulary)
                labels[len(words) - looks_back] = LABELS[word]
            else:
                words.append(vocabulary.spellings.get(word, word))
    return tuple(words), tuple(labels.items())


def _labels_the_word_before(feature: str, before: str | None, after: list[str], vocabulary: Vocabulary) -> bool:
    """Whether the label for `feature` belongs to the word before it, and not to the word after it.

    It does in "grey background red moon", but not in "moon background grey".
    """
    if before is None or (before in vocabulary.shapes) != (feature == "shape"):
        return False
    return not (
        len(after) == 1 and any(after[0] in choices.get(feature, ()) for choices in vocabulary.choices.values())
    )


@lru_cache(maxsize=1024)
def _nearest(word: str, vocabulary: Vocabulary) -> str | None:
    """Returns the vocabulary's word that is spelt most like `word`, or None if no word is close."""
    if word in vocabulary.doubtful:
        return word
    return next(iter(get_close_matches(word[:30], vocabulary.values, n=1, cutoff=0.8)), None)


def read_card(text: CardText) -> Card:
    vocabulary = text.vocabulary
    for word in text.words:
        if not vocabulary.knows(word):
            if nearest := _nearest(word, vocabulary):
                raise text.error(Flaw.MISSPELT_WORD, word=word[:30], nearest=nearest)
            raise text.error(Flaw.UNKNOWN_WORD, word=word[:30])
    deck = text.deck
    if deck is None:
        raise text.error(Flaw.NO_SHAPE)
    choices, labels = vocabulary.choices[deck], dict(text.labels)
    found: dict[str, int] = {}
    # A word that two features share, such as the Finale's grey, is read last and gets the feature that is left.
    shared = {word for word in text.words if sum(word in values for values in choices.values()) > 1}
    places = sorted(range(len(text.words)), key=lambda place: text.words[place] in shared and place not in labels)
    for place in places:
        word = text.words[place]
        value = vocabulary.doubtful.get(word, word) if deck is Deck.DEATHMATCH else word
        features = [labels[place]] if place in labels else list(choices)
        feature = next((each for each in features if each not in found and value in choices.get(each, ())), None)
        if feature is None:
            raise text.error(Flaw.MISPLACED_WORD, word=word, example=vocabulary.describe(deck.cards[-2]))
        found[feature] = choices[feature].index(value)
    for feature, values in choices.items():
        if feature not in found:
            raise text.error(Flaw.NO_FEATURE, values=", ".join(values))
    return Card(deck, tuple(found[feature] for feature in choices))
