"""What every cog starts from: the bot's parts, routes for buttons, and the choices that commands share."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Iterable
from typing import TypeVar

from discord import app_commands
from discord.ext import commands

from triadbot.card_words import deck_name
from triadbot.game.cards import Deck
from triadbot.game.formats.format import AnyFormat
from triadbot.ui.bot import TriadBot
from triadbot.ui.formats.names import format_name

Handler = TypeVar("Handler", bound=Callable[..., Awaitable[None]])


def on_route(name: str) -> Callable[[Handler], Handler]:
    """Marks the method for buttons and forms whose id starts with `name`. It gets their Answer and the id's rest."""

    def mark(handler: Handler) -> Handler:
        handler.__dict__["route"] = name
        return handler

    return mark


def choices(values: Iterable[Deck | AnyFormat]) -> list[app_commands.Choice[str]]:
    return [
        app_commands.Choice(name=deck_name(value) if isinstance(value, Deck) else format_name(value), value=str(value))
        for value in values
    ]


async def add_to_group(bot: TriadBot, cog: commands.Cog) -> None:
    """Adds a cog whose one group of commands is shared with other cogs."""
    (group,) = cog.get_app_commands()
    earlier = bot.tree.remove_command(group.name)
    await bot.add_cog(cog)
    if isinstance(group, app_commands.Group) and isinstance(earlier, app_commands.Group):
        for command in earlier.commands:
            group.add_command(command)


class Feature(commands.Cog):
    def __init__(self, bot: TriadBot) -> None:
        self.bot, self.parts = bot, bot.parts
        for name, method in vars(type(self)).items():
            if route := getattr(method, "route", None):
                bot.routes[route] = getattr(self, name)
