"""Events after which a lock that outlasted its match can be lifted, or a member room is gone."""

from __future__ import annotations

import discord
from discord.ext import commands

from triadbot.ui.bot import TriadBot
from triadbot.ui.cog import BaseCog


class RoomEvents(BaseCog):
    @commands.Cog.listener()
    async def on_shard_ready(self, shard_id: int) -> None:
        for guild_id in await self.parts.rooms.left_locked(self.parts.gateway.only(shard_id).serves):
            self._restore(guild_id)

    @commands.Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        self._restore(guild.id)

    @commands.Cog.listener()
    async def on_guild_available(self, guild: discord.Guild) -> None:
        if guild.id in self.parts.rooms.owed:
            self._restore(guild.id)

    @commands.Cog.listener("on_guild_channel_update")
    @commands.Cog.listener("on_guild_role_update")
    # With the bot's intents, this one comes only for its own roles.
    @commands.Cog.listener("on_member_update")
    async def on_permissions_change(
        self, _before: object, after: discord.Role | discord.Member | discord.abc.GuildChannel
    ) -> None:
        await self.on_guild_available(after.guild)

    @commands.Cog.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self.parts.rooms.listed(channel.guild)

    def _restore(self, guild_id: int) -> None:
        self.parts.tasks.start(self.parts.rooms.restore(guild_id), f"Unlocking the rooms of server {guild_id}")


async def setup(bot: TriadBot) -> None:
    await bot.add_cog(RoomEvents(bot))
