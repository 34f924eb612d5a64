"""Handles `/deck`, which saves, lists and deletes a server's own card designs."""

from __future__ import annotations

from dataclasses import dataclass

import discord
from discord import app_commands
from discord.ext import commands

from triadbot.chat.bot import TriadBot
from triadbot.chat.cog import from_a_referee
from triadbot.chat.permissions import TO_REFEREE
from triadbot.chat.words import plain
from triadbot.features.decks import DecksFeature
from triadbot.features.decks.decks import Decks, all_decks, one_deck
from triadbot.language import tr


@dataclass(eq=False)
class DeckCommands(commands.Cog):
    decks: Decks

    deck = app_commands.Group(
        name="deck", description="This server's own cards", default_permissions=TO_REFEREE, guild_only=True
    )

    @deck.command(description="Save a deck of your own shapes and colours, or replace one")
    @app_commands.describe(
        name="What to call it",
        shapes="Three names, such as: sun, heart, cloud. With a picture, a shape can have any name.",
        colours="Three CSS names, or names with hex codes, such as: gold, teal, wine #722f37",
        backgrounds="Three more colours, such as: black, white, sky #87ceeb",
        first="A picture of the first shape, on a transparent or white ground",
        second="A picture of the second shape",
        third="A picture of the third shape",
    )
    async def save(
        self,
        raw: discord.Interaction,
        name: str,
        shapes: app_commands.Range[str, 1, 200],
        colours: app_commands.Range[str, 1, 200],
        backgrounds: app_commands.Range[str, 1, 200],
        first: discord.Attachment | None = None,
        second: discord.Attachment | None = None,
        third: discord.Attachment | None = None,
    ) -> None:
        interaction = from_a_referee(raw)
        words, pictures = (shapes, colours, backgrounds), (first, second, third)
        design = await self.decks.save(interaction.place.guild_id, interaction.user_id, name, words, pictures)
        await interaction.say(one_deck(design, tr("Saved.")))

    @deck.command(description="List this server's decks, or show the cards of one")
    @app_commands.describe(name="The deck to show")
    async def show(self, raw: discord.Interaction, name: str | None = None) -> None:
        interaction = from_a_referee(raw)
        if name is None:
            await interaction.say(all_decks(await self.decks.names(interaction.place.guild_id)))
        else:
            await interaction.say(one_deck(await self.decks.named(interaction.place.guild_id, name)))

    @deck.command(description="Delete a deck")
    @app_commands.describe(name="The deck to delete")
    async def delete(self, raw: discord.Interaction, name: str) -> None:
        interaction = from_a_referee(raw)
        design = await self.decks.delete(interaction.place.guild_id, name)
        deleted = plain(design.name)
        await interaction.say(tr("Deleted “{name}”. Games that were made with it keep their cards.", name=deleted))

    @show.autocomplete("name")
    @delete.autocomplete("name")
    async def suggest_names(self, raw: discord.Interaction, typed: str) -> list[app_commands.Choice[str]]:
        names = await self.decks.names(raw.guild_id or 0)
        fitting = [name for name in names if typed.strip().casefold() in name.casefold()]
        return [app_commands.Choice(name=name, value=name) for name in fitting[:25]]


async def setup(bot: TriadBot) -> None:
    await bot.add_cogs(DeckCommands(bot.parts.feature(DecksFeature).decks))
