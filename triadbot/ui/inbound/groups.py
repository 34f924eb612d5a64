"""`/setup` and `/referee`, whose subcommands come from several cogs, and who may use them."""

from __future__ import annotations

import discord
from discord import app_commands
from discord.ext import commands

from triadbot.ui.bot import TriadBot
from triadbot.ui.inbound.interaction import Interaction
from triadbot.ui.permissions import TO_REFEREE, check_user

_TO_SET_UP = discord.Permissions(manage_guild=True)


def add_to_setup(bot: TriadBot, cog: commands.Cog) -> None:
    _add_to_group(bot, cog, "setup", "Server settings", _TO_SET_UP)


def add_to_referee(bot: TriadBot, cog: commands.Cog) -> None:
    _add_to_group(bot, cog, "referee", "Host a match or a puzzle", TO_REFEREE)


def check_admin(raw: discord.Interaction) -> None:
    check_user(raw, _TO_SET_UP)


def from_an_admin(raw: discord.Interaction) -> Interaction:
    check_admin(raw)
    return Interaction.of(raw)


def from_a_referee(raw: discord.Interaction) -> Interaction:
    check_user(raw, TO_REFEREE)
    return Interaction.of(raw)


def _add_to_group(bot: TriadBot, cog: commands.Cog, name: str, description: str, needed: discord.Permissions) -> None:
    """In place of `bot.add_cog`: each of the cog's commands becomes a subcommand. Such a cog can have no listeners."""
    group = bot.tree.get_command(name)
    if not isinstance(group, app_commands.Group):
        group = app_commands.Group(name=name, description=description, default_permissions=needed, guild_only=True)
        bot.tree.add_command(group)
    bot.add_routes(cog)
    for command in cog.get_app_commands():
        group.add_command(command)
