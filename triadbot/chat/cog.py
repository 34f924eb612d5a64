"""Holds what cogs have in common: routes for buttons, shared options, and the groups `/setup` and `/referee`."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Iterable
from typing import TypeVar

import discord
from discord import app_commands
from discord.ext import commands

from triadbot.chat.bot import TriadBot
from triadbot.chat.interaction import Interaction
from triadbot.chat.permissions import TO_REFEREE, check_user
from triadbot.chat.words import format_name
from triadbot.game.formats.format import AnyFormat

Handler = TypeVar("Handler", bound=Callable[..., Awaitable[None]])
Command = TypeVar("Command")

_TO_SET_UP = discord.Permissions(manage_guild=True)


def on_route(name: str) -> Callable[[Handler], Handler]:
    """Marks a method to handle the buttons and forms whose id starts with `name`.

    The method is called with the Interaction, and then each remaining word of the id.
    """

    def mark(handler: Handler) -> Handler:
        handler.__dict__["route"] = name
        return handler

    return mark


def any_chat(command: Command) -> Command:
    """Makes a top-level command or group usable in chats without the bot, by people who have installed the app."""
    app_commands.allowed_installs(guilds=True, users=True)(command)
    return app_commands.allowed_contexts(guilds=True, dms=True, private_channels=True)(command)


def choices(values: Iterable[AnyFormat]) -> list[app_commands.Choice[str]]:
    return [app_commands.Choice(name=format_name(value), value=str(value)) for value in values]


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
    """Adds each of a cog's commands to a group as a subcommand.

    This takes the place of `bot.add_cog`, so such a cog can have no listeners.
    """
    group = bot.tree.get_command(name)
    if not isinstance(group, app_commands.Group):
        group = app_commands.Group(name=name, description=description, default_permissions=needed, guild_only=True)
        bot.tree.add_command(group)
    bot.add_routes(cog)
    for command in cog.get_app_commands():
        group.add_command(command)
