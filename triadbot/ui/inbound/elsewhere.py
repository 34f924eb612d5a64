"""For a command that finds no game where it is given: the person's match may be in a thread, or wait for its time."""

from __future__ import annotations

from triadbot.errors import PlayerError
from triadbot.language import tr
from triadbot.play.appointments import Appointments
from triadbot.play.live import Index
from triadbot.store.records import NO_SERVER
from triadbot.ui.inbound.interaction import Interaction
from triadbot.ui.words import lines, stamp

_MOST_NAMED = 10


async def point_to_matches(live: Index, appointments: Appointments, interaction: Interaction) -> None:
    """Raises PlayerError, saying where they are, if the person has any in this server."""
    place = interaction.place
    if place.guild_id == NO_SERVER:
        return
    places = [game.record.place for game in live.of_person(interaction.user_id) if game.format.is_match]
    told = [
        tr("Your match is in {thread}. Use this there.", thread=f"<#{each.channel_id}>")
        for each in places
        if each.guild_id == place.guild_id
    ]
    told += [
        tr("Your match in {thread} starts {soon}.", thread=f"<#{plan.venue_id}>", soon=stamp(plan.starts_at or 0))
        for plan in await appointments.at(place, interaction.user_id)
    ]
    if told:
        raise PlayerError(lines(*told[:_MOST_NAMED]))


async def resign_before_its_time(appointments: Appointments, interaction: Interaction) -> bool:
    """Calls off the one appointment that waits for the person right here, if there is just one."""
    plans = await appointments.at(interaction.place, interaction.user_id)
    here = [plan for plan in plans if plan.venue_id == interaction.place.channel_id]
    if len(here) == 1:
        await appointments.call_off(here[0], interaction.player)
        await interaction.acknowledge()
    return len(here) == 1
