"""Defines `Parts`, which each feature is given, and `BotFeature`, through which a feature adds to the bot.

Nothing below `features/` knows the features.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, TypeVar

import discord

from triadbot.chat.boards import Boards
from triadbot.chat.calls import CallTaker
from triadbot.chat.destinations import Destinations
from triadbot.chat.gateway import GatewayCheck
from triadbot.chat.limiter import Limiter
from triadbot.chat.presenter import Presenter
from triadbot.chat.sender import Sender
from triadbot.chat.typed import TypedCalls
from triadbot.game.formats.format import AnyFormat
from triadbot.play.agenda import Agenda, Handler
from triadbot.play.display import News
from triadbot.play.games import Games
from triadbot.play.limits import Allowance
from triadbot.play.live import LiveGame
from triadbot.play.lobby import Lobby
from triadbot.play.outbox import Listener
from triadbot.play.routing import CallRouter
from triadbot.play.settings import Calendars, Languages, Looks
from triadbot.play.tasks import Clock, Tasks
from triadbot.store.database import Database
from triadbot.store.results import StorageHooks

F = TypeVar("F", bound="BotFeature")


@dataclass(frozen=True, slots=True)
class Parts:
    """Holds the objects that features and cogs share, such as the database, the clock and the live games."""

    client: discord.Client
    db: Database
    clock: Clock
    tasks: Tasks
    languages: Languages
    calendars: Calendars
    looks: Looks
    exports: Allowance
    agenda: Agenda
    games: Games
    lobby: Lobby
    router: CallRouter
    limiter: Limiter
    gateway: GatewayCheck
    sender: Sender
    destinations: Destinations
    boards: Boards
    calls: CallTaker
    typed: TypedCalls
    storage_hooks: Sequence[StorageHooks]
    features: list[BotFeature]

    def feature(self, kind: type[F]) -> F:
        """Returns the bot's feature of the class `kind`, which must have been built already."""
        return next(each for each in self.features if isinstance(each, kind))


class BotFeature:
    """The base class of every feature. A subclass builds its parts in `__init__`, and overrides what it needs."""

    storage: ClassVar[StorageHooks] = StorageHooks()
    """These hooks store the feature's results, and add its data to a person's export and deletion."""

    def __init__(self, parts: Parts) -> None:
        pass

    def presenters(self) -> Mapping[AnyFormat, Presenter[Any]]:
        """Returns the feature's formats, each with the presenter that words its board."""
        return {}

    def agenda_handlers(self) -> Mapping[str, Handler]:
        """Returns the handler for each kind of item that the feature puts on the agenda."""
        return {}

    def ending_listeners(self) -> Mapping[Listener, Sequence[AnyFormat]]:
        """Returns the functions to call when a game ends or is ruled on, each with the formats that it is for."""
        return {}

    async def prepare(self) -> None:
        """Runs once the database is open, before the games that were in play are loaded."""

    async def start(self) -> None:
        """Runs once the games that were in play are loaded, before the bot connects."""

    async def before_board(self, game: LiveGame, news: News) -> list[str]:
        """Runs before any game's board changes, and returns notes to put above the board."""
        return []

    async def check_ruling(self, game: LiveGame) -> None:
        """Raises PlayerError if a referee may no longer rule on this game."""
