"""The `timezone` and `remind` options of `/settings`."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import tzinfo

from triadbot.chat.interaction import Interaction
from triadbot.chat.times import read_time_of_day, read_zone, zone_named, zone_understood
from triadbot.chat.words import lines
from triadbot.errors import PlayerError
from triadbot.features.daily.reminders import MOST_UNPLAYED_DAYS, Reminders
from triadbot.game.days import write_time
from triadbot.language import tr, tr_as
from triadbot.play.display import GoneError
from triadbot.play.settings import Calendars


@dataclass(frozen=True, slots=True)
class OwnTimesOptions:
    calendars: Calendars
    reminders: Reminders

    async def apply(self, interaction: Interaction, timezone: str | None, remind: str | None) -> None:
        """If either can't be read, neither is changed."""
        user_id, zone = interaction.user_id, read_zone(timezone) if timezone else None
        stops = remind is not None and remind.strip().casefold() in ("off", tr_as("typed to stop reminders", "off"))
        if remind and not stops:
            await self._start(interaction, timezone, remind)
        elif zone:
            await self.reminders.set_zone(user_id, zone)
        if stops:
            await self.reminders.stop(user_id)

    async def in_words(self, user_id: int) -> str:
        own = await self.reminders.of_person(user_id)
        return lines(self._zone_line(own.zone), _reminder_line(own.minute))

    async def _start(self, interaction: Interaction, timezone: str | None, remind: str) -> None:
        user_id, own = interaction.user_id, (await self.reminders.of_person(interaction.user_id)).zone
        usual = await self.calendars.usual_zone(user_id, interaction.place.guild_id)
        when = read_time_of_day(remind, timezone, usual)
        try:
            await self.reminders.start(user_id, when.minute)
        except GoneError as error:
            raise PlayerError(tr("Discord won't let me open a DM with you, so I can't remind you.")) from error
        # The time is kept in the zone in which it was meant, which may be the server's.
        if zone_named(remind, timezone) or (not own and when.zone != self.calendars.clock.zone):
            await self.reminders.set_zone(user_id, when.zone)

    def _zone_line(self, zone: tzinfo | None) -> str:
        clock = self.calendars.clock
        if zone:
            return tr("Your time zone is {zone}.", zone=zone_understood(zone, clock.now()))
        return tr(
            "You have no time zone, so outside a server I use {zone}.", zone=zone_understood(clock.zone, clock.now())
        )


def _reminder_line(minute: int | None) -> str:
    if minute is None:
        return tr("The Daily's reminder is **off**. Give `remind` a time of day for one.")
    return tr(
        "If you have not played the Daily by **{time}**, I remind you by DM. That ends after {days} unplayed days, "
        "if Discord refuses my DM, or with `remind: off`.",
        time=write_time(minute),
        days=MOST_UNPLAYED_DAYS,
    )
