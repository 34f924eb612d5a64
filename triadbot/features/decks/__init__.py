"""A server's own decks: a host's shapes, colours and backgrounds for the 27 cards."""

from __future__ import annotations

from typing import TYPE_CHECKING

import discord
from discord import app_commands

from triadbot.card_words import deck_name
from triadbot.chat.cog import Handler
from triadbot.chat.feature import BotFeature, Parts
from triadbot.chat.words import name_key
from triadbot.features.decks.decks import Decks
from triadbot.game.cards import Deck
from triadbot.store.records import NO_SERVER

if TYPE_CHECKING:
    from triadbot.chat.bot import TriadBot


class DecksFeature(BotFeature):
    def __init__(self, parts: Parts) -> None:
        self.decks = Decks(parts.db, parts.clock)


async def deck_choices(raw: discord.Interaction[TriadBot], typed: str) -> list[app_commands.Choice[str]]:
    """Suggests the built-in decks and the server's own decks while someone types the option `deck`."""
    own = await raw.client.parts.feature(DecksFeature).decks.names(raw.guild_id or NO_SERVER)
    labels = {deck.value: deck_name(deck) for deck in Deck} | {name: name for name in own}
    fitting = [value for value, label in labels.items() if name_key(typed) in name_key(f"{label} {value}")]
    return [app_commands.Choice(name=labels[value], value=value) for value in fitting[:25]]


def deck_option(command: Handler) -> Handler:
    """Decorates a slash command, to give its option `deck` a description and suggestions while typing."""
    described = app_commands.describe(deck="Which set of cards: classic unless you choose")(command)
    return app_commands.autocomplete(deck=deck_choices)(described)
