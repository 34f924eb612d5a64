"""Whether someone can play a match in the channel where it is asked for."""

from __future__ import annotations

from contextlib import suppress

import discord

from triadbot.errors import PlayerError
from triadbot.language import tr
from triadbot.play.display import GoneError
from triadbot.ui.inbound.interaction import Interaction
from triadbot.ui.lookups import can_see
from triadbot.ui.outbound.failures import reaching_discord
from triadbot.ui.words import plain

Person = discord.User | discord.Member


async def member_of(interaction: Interaction, user_id: int | None) -> discord.Member:
    with suppress(GoneError), reaching_discord():
        if interaction.raw.guild and user_id:
            return await interaction.raw.guild.fetch_member(user_id)
    raise PlayerError(tr("The other player is no longer in this server."))


async def check_can_join(interaction: Interaction, person: Person, channel: object = None) -> None:
    """`channel` is where they would play, if that is not where the command was given."""
    name, channel = plain(person.display_name), channel or interaction.raw.channel
    if person.bot:
        raise PlayerError(
            tr("**{name}** is a bot, and can't play. For a match against the AI, use `/play`.", name=name)
        )
    if interaction.place.without_bot:
        # The bot can't know who is in such a chat.
        return
    if not isinstance(person, discord.Member):
        raise PlayerError(tr("**{name}** is not in this server.", name=name))
    if isinstance(channel, discord.abc.GuildChannel | discord.Thread) and not await can_see(channel, person):
        raise PlayerError(tr("**{name}** can't see this channel. Try one that you share.", name=name))
