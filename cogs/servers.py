"""A server's settings: `/setup matches`, `/setup room`, `/setup language`, `/setup bar` and `/setup show`."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

import discord
from discord import app_commands
from discord.ext import commands

from triadbot.chat.bot import TriadBot
from triadbot.chat.cog import add_to_setup, from_an_admin
from triadbot.chat.commands import AUTO, language_choices
from triadbot.errors import PlayerError
from triadbot.features.rooms import RoomsFeature
from triadbot.features.servers.bars import check_request
from triadbot.features.servers.setup import ServerSetup
from triadbot.language import tr


@dataclass(eq=False)
class AdminCommands(commands.Cog):
    bot: TriadBot
    server_setup: ServerSetup

    @app_commands.command(description="Choose where matches are played, and whom an open challenge notifies")
    @app_commands.describe(
        forum="Each match gets a post in this forum",
        threads="True gives each match a thread, and false plays it in place",
        private="Private threads, which only the players and hosts can read",
        role="A role to notify when someone challenges anyone: at most once in 10 minutes",
    )
    async def matches(
        self,
        raw: discord.Interaction,
        forum: discord.ForumChannel | None = None,
        threads: bool | None = None,
        private: bool | None = None,
        role: discord.Role | None = None,
    ) -> None:
        interaction = from_an_admin(raw)
        await interaction.say(
            await self.server_setup.place_matches(interaction, forum, role, threads=threads, private=private)
        )

    @app_commands.command(
        description="Mark a channel that a Death Match's two players can't use until their match ends"
    )
    @app_commands.describe(channel="A text channel, a forum or a whole category", locked="False drops it from the list")
    async def room(
        self,
        raw: discord.Interaction,
        channel: discord.TextChannel | discord.ForumChannel | discord.CategoryChannel,
        locked: bool = True,
    ) -> None:
        interaction = from_an_admin(raw)
        await interaction.say(await self.server_setup.mark_room(channel, locked=locked))

    @app_commands.command(description="Keep someone out of every game in this server")
    @app_commands.describe(player="Who may no longer play here", barred="False lets them play again")
    async def bar(self, raw: discord.Interaction, player: discord.User, barred: bool = True) -> None:
        interaction = from_an_admin(raw)
        await interaction.say(await self.server_setup.bar(interaction.place.guild_id, player, barred=barred))

    @app_commands.command(description="This server's settings, and any permission that I lack")
    async def show(self, raw: discord.Interaction) -> None:
        interaction, withdrawn = from_an_admin(raw), self.bot.message_intent.withdrawn
        if not (guild := self.bot.get_guild(interaction.place.guild_id)):
            raise PlayerError(tr("I am still connecting to this server. Try again in a moment."))
        await interaction.say(await self.server_setup.show(guild, raw.app_permissions, intent_withdrawn=withdrawn))

    @app_commands.command(description="Choose the language of what a whole channel sees")
    @app_commands.describe(language="Private replies stay in each person's own language")
    @app_commands.choices(language=language_choices())
    async def language(self, raw: discord.Interaction, language: str) -> None:
        interaction, chosen = from_an_admin(raw), None if language == AUTO else language
        await interaction.say(await self.server_setup.choose_language(interaction.place.guild_id, chosen))


async def setup(bot: TriadBot) -> None:
    bot.check_request = partial(check_request, bot.parts.games.bars)
    add_to_setup(bot, AdminCommands(bot, ServerSetup(bot.parts, bot.parts.feature(RoomsFeature).locks)))
