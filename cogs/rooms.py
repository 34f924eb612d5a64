"""Unlocks member rooms that were left locked after a Death Match, as soon as an event makes that possible.

A member room is a channel that is hidden from a Death Match's players while they play. This cog also takes a deleted
channel off the list of member rooms.
"""

from __future__ import annotations

from dataclasses import dataclass

import discord
from discord.ext import commands

from triadbot.chat.bot import TriadBot
from triadbot.chat.gateway import GatewayCheck
from triadbot.features.rooms import RoomsFeature
from triadbot.features.rooms.locks import RoomLocks
from triadbot.play.tasks import Tasks


@dataclass(eq=False)
class RoomEvents(commands.Cog):
    tasks: Tasks
    gateway: GatewayCheck
    rooms: RoomLocks

    @commands.Cog.listener()
    async def on_shard_ready(self, shard_id: int) -> None:
        for guild_id in await self.rooms.left_locked(self.gateway.only(shard_id).serves):
            self._restore(guild_id)

    @commands.Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        self._restore(guild.id)

    @commands.Cog.listener()
    async def on_guild_available(self, guild: discord.Guild) -> None:
        if guild.id in self.rooms.owed:
            self._restore(guild.id)

    @commands.Cog.listener("on_guild_channel_update")
    @commands.Cog.listener("on_guild_role_update")
    # With the bot's intents, Discord sends this event only when the bot's own member changes.
    @commands.Cog.listener("on_member_update")
    async def on_permissions_change(
        self, _before: object, after: discord.Role | discord.Member | discord.abc.GuildChannel
    ) -> None:
        await self.on_guild_available(after.guild)

    @commands.Cog.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self.rooms.listed(channel.guild)

    def _restore(self, guild_id: int) -> None:
        self.tasks.start(self.rooms.restore(guild_id), f"Unlocking the rooms of server {guild_id}")


async def setup(bot: TriadBot) -> None:
    parts = bot.parts
    await bot.add_cogs(RoomEvents(parts.tasks, parts.gateway, parts.feature(RoomsFeature).locks))
