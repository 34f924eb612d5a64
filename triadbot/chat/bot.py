"""The discord.py client: starting, stopping, and handing each command and button its Interaction."""

from __future__ import annotations

import inspect
import logging
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from types import MethodType

import discord
from discord import app_commands
from discord.ext import commands

from triadbot import resources
from triadbot.chat import internals
from triadbot.chat.calls import NOT_RECORDED
from triadbot.chat.commands import CommandTranslator, sync_if_changed
from triadbot.chat.events import MessageIntent
from triadbot.chat.failures import if_possible
from triadbot.chat.feature import Parts
from triadbot.chat.ids import Recent
from triadbot.chat.interaction import Interaction
from triadbot.chat.limiter import Limiter
from triadbot.chat.monitor import Monitor
from triadbot.chat.pacing import Pacing
from triadbot.chat.post import unknown_button
from triadbot.errors import PlayerError
from triadbot.language import speak, tr
from triadbot.play.display import GoneError, UndeliveredError
from triadbot.settings import Settings
from triadbot.store import once, people
from triadbot.store.errors import StoreError
from triadbot.store.records import NO_SERVER, Player, Shards

log = logging.getLogger(__name__)

FINISHING_SECONDS = 1.5
_NAMES_REMEMBERED = 8192


class Tree(app_commands.CommandTree["TriadBot"]):
    async def interaction_check(self, raw: discord.Interaction[TriadBot], /) -> bool:
        if raw.type is discord.InteractionType.autocomplete:
            self.client.speak_to(raw)
            return True
        if interaction := self.client.admit(raw):
            interaction.lend_to_command()
        return interaction is not None

    async def on_error(self, raw: discord.Interaction[TriadBot], error: app_commands.AppCommandError, /) -> None:
        if raw.type is discord.InteractionType.autocomplete:
            log.error("An autocomplete failed", exc_info=error)
        else:
            await reply_to_error(Interaction.of(raw), error.__cause__ or error)


class TriadBot(commands.AutoShardedBot, commands.Bot):
    parts: Parts
    monitor: Monitor | None = None

    def __init__(self, settings: Settings) -> None:
        self.served = Shards(settings.shard_count or 1, settings.shard_ids)
        self.limiter = Limiter(settings.requests_a_second, self.served.share)
        self._pacing = Pacing(self.limiter)
        super().__init__(
            commands.when_mentioned,
            help_command=None,
            tree_cls=Tree,
            intents=discord.Intents(guilds=True, messages=True, message_content=settings.message_content),
            member_cache_flags=discord.MemberCacheFlags.none(),
            chunk_guilds_at_startup=False,
            max_messages=None,
            allowed_mentions=discord.AllowedMentions.none(),
            activity=discord.Game("Gyul! Hap! · /help"),
            # Not the usual 2 s, since a server that arrives later is only unavailable until it does.
            guild_ready_timeout=0.5,
            http_trace=self._pacing.trace,
        )
        self.settings = settings
        if settings.shard_count:
            self.shard_count = settings.shard_count
        self.shard_ids = sorted(settings.shard_ids) if settings.shard_ids else None
        self.message_intent = MessageIntent(self)
        self.routes: dict[str, MethodType] = {}
        self._seen = Recent()
        self._has_begun_login = False
        self._names: dict[tuple[int, int | None], Player] = {}

    async def login(self, token: str) -> None:
        internals.prepare(self, self.settings.api_url)
        internals.wrap_requests(self, self._pacing.around)
        self._has_begun_login = True
        await super().login(token)

    async def setup_hook(self) -> None:
        internals.filter_events(self, self.parts.gateway.channels.filters())
        if self.settings.api_url:
            await internals.use_the_apis_gateway(self)
        await self.parts.db.open()
        self.parts.sender.database_id = await self.parts.db.write(once.database_id)
        await self.parts.languages.load()
        await self.parts.games.recover(self.served)
        for extension in resources.extensions():
            await self.load_extension(extension)
        await self.tree.set_translator(CommandTranslator())
        # Every process has the same commands, so one of them speaks for all.
        if self.served.serves(0):
            await sync_if_changed(self, self.parts.db)
        if self.monitor:
            await self.monitor.start()
        for feature in self.parts.features:
            await feature.start()

    async def close(self) -> None:
        """All that matters is stored already, so nothing is waited for long."""
        self.parts.agenda.stop()
        self.parts.games.stop()
        await self.parts.tasks.finish(FINISHING_SECONDS)
        if self.monitor:
            await self.monitor.stop()
        try:
            # Before it has begun to log in, discord.py has nothing to close, and fails at trying.
            if self._has_begun_login:
                await super().close()
        finally:
            await self.parts.db.close()

    async def add_cogs(self, *cogs: commands.Cog) -> None:
        for cog in cogs:
            self.add_routes(cog)
            await self.add_cog(cog)

    def add_routes(self, cog: commands.Cog) -> None:
        """Sends the buttons and forms that a cog has marked with `on_route` to its methods."""
        for name, method in vars(type(cog)).items():
            if route := getattr(method, "route", None):
                self.routes[route] = getattr(cog, name)

    def dispatch(self, event: str, /, *args: object, **kwargs: object) -> None:
        # discord.py announces every event's type before the event itself, and nothing here listens for that.
        if event != "socket_event_type":
            super().dispatch(event, *args, **kwargs)

    async def on_message(self, message: discord.Message, /) -> None:
        # In place of discord.py's search for prefix commands, of which there are none.
        await self.parts.typed.hear(message)
        await self.message_intent.check_if_blank(message)

    async def on_interaction(self, raw: discord.Interaction[TriadBot]) -> None:
        custom_id = raw.data.get("custom_id") if raw.data else None
        if isinstance(custom_id, str) and (interaction := self.admit(raw)):
            name, *words = custom_id.split(":")
            try:
                if name not in self.routes or not _takes(self.routes[name], len(words)):
                    raise unknown_button()
                await self.routes[name](interaction, *words)
            except Exception as error:
                await reply_to_error(interaction, error)

    def admit(self, raw: discord.Interaction[TriadBot]) -> Interaction | None:
        """None for an event that has come before."""
        self.speak_to(raw)
        if not self._seen.is_new(raw.id):
            return None
        interaction = Interaction(raw, self.parts.tasks, self.parts.sender.pictures)
        self._note_name(interaction.place.guild_id, interaction.player)
        return interaction

    def _note_name(self, guild_id: int, player: Player) -> None:
        """The database is asked only when the name is not the one last seen."""
        person = guild_id, player.user_id
        if guild_id != NO_SERVER and self._names.get(person) != player:
            if len(self._names) >= _NAMES_REMEMBERED:
                self._names.clear()
            self._names[person] = player
            self.parts.tasks.start(self.store_name(guild_id, player), "Noting a name")

    async def store_name(self, guild_id: int, player: Player) -> None:
        """Rankings use the name last seen. Nothing is stored about someone who has not played there."""
        with suppress(StoreError):
            if await self.parts.db.read(people.is_renamed, guild_id, player):
                await self.parts.db.write(people.rename, guild_id, player)

    def speak_to(self, raw: discord.Interaction) -> None:
        """Each event has a task of its own, which from here on speaks that person's language."""
        speak(self.parts.languages.of_person(raw.user.id, raw.locale.value))

    def locale_of(self, guild_id: int) -> str | None:
        guild = self.get_guild(guild_id)
        return guild.preferred_locale.value if guild else None


@cache
def _parameters(function: Callable[..., object]) -> inspect.Signature:
    return inspect.signature(function)


def _takes(method: MethodType, count: int) -> bool:
    """Whether a route's method takes that many words. A button from an old release may have more or fewer."""
    try:
        _parameters(method.__func__).bind("self", "interaction", *range(count))
    except TypeError:
        return False
    return True


async def reply_to_error(interaction: Interaction, error: BaseException) -> None:
    """Whatever went wrong, the person gets a reply."""
    what = interaction.raw.command.qualified_name if interaction.raw.command else "A button"
    match error:
        case PlayerError():
            text = str(error)
        case StoreError():
            log.warning("%s in channel %s could not use the database: %s", what, interaction.place.channel_id, error)
            text = tr(NOT_RECORDED)
        case UndeliveredError() | GoneError():
            log.warning("%s in channel %s could not reach Discord: %s", what, interaction.place.channel_id, error)
            text = (
                tr("Discord did not take my message just now. Please try again.")
                if isinstance(error, UndeliveredError)
                else tr("Discord refused that. An admin can see what I lack with `/setup show`.")
            )
        case app_commands.TransformerError():
            text = tr("I can't use that choice here. Pick a member or a channel of this server.")
        case _:
            log.error("%s failed in channel %s", what, interaction.place.channel_id, exc_info=error)
            text = tr("Something went wrong on my side, and it has been logged. Please try again.")
    with if_possible():
        await interaction.say(text)
