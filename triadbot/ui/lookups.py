"""Finding a server's channel, and who can see it. Either may have to ask Discord."""

from __future__ import annotations

from contextlib import suppress

import discord

from triadbot.play.display import GoneError
from triadbot.ui.outbound.failures import reaching_discord


async def channel_in(guild: discord.Guild, channel_id: int) -> discord.abc.GuildChannel | discord.Thread:
    """An archived thread is not in the cache, so it is fetched. Raises UndeliveredError or GoneError."""
    with reaching_discord():
        return guild.get_channel_or_thread(channel_id) or await guild.fetch_channel(channel_id)


async def can_see(channel: discord.abc.GuildChannel | discord.Thread, member: discord.Member) -> bool:
    if isinstance(channel, discord.Thread) and not channel.parent:
        # Its server is another process's, so the parent is not in the cache.
        with reaching_discord():
            held = (await channel.guild.fetch_channel(channel.parent_id)).permissions_for(member)
    else:
        held = channel.permissions_for(member)
    if held.view_channel and isinstance(channel, discord.Thread) and channel.is_private() and not held.manage_threads:
        with suppress(GoneError), reaching_discord():
            return bool(await channel.fetch_member(member.id))
        return False
    return held.view_channel
