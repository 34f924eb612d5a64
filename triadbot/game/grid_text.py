"""Reading a grid from its cards in words, as alt text and `triadbot deal` write them and as people retype them.

A card's number is its place in the list, so a line that may be a card is never skipped: it is read or refused.
"""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass
from difflib import get_close_matches

from triadbot.game.cards import Card, Deck
from triadbot.game.grid import Grid

_VALUES = {deck: {value.lower() for feature in deck.features for value in feature.values} for deck in Deck}
_VOCABULARY = sorted({value for values in _VALUES.values() for value in values})
_QUANTITIES = {"1": "one", "2": "two", "3": "three"}
_FIGURES = {
    value.lower(): deck
    for deck in Deck
    for feature in deck.features
    for value in feature.values
    if feature.name in ("shape", "object")
}
_SPELLINGS = {"gray": "grey"} | {f"{figure}s": figure for figure in _FIGURES}
_FILLERS = ("a", "an", "background")

# Soft hyphens, zero-width marks and a terminal's colour codes.
_INVISIBLE = re.compile(r"[\u00ad\u200b-\u200f\u2060\ufeff]|\x1b\[[\d;]*m")
# A picture's alt text may have a caption before its first card: "Answers: 1: red circle on black; 2: …".
_ITEM_BREAK = re.compile(r";|: (?=1: )")
_NUMBERING = re.compile(r"\W*(?:card )?(?P<number>\d{1,3})(?!\d)(?P<mark> ?[:.)])?")


class GridTextError(ValueError):
    """Its message is one sentence that names the line at fault."""


@dataclass(frozen=True, slots=True)
class _Line:
    place: str
    """Where to look for it: "line 3", or "line 1, item 3" in a pasted alt text."""
    number: int | None
    words: tuple[str, ...]

    def error(self, problem: str) -> GridTextError:
        return GridTextError(f"{self.place.capitalize()}: {problem}.")


def read_grid(text: str) -> Grid:
    """Three or more different cards of one deck, one a line or parted by semicolons, under an optional title."""
    cards: dict[Card, _Line] = {}
    for number, line in enumerate(_without_title(_lines(text)), 1):
        card = _read_card(line)
        first = next(iter(cards), card)
        if card.deck is not first.deck:
            raise line.error(f"{card} is a {card.deck} card, but {cards[first].place} is from the {first.deck} deck")
        if card in cards:
            raise line.error(f"{card} is already on {cards[card].place}, and a grid's cards are all different")
        if line.number not in (None, number):
            raise line.error(f"this is card {number} of the list, but it is numbered {line.number}")
        cards[card] = line
    if not cards:
        raise GridTextError("There are no cards: list three or more, one a line, like 'red circle on black'.")
    if len(cards) < 3:
        raise list(cards.values())[-1].error(f"the list ends at card {len(cards)}, and a grid needs at least 3")
    return Grid(tuple(cards))


def _lines(text: str) -> list[_Line]:
    plain = _INVISIBLE.sub("", unicodedata.normalize("NFKC", text)).lower()
    lines = []
    # Not `splitlines`, which also counts breaks that an editor does not.
    for row, content in enumerate(re.split(r"\r\n|\r|\n", plain), 1):
        items = [item for item in _ITEM_BREAK.split(content) if re.search(r"[^\W_]", item)]
        for column, item in enumerate(items, 1):
            lines.append(_read_line(item, f"line {row}, item {column}" if len(items) > 1 else f"line {row}"))
    return lines


def _read_line(text: str, place: str) -> _Line:
    numbering = _NUMBERING.match(text)
    typed = re.findall(r"[^\W_]+", text[numbering.end() :] if numbering else text)
    words = tuple(_SPELLINGS.get(word, _QUANTITIES.get(word, word)) for word in typed if word not in _FILLERS)
    if not numbering:
        return _Line(place, None, words)
    # The 2 of "2 red lined ovals" is a quantity; that of "2 red circle on black" or "2 one red lined oval" is not.
    lacks_quantity = _deck_of(words) is Deck.DEATHMATCH and set(words).isdisjoint(_QUANTITIES.values())
    if lacks_quantity and not numbering["mark"]:
        return _Line(place, None, (_QUANTITIES.get(numbering["number"], numbering["number"]), *words))
    return _Line(place, int(numbering["number"]), words)


def _without_title(lines: list[_Line]) -> list[_Line]:
    for start, line in enumerate(lines):
        # Where a line would just fill the grid, one sign is enough to doubt that it is a title.
        fills_grid = any(len(lines) - start == deck.grid_size for deck in Deck)
        if _signs_of_a_card(line) >= (1 if fills_grid else 2):
            return lines[start:]
    return []


def _signs_of_a_card(line: _Line) -> int:
    """How much of a line is a card's, spelling mistakes included. Titles have numbers too, so those count once."""
    words = [word for word in line.words[:8] if word not in _QUANTITIES.values()]
    has_number = line.number == 1 or (bool(line.words) and line.words[0] in _QUANTITIES.values())
    return has_number + sum(word == "on" or _nearest(word) is not None for word in words)


def _nearest(word: str) -> str | None:
    return next(iter(get_close_matches(word, _VOCABULARY, n=1, cutoff=0.8)), None)


def _deck_of(words: tuple[str, ...]) -> Deck | None:
    return next((_FIGURES[word] for word in words if word in _FIGURES), None)


def _read_card(line: _Line) -> Card:
    for word in line.words:
        if word != "on" and word not in _VOCABULARY:
            nearest = _nearest(word)
            hint = f" (the nearest is {nearest!r})" if nearest else ""
            raise line.error(f"{word[:30]!r} is not a word on any card{hint}")
    deck = _deck_of(line.words)
    if deck is None:
        raise line.error("the shape is missing; write a card like 'red circle on black' or 'two red lined ovals'")
    choices = {feature.name: [value.lower() for value in feature.values] for feature in deck.features}
    found: dict[str, int] = {}
    for before, word in zip(("", *line.words), line.words, strict=False):
        if word == "on":
            continue
        # Grey is both a colour and a background in the finale deck.
        names = ["background"] if before == "on" else list(choices)
        name = next((name for name in names if name not in found and word in choices.get(name, ())), None)
        if name is None:
            raise line.error(f"{word!r} does not fit there on a {deck} card, which reads like '{deck.cards[-2]}'")
        found[name] = choices[name].index(word)
    for feature in deck.features:
        if feature.name not in found:
            raise line.error(f"the {feature.name} is missing ({', '.join(feature.values)})")
    return Card(deck, tuple(found[name] for name in choices))
