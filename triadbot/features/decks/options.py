"""Reads the options of `/deck save` into a design, and refuses any that would be unclear or unfair."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from coloraide import Color

from triadbot.art import fairness
from triadbot.art.fairness import Clash, Likeness
from triadbot.art.figures import FIGURES
from triadbot.chat.words import lines, plain
from triadbot.errors import PlayerError
from triadbot.game.card_text import Vocabulary, one_word, read_card
from triadbot.game.cards import Deck
from triadbot.game.causes import UnreadableError
from triadbot.game.designs import Colour, Design, Shape
from triadbot.game.grid_lines import card_texts
from triadbot.language import tr, tr_later

# With names of this length, the alt text of a grid in play still holds all nine cards.
LONGEST_WORD = 24
PICTURE_OPTIONS = ("first", "second", "third")

# A colour's hex code may be given without its #, but must then have a digit, or a word like "facade" would match.
_WITH_HEX = re.compile(
    r"(?P<name>.*?)[ :=(]*(?:#(?P<code>[\da-f]{6}|[\da-f]{3})| (?P<bare>(?=.*\d)[\da-f]{6}))\)?", re.I | re.A
)
_CLASHES = {
    Likeness.SHAPES: tr_later("The shapes “{first}” and “{second}” look alike on a phone."),
    Likeness.COLOURS: tr_later("The colours “{first}” and “{second}” are too close."),
    Likeness.BACKGROUNDS: tr_later("The backgrounds “{first}” and “{second}” are too close."),
    Likeness.COLOUR_AND_BACKGROUND: tr_later("The colour “{first}” vanishes on the background “{second}”."),
}


def read_design(name: str, shapes: str, colours: str, backgrounds: str, has_picture: Sequence[bool]) -> Design:
    """Returns the design that the options describe, still without its pictures. Raises PlayerError."""
    names = zip(_three("shapes", shapes), has_picture, PICTURE_OPTIONS, strict=True)
    design = Design(
        name,
        tuple(Shape(each if pictured else _drawn_shape(each, option)) for each, pictured, option in names),
        tuple(_colour("colours", each) for each in _three("colours", colours)),
        tuple(_colour("backgrounds", each) for each in _three("backgrounds", backgrounds)),
    )
    for option, words in zip(("shapes", "colours", "backgrounds"), design.words, strict=True):
        _check_names(option, words)
    _check_cards_can_be_read(design)
    return design


def judged(design: Design) -> Design:
    """Checks that a design's cards are easy to tell apart, and returns it with `needs_marks` worked out.

    `needs_marks` says that everyone's cards must carry the letters and patterns for colour-blind players. Raises a
    PlayerError that names each pair of shapes or colours that look too alike.
    """
    if clashes := fairness.clashes(design):
        raise PlayerError(
            lines(tr("Every card must be told apart at a glance, so the deck is not saved:"), *map(_explain, clashes))
        )
    return replace(design, needs_marks=fairness.needs_marks(design))


def tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def _three(option: str, text: str) -> list[str]:
    items = [tidy(each) for each in re.split("[,，、]", text) if each.strip()]
    if len(items) != 3:
        raise PlayerError(tr("`{option}` needs three names with commas between them.", option=option))
    return items


def _drawn_shape(name: str, option: str) -> str:
    """Returns the English name of the built-in shape that `name` means. `name` may be in the user's language.

    Raises a PlayerError if there is no such shape. `option` is the option in which a picture could be given instead.
    """
    for figure in FIGURES:
        if one_word(name) in map(one_word, (figure, f"{figure}s", tr(figure))):
            return figure
    raise PlayerError(
        tr(
            "The bot does not draw “{name}”. Attach a picture of it as `{option}`, or choose from: {shapes}.",
            name=plain(name[:LONGEST_WORD]),
            option=option,
            shapes=", ".join(tr(figure) for figure in FIGURES),
        )
    )


def _colour(option: str, text: str) -> Colour:
    if given := _WITH_HEX.fullmatch(text):
        name, css = given["name"], f"#{given['code'] or given['bare']}"
    else:
        name, css = text, one_word(text)
    found = Color.match(css, fullmatch=True) if name and "#" not in name else None
    if not found or found.color.alpha() < 1:
        raise PlayerError(
            tr(
                "“{name}” in `{option}` is not a colour. "
                "Give a CSS name, like `teal`, or a name and then its hex code, like `wine #722f37`.",
                name=plain(text[: 2 * LONGEST_WORD]),
                option=option,
            )
        )
    red, green, blue = (round(255 * channel) for channel in found.color.coords())
    return Colour(name, (red, green, blue))


def _check_names(option: str, names: Sequence[str]) -> None:
    for place, name in enumerate(names):
        if len(name) > LONGEST_WORD or not name.isprintable() or not one_word(name):
            raise PlayerError(
                tr(
                    "Each name in `{option}` needs a letter, and {most} characters at most.",
                    option=option,
                    most=LONGEST_WORD,
                )
            )
        if one_word(name) in map(one_word, names[:place]):
            raise PlayerError(tr("`{option}` has “{name}” twice.", option=option, name=plain(name)))


def _check_cards_can_be_read(design: Design) -> None:
    """Raises PlayerError if the design's names would make the bot misread a card in an alt text or a grid file."""
    words = Vocabulary.of(design)
    for card in Deck.CLASSIC.cards:
        line = card.described(design)
        with suppress(UnreadableError):
            # The card is written twice on one line, to check also that a list of cards is split in the right place.
            texts = [each for each in card_texts(f"1: {line}; 2: {line}", words) if each]
            if list(map(read_card, texts)) == [card, card]:
                continue
        raise PlayerError(
            tr("The card “{card}” would be misread in a list of cards. Change one of its names.", card=plain(line))
        )


def _explain(clash: Clash) -> str:
    return "- " + tr(_CLASHES[clash.likeness], first=plain(clash.first), second=plain(clash.second))
