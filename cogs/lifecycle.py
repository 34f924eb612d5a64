"""Shards that connect and drop, and servers and channels that come and go."""

from __future__ import annotations

from collections.abc import Iterable

import discord
from discord.ext import commands

from triadbot.play.gone import Gone
from triadbot.play.live import LiveGame
from triadbot.ui.bot import TriadBot
from triadbot.ui.cog import BaseCog
from triadbot.ui.outbound.failures import if_possible
from triadbot.ui.pages.help import greeting
from triadbot.ui.permissions import TO_PLAY, bot_lacks


class LifecycleEvents(BaseCog):
    async def cog_load(self) -> None:
        await super().cog_load()
        self.parts.agenda.unavailable = lambda: [guild.id for guild in self.bot.guilds if guild.unavailable]

    @commands.Cog.listener()
    async def on_shard_connect(self, shard_id: int) -> None:
        self.parts.gateway.identified(shard_id)

    @commands.Cog.listener()
    async def on_shard_disconnect(self, shard_id: int) -> None:
        self.parts.gateway.dropped(shard_id)

    @commands.Cog.listener()
    async def on_shard_resumed(self, shard_id: int) -> None:
        self.parts.gateway.resumed(shard_id)

    @commands.Cog.listener()
    async def on_shard_ready(self, shard_id: int) -> None:
        """This comes again after every failed resume, so all of it is safe to repeat."""
        parts, shard = self.parts, self.parts.gateway.only(shard_id)
        parts.gateway.ready(shard_id)
        parts.games.resume(shard)
        parts.agenda.start(shard)
        present = {guild.id for guild in self.bot.guilds if shard.serves(guild.id)}
        for guild_id in await parts.memberships.catch_up(shard, present):
            self._abandon(parts.games.live.in_server(guild_id), Gone.NOT_IN_THE_SERVER)

    @commands.Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        channels = (each for each in (guild.system_channel, *guild.text_channels) if each)
        channel = next((each for each in channels if not bot_lacks(each, TO_PLAY)), None)
        if await self.parts.memberships.joined(guild.id) and channel:
            with if_possible(), self.parts.languages.in_channel(guild.id):
                await self.parts.sender.send(channel.id, greeting("hello"))

    @commands.Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        self._abandon(self.parts.games.live.in_server(guild.id), Gone.NOT_IN_THE_SERVER)
        await self.parts.memberships.left(guild.id)

    @commands.Cog.listener()
    async def on_guild_unavailable(self, guild: discord.Guild) -> None:
        self.parts.gateway.server_lost(guild.id)

    @commands.Cog.listener()
    async def on_guild_available(self, guild: discord.Guild) -> None:
        self.parts.gateway.server_back(guild.id)
        self.parts.agenda.expect(self.parts.clock.now())

    @commands.Cog.listener()
    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        self._abandon(self.parts.games.live.in_channel(event.thread_id), Gone.CHANNEL)

    @commands.Cog.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        for channel_id in (channel.id, *(each.id for each in channel.guild.threads if each.parent_id == channel.id)):
            self._abandon(self.parts.games.live.in_channel(channel_id), Gone.CHANNEL)

    def _abandon(self, games: Iterable[LiveGame], why: str) -> None:
        # A Daily can go on anywhere else.
        for game in (game for game in games if not game.format.private):
            self.parts.tasks.start(self.parts.games.abandon(game, why), f"Abandoning {game}")


async def setup(bot: TriadBot) -> None:
    await bot.add_cog(LifecycleEvents(bot))
