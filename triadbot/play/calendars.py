"""Whose zone applies, and so which Daily it is. The operator's zone stands in wherever none has been chosen."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import tzinfo

from triadbot.game.daily import day_at
from triadbot.game.days import zone_of
from triadbot.play.clock import Clock
from triadbot.store import languages
from triadbot.store.database import Database
from triadbot.store.records import NO_SERVER


@dataclass(frozen=True, slots=True)
class Calendars:
    db: Database
    clock: Clock

    def zone(self, chosen: str | None) -> tzinfo:
        return zone_of(chosen) if chosen else self.clock.zone

    async def server_zone(self, guild_id: int) -> tzinfo:
        if guild_id == NO_SERVER:
            return self.clock.zone
        return self.zone(await self.db.read(languages.zone_of_server, guild_id))

    async def usual_zone(self, user_id: int, guild_id: int) -> tzinfo:
        """For a time that someone types: their own zone, else the server's."""
        own = await self.db.read(languages.zone_of_person, user_id)
        return zone_of(own) if own else await self.server_zone(guild_id)

    async def daily_zone(self, user_id: int, guild_id: int) -> tzinfo:
        """For the Daily: the server's zone, or outside a server the person's."""
        return await (self.usual_zone(user_id, guild_id) if guild_id == NO_SERVER else self.server_zone(guild_id))

    async def today(self, user_id: int, guild_id: int) -> int:
        zone = await self.daily_zone(user_id, guild_id)
        return day_at(self.clock.now(), zone)
