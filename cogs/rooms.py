"""Events after which a member room's lock or its place on the list may need attention."""

from __future__ import annotations

import discord
from discord.ext import commands

from triadbot.ui.bot import TriadBot
from triadbot.ui.cog import Feature


class Rooms(Feature):
    @commands.Cog.listener()
    async def on_member_update(self, _before: discord.Member, after: discord.Member) -> None:
        """With the bot's intents, this comes only for its own roles."""
        if after.guild.id in self.parts.rooms.owed:
            self.parts.tasks.start(self.parts.rooms.restore(after.guild.id), f"Unlocking the rooms of {after.guild.id}")

    @commands.Cog.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self.parts.rooms.listed(channel.guild)


async def setup(bot: TriadBot) -> None:
    await bot.add_cog(Rooms(bot))
