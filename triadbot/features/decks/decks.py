"""Saves, finds, shows and deletes a server's decks."""

from __future__ import annotations

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial

import discord

from triadbot.art.faces import patterns_of
from triadbot.art.grids import design_picture
from triadbot.art.uploads import PictureError, check_file_size, prepare
from triadbot.card_words import deck_name, design_words
from triadbot.chat.failures import reaching_discord
from triadbot.chat.post import Post, unknown_button
from triadbot.chat.words import lines, name_key, name_to_save, plain
from triadbot.errors import PlayerError
from triadbot.features.decks.options import PICTURE_OPTIONS, judged, read_design
from triadbot.game.cards import Deck, DeckChoice
from triadbot.game.designs import FOURTH_SEASON, Design, OwnDeck, Shape
from triadbot.language import languages, speaking, tr, tr_later
from triadbot.play.limits import Allowance
from triadbot.play.tasks import Clock
from triadbot.store import decks as stored
from triadbot.store.database import Database

MOST_DECKS = 25
PICTURES_A_MINUTE = 30

_TOO_MANY_PICTURES = tr_later("That's more than {limit} pictures in a minute. Wait a minute, then go on.")


class Decks:
    def __init__(self, db: Database, clock: Clock) -> None:
        self._db = db
        self._pictures = Allowance(clock, PICTURES_A_MINUTE, _TOO_MANY_PICTURES)
        # Preparing the largest picture takes about 220 MB, or 420 MB for a WebP, so only one is prepared at a time.
        self._preparing = asyncio.Lock()

    async def save(
        self,
        guild_id: int,
        user_id: int,
        name: str,
        words: tuple[str, str, str],
        pictures: Sequence[discord.Attachment | None],
    ) -> Design:
        """Saves a deck, replacing any of that name.

        `words` holds the options `shapes`, `colours` and `backgrounds`. `pictures` holds an upload or None for each of
        the three shapes.
        """
        name = name_to_save(name)
        if _is_built_in(name):
            raise PlayerError(tr("The deck `{name}` is built in. Give another `name`.", name=name_key(name)))
        design = read_design(name, *words, [each is not None for each in pictures])
        if not await self._db.read(stored.has_room, guild_id, name_key(name), MOST_DECKS):
            raise _no_room()
        attached = {option: each for option, each in zip(PICTURE_OPTIONS, pictures, strict=True) if each}
        for option, picture in attached.items():
            with _naming_the_option(option):
                check_file_size(picture.size)
        if attached:
            self._pictures.spend(user_id, len(attached))
        stencils = {option: await self._stencil(option, picture) for option, picture in attached.items()}
        shapes = zip(design.shapes, PICTURE_OPTIONS, strict=True)
        design = replace(design, shapes=tuple(Shape(shape.name, stencils.get(option)) for shape, option in shapes))
        design = await asyncio.to_thread(judged, design)
        if not await self._db.write(stored.save, guild_id, name_key(name), design, MOST_DECKS):
            raise _no_room()
        return design

    async def delete(self, guild_id: int, name: str) -> Design:
        if _is_built_in(name):
            raise PlayerError(tr("The deck `{name}` is built in, and can't be deleted.", name=name_key(name)))
        design = await self.named(guild_id, name)
        await self._db.write(stored.remove, guild_id, name_key(name))
        return design

    async def names(self, guild_id: int) -> list[str]:
        """Returns the names of a server's own decks, and last the name of `FOURTH_SEASON`, which every server has."""
        return [*(await self._db.read(stored.names, guild_id)).values(), FOURTH_SEASON.name]

    async def named(self, guild_id: int, name: str) -> Design:
        if design := await self.design_of(await self._db.read(stored.find, guild_id, name_key(name))):
            return design
        raise PlayerError(tr("This server has no deck of that name. `/deck show` lists its decks."))

    async def chosen(self, guild_id: int, option: str | None) -> DeckChoice | None:
        """Returns the deck that someone named in the option `deck`, or None if they left the option out.

        It takes a saved deck's name, or a built-in deck's key or label in any language. Other text raises PlayerError.
        """
        if option is None:
            return None
        key = name_key(option)
        if own := await self._db.read(stored.find, guild_id, key):
            return DeckChoice(own=own)
        if deck := _decks_by_key().get(key):
            return DeckChoice(deck)
        names = ", ".join([*Deck, *map(plain, await self.names(guild_id))])
        raise PlayerError(tr("There is no `deck` of that name here. Choose one of these: {names}", names=names))

    async def on_button(self, word: str) -> DeckChoice:
        """Returns the deck that `word` stands for, where `word` is the part of a button's id that names a deck."""
        deck, _, deck_id = word.partition("+")
        if not deck_id:
            return DeckChoice(Deck(deck))
        if design := await self._db.read(stored.by_id, int(deck_id)):
            return DeckChoice(Deck(deck), OwnDeck(int(deck_id), design.name))
        raise unknown_button()

    async def design_of(self, own: OwnDeck | None) -> Design | None:
        return await self._db.read(stored.design_of, own) if own else None

    async def keep(self, own: OwnDeck | None) -> None:
        """Marks a server's deck as in use, so that its design stays stored even if a host replaces or deletes it."""
        if own:
            await self._db.write(stored.keep, own)

    async def _stencil(self, option: str, picture: discord.Attachment) -> bytes:
        """Downloads a host's picture of a shape, and prepares it so that it can be drawn in any card colour."""
        with reaching_discord():
            file = await picture.read()
        async with self._preparing:
            with _naming_the_option(option):
                return await asyncio.to_thread(prepare, file)


def _is_built_in(name: str) -> bool:
    return name_key(name) in (*_decks_by_key(), FOURTH_SEASON.name)


@cache
def _decks_by_key() -> dict[str, Deck]:
    found = {deck.value: deck for deck in Deck}
    for language in languages():
        with speaking(language):
            found |= {name_key(deck_name(deck)): deck for deck in Deck}
    return found


def one_deck(design: Design, opening: str | None = None) -> Post:
    """Returns a post with a picture of a deck's cards, and the names of its shapes, colours and backgrounds.

    Each colour is listed with the letter that marks it for colour-blind players, and each background with its pattern.
    `opening` is a line to put first.
    """
    shapes, colours, backgrounds = ([plain(name) for name in names] for names in design_words(design))
    pattern_names = {"dots": tr("dots"), "stripes": tr("stripes"), "squares": tr("squared paper")}
    patterns = [pattern_names[each] for each in patterns_of(design)]
    everyone = tr("-# Colour-blind players could not tell some of these apart, so everyone gets the marks.")
    text = lines(
        opening,
        f"### {plain(design.name)}",
        tr("Shapes: {names}", names=", ".join(shapes)),
        tr("Colours: {names}", names=_with_marks(colours, design.letters)),
        tr("Backgrounds: {names}", names=_with_marks(backgrounds, patterns)),
        everyone if design.needs_marks else None,
    )
    return Post(text, [partial(design_picture, design)])


def all_decks(names: Sequence[str]) -> str:
    note = tr("-# “tv4” has the cards of the show's fourth season. Give a `name` to see a deck's cards.")
    return lines(*(f"- {plain(name)}" for name in names), note)


def _with_marks(names: Sequence[str], marks: Sequence[str]) -> str:
    return ", ".join(f"{name} ({mark})" for name, mark in zip(names, marks, strict=True))


@contextmanager
def _naming_the_option(option: str) -> Iterator[None]:
    try:
        yield
    except PictureError as error:
        raise PlayerError(tr("The picture `{option}` can't be used. {why}", option=option, why=error)) from error


def _no_room() -> PlayerError:
    return PlayerError(
        tr("This server has {most} decks, which is the limit. Delete one with `/deck delete`.", most=MOST_DECKS)
    )
