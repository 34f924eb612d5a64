"""`/setup`, whose subcommands come from several cogs."""

from __future__ import annotations

import discord
from discord import app_commands

from triadbot.ui.cog import Feature
from triadbot.ui.inbound.interaction import Interaction
from triadbot.ui.permissions import check_user

_NEEDED = discord.Permissions(manage_guild=True)


def add_to_setup(cog: Feature) -> None:
    """In place of `bot.add_cog`: each of the cog's commands becomes a subcommand of `/setup`."""
    group = cog.bot.tree.get_command("setup")
    if not isinstance(group, app_commands.Group):
        group = app_commands.Group(
            name="setup", description="Server settings", default_permissions=_NEEDED, guild_only=True
        )
        cog.bot.tree.add_command(group)
    for command in cog.get_app_commands():
        group.add_command(command)


def from_an_admin(raw: discord.Interaction) -> Interaction:
    check_user(raw, _NEEDED)
    return Interaction.of(raw)
