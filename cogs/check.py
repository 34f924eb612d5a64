"""Handles `/setup check`, which tests what the bot needs from Discord in a channel, and the test's button."""

from __future__ import annotations

from dataclasses import dataclass

import discord
from discord import app_commands
from discord.ext import commands

from triadbot.chat.bot import TriadBot
from triadbot.chat.cog import add_to_setup, from_an_admin, on_route
from triadbot.chat.gateway import MessageIntent
from triadbot.chat.interaction import Interaction
from triadbot.features.check import CheckFeature
from triadbot.features.check.checks import Checks


@dataclass(eq=False)
class CheckCommands(commands.Cog):
    checks: Checks
    intent: MessageIntent

    @app_commands.command(description="Try what I need from Discord in this channel, and report privately")
    async def check(self, raw: discord.Interaction) -> None:
        await self.checks.run(from_an_admin(raw), intent_withdrawn=self.intent.withdrawn)

    @on_route("check")
    async def press(self, interaction: Interaction, command_id: str) -> None:
        self.checks.take_press(interaction, int(command_id))


async def setup(bot: TriadBot) -> None:
    add_to_setup(bot, CheckCommands(bot.parts.feature(CheckFeature).checks, bot.message_intent))
