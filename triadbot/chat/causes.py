"""Explains why a call, a code, a grid or a file could not be read, and reads the grids that a host supplies."""

from __future__ import annotations

import asyncio
from contextlib import suppress

import discord

from triadbot.chat.failures import reaching_discord
from triadbot.errors import PlayerError
from triadbot.game.card_text import Vocabulary
from triadbot.game.cards import Deck
from triadbot.game.causes import Cause, Flaw, UnreadableError
from triadbot.game.codes import read_codes
from triadbot.game.designs import Design
from triadbot.game.grid import Grid
from triadbot.game.grid_text import read_grids
from triadbot.language import tr, tr_later
from triadbot.textfiles import check_size, text_of

_SENTENCES = {
    Flaw.NO_NUMBERS: tr_later("A Hap needs three cards: give their three numbers."),
    Flaw.NOT_NUMBERS: tr_later("I can read only card numbers here: give three for each Hap."),
    Flaw.ONE_NUMBER: tr_later("A Hap needs three cards, and I read only {first}."),
    Flaw.TWO_NUMBERS: tr_later("A Hap needs three cards, and I read only {first} and {second}."),
    Flaw.MANY_NUMBERS: tr_later("I read {count} numbers in a row: give three for each Hap, with a comma between Haps."),
    Flaw.NO_SUCH_CARD: tr_later("There is no card {number}: pick three from 1 to {size}."),
    Flaw.REPEATED_NUMBER: tr_later("Card {number} is repeated: a Hap needs three different cards."),
    Flaw.TWO_READINGS: tr_later("{digits} could be {first} or {second}: put spaces between the numbers."),
    Flaw.NO_READING: tr_later(
        "I can't read {digits} as three different cards from 1 to {size}: put spaces between them."
    ),
    Flaw.LONG_LIST: tr_later("That list is too long: give at most {limit} at a time."),
    Flaw.REST_LEFT_OUT: tr_later("Entries past number {limit} are not read, so this one and the rest are left out."),
    Flaw.CODE_LENGTH: tr_later("A grid code has 12 letters and digits, or 18 for Death Match, and that has {length}."),
    Flaw.CODE_MISTYPED: tr_later("That grid code has a mistake in it: check each character, or copy and paste it."),
    Flaw.CODE_NOT_FOR_PRACTICE: tr_later(
        "That code is not for a practice grid, whose number of Haps is {least} to {most}. "
        "A host can use it with `/referee`."
    ),
    Flaw.UNKNOWN_WORD: tr_later("'{word}' is not a word on any card."),
    Flaw.MISSPELT_WORD: tr_later("'{word}' is not a word on any card (the nearest is '{nearest}')."),
    Flaw.MISPLACED_WORD: tr_later("'{word}' does not fit there. A card of that deck reads like '{example}'."),
    Flaw.NO_SHAPE: tr_later("The shape is missing. Write a card like 'red circle on black' or 'two red lined ovals'."),
    Flaw.NO_FEATURE: tr_later("One of these words is missing: {values}."),
    Flaw.NO_CARDS: tr_later("There are no cards. List them one a line, like 'red circle on black'."),
    Flaw.OTHER_DECK: tr_later("'{card}' is not from the same deck as '{first}' on line {line}."),
    Flaw.REPEATED_CARD: tr_later("'{card}' is already on line {line}, and a grid's cards are all different."),
    Flaw.MISNUMBERED: tr_later("This is card {place} of the list, but it is numbered {number}."),
    Flaw.PURPLE_AND_BLUE: tr_later("Purple stands for blue, but this grid has both. Use blue, green and red."),
    Flaw.SHORT_ROW: tr_later("This row is shorter than the one on line {line}, so a card may be missing."),
    Flaw.FEW_CARDS: tr_later("The list ends at card {last}, and a grid needs at least 3."),
    Flaw.NOT_FULL: tr_later(
        "This grid ends at card {last}, and a full one ends at card {size}. Put a blank line between grids."
    ),
    Flaw.SECOND_GRID: tr_later("A second grid begins here. Give one grid at a time."),
    Flaw.LONG_TEXT: tr_later("That text is too long for a list of grids. Leave out what is not a card."),
    Flaw.LARGE_FILE: tr_later("That file is too long: the limit is {limit} kB. Give a text file with one card a line."),
    Flaw.NOT_TEXT: tr_later("That is not plain text. Save the cards as a text or CSV file, one a line."),
}


def explain(cause: Cause) -> str:
    sentence = tr(_SENTENCES[cause.flaw], **cause.facts)
    if cause.line and cause.item:
        return tr("Line {line}, item {item}: {sentence}", line=cause.line, item=cause.item, sentence=sentence)
    if cause.line:
        return tr("Line {line}: {sentence}", line=cause.line, sentence=sentence)
    if cause.item:
        return tr("Code {item}: {sentence}", item=cause.item, sentence=sentence)
    return sentence


async def hosts_grids(
    codes: str | None, file: discord.Attachment | None, design: Design | None, deck: Deck = Deck.CLASSIC
) -> list[Grid]:
    """Reads and returns the grids that a host gave to a command: first those in `codes`, then those in `file`.

    A file that is too large is refused before it is downloaded. With a `design`, the file may use that design's names
    for shapes and colours, and every grid but a Death Match's is converted to `deck`.
    """
    try:
        grids = [] if codes is None else read_codes(codes)
        if file:
            check_size(file.size)
            with reaching_discord():
                data = await file.read()
            grids += await asyncio.to_thread(_read_file, text_of(data), design)
    except UnreadableError as error:
        raise PlayerError(explain(error.cause)) from error
    if not design:
        return grids
    return [
        grid if grid.deck is Deck.DEATHMATCH else Grid.from_indexes(deck, (card.index for card in grid.cards))
        for grid in grids
    ]


def _read_file(text: str, design: Design | None) -> list[Grid]:
    if not design:
        return read_grids(text)
    try:
        return read_grids(text, Vocabulary.of(design))
    except UnreadableError:
        # The usual words serve for any design. If they fail too, the host is told the fault in the design's words.
        with suppress(UnreadableError):
            return read_grids(text)
        raise
