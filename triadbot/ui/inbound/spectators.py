"""Who may look at a match that they did not play in."""

from __future__ import annotations

import discord

from triadbot.store.records import NO_SERVER, Place
from triadbot.ui.inbound.interaction import Interaction
from triadbot.ui.lookups import can_see, channel_in
from triadbot.ui.outbound.failures import if_possible


async def may_watch(interaction: Interaction, place: Place) -> bool:
    """Whether they are where it was played, or can see that place in this server and it is no private thread."""
    if interaction.place.channel_id == place.channel_id:
        return True
    guild, member = interaction.raw.guild, interaction.raw.user
    if place.guild_id == NO_SERVER or not guild or guild.id != place.guild_id or not isinstance(member, discord.Member):
        return False
    with if_possible():
        channel = await channel_in(guild, place.channel_id)
        is_private = isinstance(channel, discord.Thread) and channel.is_private()
        return not is_private and await can_see(channel, member)
    return False
