"""Reads grids from text that describes each card, such as "1: red circle on black".

The text may be alt text, the output of `triadbot deal`, a host's message or a spreadsheet.

A card's number is its position in the list, so skipping a mistyped card would renumber the rest. A line that may be a
card but can't be read is therefore an error. `read_grid` and `read_grids` raise UnreadableError, which names the line.
"""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field

from triadbot.game.card_text import BUILT_IN_WORDS, CardText, Vocabulary, read_card
from triadbot.game.cards import Card
from triadbot.game.causes import Cause, Flaw, UnreadableError
from triadbot.game.grid import Grid
from triadbot.game.grid_lines import card_texts


@dataclass(slots=True)
class _Listing:
    """The text of one grid's cards, with the titles and remarks that come before and after them."""

    before: list[CardText] = field(default_factory=list)
    cards: list[CardText] = field(default_factory=list)
    after: list[CardText] = field(default_factory=list)

    @property
    def missing(self) -> int:
        """How many more cards would fill the grid."""
        deck = self.cards[0].deck or read_card(self.cards[0]).deck
        return deck.grid_size - len(self.cards)


def read_grid(text: str, vocabulary: Vocabulary = BUILT_IN_WORDS) -> Grid:
    """Reads one grid of three or more different cards of one deck. It may have fewer cards than a usual grid."""
    first, *others = _listings(text, vocabulary)
    if others and first.missing:
        raise _not_a_card(first.after[0])
    grid = _read(first)
    if others:
        raise others[0].cards[0].error(Flaw.SECOND_GRID)
    if len(grid.cards) < 3:
        raise first.cards[-1].error(Flaw.FEW_CARDS, last=len(grid.cards))
    return grid


def read_grids(text: str, vocabulary: Vocabulary = BUILT_IN_WORDS) -> list[Grid]:
    """Reads grids that are separated by blank lines or headings. Each must have all of its 9 or 12 cards."""
    grids = []
    for listing in _listings(text, vocabulary):
        size = len(listing.cards) + listing.missing
        if listing.missing < 0:
            raise listing.cards[-1].error(Flaw.NOT_FULL, last=len(listing.cards), size=size)
        grids.append(_read(listing))
        if listing.missing:
            raise listing.cards[-1].error(Flaw.NOT_FULL, last=len(listing.cards), size=size)
    return grids


def _listings(text: str, vocabulary: Vocabulary) -> list[_Listing]:
    listings = [_Listing()]
    # For each blank line in the current listing, this holds the number of cards that came before the line.
    gaps: list[int] = []
    for each in card_texts(text, vocabulary):
        listing = listings[-1]
        if each is None:
            gaps.append(len(listing.cards))
        elif not each.is_surely_card and each.item is None:
            (listing.after if listing.cards else listing.before).append(each)
        elif listing.cards and (listing.after or (not listing.missing and _starts_anew(each, listing, gaps))):
            listings.append(_Listing(listing.after, [each]))
            gaps = []
        else:
            listing.cards.append(each)
    if not listings[0].cards:
        doubtful = next((each for each in listings[0].before if each.signs >= 2), None)
        raise _not_a_card(doubtful) if doubtful else UnreadableError(Cause(Flaw.NO_CARDS))
    return listings


def _starts_anew(card: CardText, full: _Listing, gaps: list[int]) -> bool:
    """Whether a card that follows a full grid is the first card of a new grid, and not one card too many."""
    if card.number is not None:
        return card.number == 1
    return gaps[-1:] == [len(full.cards)]


def _not_a_card(text: CardText) -> UnreadableError:
    """Returns the error that explains why this text can't be read as a card."""
    try:
        read_card(text)
    except UnreadableError as error:
        return error
    return text.error(Flaw.NO_SHAPE)


def _read(listing: _Listing) -> Grid:
    if listing.missing:
        _check_nothing_is_skipped(listing)
    # "Shaded" can mean lined or solid. It is read as lined only if the grid also says "solid" and never "lined".
    words = {word: text for text in reversed(listing.cards) for word in text.words}
    vocabulary = listing.cards[0].vocabulary
    if "shaded" in vocabulary.doubtful and "shaded" in words and ("lined" in words or "solid" not in words):
        raise words["shaded"].error(Flaw.UNKNOWN_WORD, word="shaded")
    cards: dict[Card, CardText] = {}
    for place, text in enumerate(listing.cards, 1):
        card = read_card(text)
        first = next(iter(cards), card)
        if card.deck is not first.deck:
            raise text.error(Flaw.OTHER_DECK, card=str(card), first=str(first), line=cards[first].line)
        so_far = {word for each in (*cards.values(), text) for word in each.words}
        if "purple" in vocabulary.doubtful and {"purple", "blue"} <= so_far:
            raise text.error(Flaw.PURPLE_AND_BLUE)
        if card in cards:
            raise text.error(Flaw.REPEATED_CARD, card=vocabulary.describe(card), line=cards[card].line)
        if text.number not in (None, place):
            raise text.error(Flaw.MISNUMBERED, place=place, number=text.number or 0)
        cards[card] = text
    return Grid(tuple(cards))


def _check_nothing_is_skipped(listing: _Listing) -> None:
    """Raises UnreadableError if a grid may be short of cards because one was mistyped or left out of its row."""
    first, last = listing.cards[0], listing.cards[-1]
    for text in (*listing.before, *listing.after):
        # If exactly one card is missing, a single clue is enough to take a line for that card.
        is_next = text.line == last.line + 1 and text.number == len(listing.cards) + 1
        if is_next or text.signs >= (1 if listing.missing == 1 else 2):
            raise _not_a_card(text)
    rows = Counter(text.line for text in listing.cards)
    [(longest, width)] = rows.most_common(1)
    short = next((line for line in rows if rows[line] < width), None)
    if short and first.number is None:
        raise UnreadableError(Cause(Flaw.SHORT_ROW, {"line": longest}, short))
