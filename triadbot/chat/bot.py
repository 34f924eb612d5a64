"""Defines the discord.py client, which starts and stops the bot and passes each event to its handler."""

from __future__ import annotations

import inspect
import logging
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from types import MethodType

import aiohttp
import discord
from discord import app_commands
from discord.ext import commands

from triadbot import resources
from triadbot.chat import internals
from triadbot.chat.calls import NOT_RECORDED
from triadbot.chat.commands import CommandTranslator, sync_if_changed
from triadbot.chat.failures import if_possible
from triadbot.chat.feature import Parts
from triadbot.chat.gateway import MessageIntent
from triadbot.chat.ids import Recent, SeenEvents, time_of_response
from triadbot.chat.interaction import Interaction
from triadbot.chat.limiter import Limiter, Pacing
from triadbot.chat.monitor import Monitor
from triadbot.chat.post import unknown_button
from triadbot.errors import PlayerError
from triadbot.game.actions import SECOND
from triadbot.language import speak, tr
from triadbot.play.display import GoneError, UndeliveredError
from triadbot.settings import Settings
from triadbot.store import once, people, thread_limits
from triadbot.store.engines import StoreError
from triadbot.store.records import NO_SERVER, Player, Shards

log = logging.getLogger(__name__)

FINISHING_SECONDS = 1.5
_NAMES_REMEMBERED = 4096
# A response's date has only whole seconds, so this machine's clock is better unless it is further off than this.
_CLOSE_ENOUGH = 5 * SECOND


class Tree(app_commands.CommandTree["TriadBot"]):
    async def interaction_check(self, raw: discord.Interaction[TriadBot], /) -> bool:
        if raw.type is discord.InteractionType.autocomplete:
            self.client.speak_to(raw)
            return True
        if not (interaction := self.client.admit(raw)):
            return False
        interaction.attach()
        try:
            if raw.command:
                self.client.check_request(interaction, raw.command.qualified_name)
        except PlayerError as error:
            await reply_to_error(interaction, error)
            return False
        return True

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
        self._pacing.trace.on_request_end.append(self._set_clock_at_login)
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
            # The usual wait is 2 s. A server that arrives later only counts as unavailable until it does.
            guild_ready_timeout=0.5,
            http_trace=self._pacing.trace,
        )
        self.settings = settings
        if settings.shard_count:
            self.shard_count = settings.shard_count
        self.shard_ids = sorted(settings.shard_ids) if settings.shard_ids else None
        self.message_intent = MessageIntent(self)
        self.routes: dict[str, MethodType] = {}
        self.check_request: Callable[[Interaction, str], None] = lambda _interaction, _name: None
        """This is called with the name of each command or route before it runs, and may raise PlayerError."""
        self._seen = SeenEvents()
        self._has_begun_login = False
        self._names: Recent[tuple[int, int | None], Player] = Recent(_NAMES_REMEMBERED)

    async def login(self, token: str) -> None:
        internals.prepare(self, self.settings.api_url)
        internals.wrap_requests(self, self._pacing.around)
        self._has_begun_login = True
        await super().login(token)

    async def _set_clock_at_login(self, _session: object, _context: object, end: aiohttp.TraceRequestEndParams) -> None:
        """Sets the bot's clock from the date of Discord's response during login, if the two are far apart.

        That corrects a wrong clock before any deadline is judged. Later, each board's timestamp sets the clock.
        """
        clock = self.parts.clock
        if not self.user and (now := time_of_response(end.response)) and abs(now - clock.now()) > _CLOSE_ENOUGH:
            clock.observe(now)

    async def setup_hook(self) -> None:
        internals.filter_events(self, self.parts.gateway.channels.filters())
        if self.settings.api_url:
            await internals.use_the_apis_gateway(self)
        await self.parts.db.open()
        self.parts.sender.database_id = await self.parts.db.write(once.database_id)
        stored = await self.parts.db.read(thread_limits.load)
        self._pacing.thread_limits = thread_limits.ThreadLimits(self.parts.db, stored)
        for feature in self.parts.features:
            await feature.prepare()
        await self.parts.languages.load()
        await self.parts.games.recover(self.served)
        for extension in resources.extensions():
            await self.load_extension(extension)
        await self.tree.set_translator(CommandTranslator())
        # Every process has the same commands, so only one of them syncs.
        if self.served.serves(0):
            await sync_if_changed(self, self.parts.db)
        if self.monitor:
            await self.monitor.start()
        for feature in self.parts.features:
            await feature.start()

    async def close(self) -> None:
        """Stops the bot. It waits only briefly for unfinished work, since everything that matters is already stored."""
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
        """Registers each of a cog's methods that is marked with `on_route` as the handler of that route."""
        for name, method in vars(type(cog)).items():
            if route := getattr(method, "route", None):
                if route in self.routes:
                    raise ValueError(f"Two handlers have the route {route!r}.")
                self.routes[route] = getattr(cog, name)

    async def on_message(self, message: discord.Message, /) -> None:
        # This replaces discord.py's search for prefix commands, since the bot has none.
        await self.parts.typed.hear(message)
        await self.message_intent.check_if_blank(message)

    async def on_interaction(self, raw: discord.Interaction[TriadBot]) -> None:
        custom_id = raw.data.get("custom_id") if raw.data else None
        if isinstance(custom_id, str) and (interaction := self.admit(raw)):
            name, *words = custom_id.split(":")
            try:
                if name not in self.routes or not _takes(self.routes[name].__func__, len(words)):
                    raise unknown_button()
                self.check_request(interaction, name)
                await self.routes[name](interaction, *words)
            except Exception as error:
                await reply_to_error(interaction, error)

    def admit(self, raw: discord.Interaction[TriadBot]) -> Interaction | None:
        """Wraps discord.py's interaction in our `Interaction`, and makes the running task use its sender's language.

        Returns None if Discord has delivered the same interaction before.
        """
        self.speak_to(raw)
        if not self._seen.is_new(raw.id):
            return None
        interaction = Interaction(raw, self.parts.tasks, self.parts.sender.pictures)
        self._note_name(interaction.place.guild_id, interaction.player)
        return interaction

    def _note_name(self, guild_id: int, player: Player) -> None:
        """Stores a person's name in the background, if the name has changed since the bot last saw them."""
        person = guild_id, player.user_id
        if guild_id != NO_SERVER and self._names.get(person) != player:
            self._names[person] = player
            self.parts.tasks.start(self.store_name(guild_id, player), "Noting a name")

    async def store_name(self, guild_id: int, player: Player) -> None:
        """Updates the name that rankings show. Nothing is stored about someone who has not played in the server."""
        with suppress(StoreError):
            if await self.parts.db.read(people.is_renamed, guild_id, player):
                await self.parts.db.write(people.rename, guild_id, player)

    def speak_to(self, raw: discord.Interaction) -> None:
        """Sets the language of the running task's replies to that of the person who sent this interaction."""
        speak(self.parts.languages.of_person(raw.user.id, raw.locale.value))

    def locale_of(self, guild_id: int) -> str | None:
        guild = self.get_guild(guild_id)
        return guild.preferred_locale.value if guild else None


@lru_cache(maxsize=256)
def _takes(method: Callable[..., object], count: int) -> bool:
    """Returns whether a route's method takes `count` arguments from a button's id.

    An outdated button may carry a different number.
    """
    try:
        inspect.signature(method).bind("cog", "interaction", *range(count))
    except TypeError:
        return False
    return True


async def reply_to_error(interaction: Interaction, error: BaseException) -> None:
    """Tells the person what went wrong with their command or press, and logs it unless it was their mistake."""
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
