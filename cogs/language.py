"""`/setup language`."""

from __future__ import annotations

from dataclasses import dataclass

import discord
from discord import app_commands
from discord.ext import commands

from triadbot.chat.bot import TriadBot
from triadbot.chat.cog import add_to_setup, from_an_admin
from triadbot.chat.commands import AUTO, language_choices
from triadbot.chat.words import lines
from triadbot.features.servers.pages import server_language_line
from triadbot.language import tr
from triadbot.play.settings import Languages


@dataclass(eq=False)
class LanguageCommands(commands.Cog):
    languages: Languages

    @app_commands.command(description="Choose the language of what a whole channel sees")
    @app_commands.describe(language="Private replies stay in each person's own language")
    @app_commands.choices(language=language_choices())
    async def language(self, raw: discord.Interaction, language: str) -> None:
        interaction, languages = from_an_admin(raw), self.languages
        guild_id = interaction.place.guild_id
        await languages.choose_for_server(guild_id, None if language == AUTO else language)
        await interaction.say(
            lines(
                server_language_line(languages, guild_id), tr("-# A game in play keeps the language that it began in.")
            )
        )


async def setup(bot: TriadBot) -> None:
    parts = bot.parts
    add_to_setup(bot, LanguageCommands(parts.languages))
