"""Follows the bot's own ups and downs: shards that connect or drop, servers and channels that come or go, outages."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import discord
from discord.ext import commands
from discord.ext.tasks import loop

from triadbot.chat.bot import TriadBot
from triadbot.chat.failures import if_possible
from triadbot.chat.gateway import GatewayCheck
from triadbot.chat.permissions import TO_PLAY, bot_lacks
from triadbot.chat.sender import Sender
from triadbot.features.help.topics import greeting
from triadbot.features.servers.memberships import Memberships
from triadbot.play.agenda import Agenda
from triadbot.play.display import Gone
from triadbot.play.games import Games
from triadbot.play.live import LiveGame
from triadbot.play.outages import Outages
from triadbot.play.settings import Languages
from triadbot.play.tasks import Clock, Tasks


@dataclass(eq=False)
class LifecycleEvents(commands.Cog):
    bot: TriadBot
    clock: Clock
    tasks: Tasks
    languages: Languages
    agenda: Agenda
    games: Games
    gateway: GatewayCheck
    sender: Sender
    memberships: Memberships

    @commands.Cog.listener()
    async def on_shard_connect(self, shard_id: int) -> None:
        self.gateway.identified(shard_id)

    @commands.Cog.listener()
    async def on_shard_disconnect(self, shard_id: int) -> None:
        self.gateway.dropped(shard_id)

    @commands.Cog.listener()
    async def on_shard_resumed(self, shard_id: int) -> None:
        self.gateway.resumed(shard_id)

    @commands.Cog.listener()
    async def on_shard_ready(self, shard_id: int) -> None:
        """Resumes the games and the agenda of the shard's servers. It may run again after a reconnection."""
        shard = self.gateway.only(shard_id)
        self.gateway.ready(shard_id)
        self.games.resume(shard)
        self.agenda.start(shard)
        present = {guild.id for guild in self.bot.guilds if shard.serves(guild.id)}
        for guild_id in await self.memberships.catch_up(shard, present):
            self._lose_channels(self.games.live.in_server(guild_id), Gone.NOT_IN_THE_SERVER)

    @commands.Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        channels = (each for each in (guild.system_channel, *guild.text_channels) if each)
        channel = next((each for each in channels if not bot_lacks(each, TO_PLAY)), None)
        if await self.memberships.joined(guild.id) and channel:
            with if_possible(), self.languages.in_channel(guild.id):
                await self.sender.send(channel.id, greeting("hello"))

    @commands.Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        self.sender.note_left(guild)
        self._lose_channels(self.games.live.in_server(guild.id), Gone.NOT_IN_THE_SERVER)
        await self.memberships.left(guild.id)

    @commands.Cog.listener()
    async def on_guild_unavailable(self, guild: discord.Guild) -> None:
        self.gateway.server_lost(guild.id)

    @commands.Cog.listener()
    async def on_guild_available(self, guild: discord.Guild) -> None:
        self.gateway.server_back(guild.id)
        self.agenda.wake_at(self.clock.now())

    @commands.Cog.listener()
    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        self._lose_channels(self.games.live.in_channel(event.thread_id), Gone.CHANNEL)

    @commands.Cog.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        for channel_id in (channel.id, *(each.id for each in channel.guild.threads if each.parent_id == channel.id)):
            self._lose_channels(self.games.live.in_channel(channel_id), Gone.CHANNEL)

    def _lose_channels(self, games: Iterable[LiveGame], why: str) -> None:
        for game in games:
            self.tasks.start(self.games.lose_channel(game, why), f"Abandoning {game}")


@dataclass(eq=False)
class OutageChecks(commands.Cog):
    """Keeps checking that the bot is up, for as long as any run is being timed."""

    outages: Outages

    async def cog_load(self) -> None:
        self.outages.check_now = self._check_now
        self._check_now()

    async def cog_unload(self) -> None:
        self.outages.check_now = lambda: None
        self.checking.cancel()

    @loop()
    async def checking(self) -> None:
        if seconds := await self.outages.check():
            self.checking.change_interval(seconds=seconds)
        else:
            self.checking.stop()

    def _check_now(self) -> None:
        if self.checking.is_running():
            self.checking.restart()
        else:
            self.checking.start()


async def setup(bot: TriadBot) -> None:
    parts = bot.parts
    await bot.add_cogs(
        LifecycleEvents(
            bot,
            parts.clock,
            parts.tasks,
            parts.languages,
            parts.agenda,
            parts.games,
            parts.gateway,
            parts.sender,
            Memberships(parts.db, parts.clock),
        ),
        OutageChecks(parts.games.outages),
    )
