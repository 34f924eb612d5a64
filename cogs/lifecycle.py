"""Shards that connect and drop, and servers and channels that come and go."""

from __future__ import annotations

from collections.abc import Iterable

import discord
from discord.ext import commands

from triadbot.play.live import LiveGame
from triadbot.store import once, rooms, servers
from triadbot.ui.bot import TriadBot
from triadbot.ui.cog import Feature
from triadbot.ui.outbound.failures import if_possible
from triadbot.ui.pages.help import greeting
from triadbot.ui.permissions import TO_PLAY, bot_lacks

_REMOVED = "I am not in the server"
_DELETED = "the channel has been deleted"


class Lifecycle(Feature):
    async def cog_unload(self) -> None:
        self.parts.agenda.stop()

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
        await parts.sweep.run()
        for guild_id in {lock.guild_id for lock in await parts.db.read(rooms.unheld) if shard.serves(lock.guild_id)}:
            self._restore_rooms(guild_id)
        present = {guild.id for guild in self.bot.guilds if shard.serves(guild.id)}
        for guild_id in await parts.db.write(servers.take_roll, present, shard.serves, parts.clock.now()):
            self._abandon(parts.games.live.in_server(guild_id), _REMOVED)

    @commands.Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        await self.parts.db.write(servers.set_left, guild.id, None)
        self._restore_rooms(guild.id)
        channels = (each for each in (guild.system_channel, *guild.text_channels) if each)
        channel = next((each for each in channels if not bot_lacks(each, TO_PLAY)), None)
        is_first = await self.parts.db.write(once.claim, f"hello:{guild.id}", self.parts.clock.now())
        if channel and is_first:
            with if_possible():
                await self.parts.sender.send(channel.id, greeting("hello"))

    @commands.Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        self._abandon(self.parts.games.live.in_server(guild.id), _REMOVED)
        await self.parts.db.write(servers.set_left, guild.id, self.parts.clock.now())
        await self.parts.db.write(once.give_back, f"hello:{guild.id}")

    @commands.Cog.listener()
    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        self._abandon(self.parts.games.live.in_channel(event.thread_id), _DELETED)

    @commands.Cog.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        for channel_id in (channel.id, *(each.id for each in channel.guild.threads if each.parent_id == channel.id)):
            self._abandon(self.parts.games.live.in_channel(channel_id), _DELETED)

    @commands.Cog.listener("on_guild_channel_update")
    @commands.Cog.listener("on_guild_role_update")
    async def on_permissions_change(self, _before: object, after: discord.Role | discord.abc.GuildChannel) -> None:
        await self.on_guild_available(after.guild)

    @commands.Cog.listener()
    async def on_guild_available(self, guild: discord.Guild) -> None:
        if guild.id in self.parts.rooms.owed:
            self._restore_rooms(guild.id)

    def _restore_rooms(self, guild_id: int) -> None:
        self.parts.tasks.start(self.parts.rooms.restore(guild_id), f"Unlocking the rooms of server {guild_id}")

    def _abandon(self, games: Iterable[LiveGame], why: str) -> None:
        # A Daily can go on anywhere else.
        for game in (game for game in games if not game.format.private):
            self.parts.tasks.start(self.parts.games.abandon(game, why), f"Abandoning {game}")


async def setup(bot: TriadBot) -> None:
    await bot.add_cog(Lifecycle(bot))
