"""Who may look at a match that they did not play in."""

from __future__ import annotations

import discord

from triadbot.store.records import NO_SERVER, Place
from triadbot.ui.inbound.interaction import Interaction
from triadbot.ui.outbound.failures import if_possible


async def may_watch(interaction: Interaction, place: Place) -> bool:
    """Whether they are where it was played, or can see that place in this server and it is no private thread."""
    if interaction.place.channel_id == place.channel_id:
        return True
    guild, member = interaction.raw.guild, interaction.raw.user
    if place.guild_id == NO_SERVER or not guild or guild.id != place.guild_id or not isinstance(member, discord.Member):
        return False
    with if_possible():
        # An archived thread is not cached.
        channel = guild.get_channel_or_thread(place.channel_id) or await guild.fetch_channel(place.channel_id)
        if isinstance(channel, discord.Thread):
            return not channel.is_private() and bool(
                channel.parent and channel.parent.permissions_for(member).view_channel
            )
        return channel.permissions_for(member).view_channel
    return False
