"""Who may answer a puzzle, from its own channel or from anywhere else."""

from __future__ import annotations

import asyncio
from contextlib import suppress

import discord

from triadbot.errors import PlayerError
from triadbot.language import tr
from triadbot.play.display import GoneError
from triadbot.play.puzzles import Puzzles, hosting_of
from triadbot.store.records import NO_SERVER, Record
from triadbot.ui.inbound.interaction import Interaction
from triadbot.ui.lookups import can_see, channel_in
from triadbot.ui.outbound.failures import reaching_discord


class NotOpenError(PlayerError):
    """A puzzle that the person can see, but may not enter."""


def no_puzzle(interaction: Interaction) -> PlayerError:
    if interaction.place.guild_id == NO_SERVER:
        return PlayerError(
            tr("I found no puzzle that is open to you. Press **Answer** on its post, or start one with `/puzzle`.")
        )
    return PlayerError(tr("I found no puzzle that is open to you in this server. Post one with `/puzzle`."))


async def check_entrant(puzzles: Puzzles, interaction: Interaction, record: Record) -> None:
    """Raises PlayerError, unless the person can see the puzzle, holds its role and is not its host."""
    is_here = record.place.channel_id == interaction.place.channel_id
    person = interaction.raw.user if is_here else await _onlooker(interaction, record)
    if not person:
        raise no_puzzle(interaction)
    if not (hosting := hosting_of(record)):
        return
    if await puzzles.is_host(record.id, person.id):
        raise NotOpenError(tr("You set this puzzle and have seen its answers, so you can't enter it."))
    if hosting.role_id and not (isinstance(person, discord.Member) and person.get_role(hosting.role_id)):
        # A role's mention is drawn only in its own server.
        if interaction.place.guild_id != record.place.guild_id:
            raise NotOpenError(tr("That puzzle is only for holders of the role that its post names."))
        raise NotOpenError(tr("This puzzle is only for holders of {role}.", role=f"<@&{hosting.role_id}>"))


async def open_to(puzzles: Puzzles, interaction: Interaction) -> list[Record]:
    """The puzzles elsewhere that the person may answer. Raises PlayerError, saying why, if there is none."""
    near = await puzzles.near(interaction.place, interaction.user_id)
    refusals = await asyncio.gather(*(_refusal(puzzles, interaction, record) for record in near))
    if allowed := [record for record, refusal in zip(near, refusals, strict=True) if not refusal]:
        return allowed
    raise next((each for each in refusals if isinstance(each, NotOpenError)), no_puzzle(interaction))


async def _refusal(puzzles: Puzzles, interaction: Interaction, record: Record) -> PlayerError | None:
    try:
        await check_entrant(puzzles, interaction, record)
    except PlayerError as refusal:
        return refusal
    return None


async def _onlooker(interaction: Interaction, record: Record) -> discord.Member | None:
    """The person as a member of the puzzle's server, if they can see its channel."""
    raw, place = interaction.raw, record.place
    if place.guild_id == NO_SERVER or interaction.place.guild_id not in (NO_SERVER, place.guild_id):
        return None
    with suppress(GoneError), reaching_discord():
        # Another process may serve that server, so that nothing of it is in the cache.
        guild = raw.client.get_guild(place.guild_id) or await raw.client.fetch_guild(place.guild_id)
        is_member = isinstance(raw.user, discord.Member) and interaction.place.guild_id == guild.id
        member = raw.user if is_member else await guild.fetch_member(interaction.user_id)
        channel = await channel_in(guild, place.channel_id)
        if isinstance(member, discord.Member) and await can_see(channel, member):
            return member
    return None
