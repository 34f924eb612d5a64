"""What cogs have in common: routes for buttons, shared options, and the groups `/setup` and `/referee`."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Iterable
from typing import TypeVar

from discord import app_commands

from triadbot.card_words import deck_name
from triadbot.game.cards import Deck
from triadbot.game.formats.format import AnyFormat
from triadbot.ui.formats.names import format_name

Handler = TypeVar("Handler", bound=Callable[..., Awaitable[None]])
Command = TypeVar("Command")


def on_route(name: str) -> Callable[[Handler], Handler]:
    """Marks the method for buttons and forms whose id starts with `name`. It gets their Interaction and the rest."""

    def mark(handler: Handler) -> Handler:
        handler.__dict__["route"] = name
        return handler

    return mark


def any_chat(command: Command) -> Command:
    """For a top-level command or a group that also works from a person's own install, where the bot is absent."""
    app_commands.allowed_installs(guilds=True, users=True)(command)
    return app_commands.allowed_contexts(guilds=True, dms=True, private_channels=True)(command)


def choices(values: Iterable[Deck | AnyFormat]) -> list[app_commands.Choice[str]]:
    return [
        app_commands.Choice(name=deck_name(value) if isinstance(value, Deck) else format_name(value), value=str(value))
        for value in values
    ]
