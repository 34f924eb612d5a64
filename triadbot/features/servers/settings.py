"""Reads and changes what `/setup` sets."""

from __future__ import annotations

from dataclasses import dataclass

from triadbot.features.daily import scoreboard_queries, settings
from triadbot.features.daily.settings import DailySettings
from triadbot.features.matches import queries as matches_queries
from triadbot.features.matches.queries import MatchSettings
from triadbot.features.rooms import queries as rooms_queries
from triadbot.features.schedules import queries
from triadbot.features.schedules.queries import Schedule
from triadbot.game.daily import oldest_open
from triadbot.play.clock import Clock
from triadbot.store import people
from triadbot.store.database import Database


@dataclass(frozen=True, slots=True)
class Overview:
    matches: MatchSettings
    daily: DailySettings
    schedules: list[Schedule]
    still_locked: set[int]
    """Rooms that could not be unlocked."""
    excluded: list[str]


@dataclass(frozen=True, slots=True)
class ServerSettings:
    db: Database
    clock: Clock

    async def overview(self, guild_id: int) -> Overview:
        return Overview(
            await self.matches(guild_id),
            await self.daily(guild_id),
            await self.db.read(queries.of_server, guild_id),
            {lock.channel_id for lock in await self.db.read(rooms_queries.unheld, guild_id)},
            list((await self.db.read(people.excluded_from, guild_id)).values()),
        )

    async def matches(self, guild_id: int) -> MatchSettings:
        return await self.db.read(matches_queries.match_settings, guild_id)

    async def set_matches(self, guild_id: int, settings: MatchSettings) -> None:
        await self.db.write(matches_queries.set_match_settings, guild_id, settings)

    async def set_room(self, guild_id: int, channel_id: int, *, locked: bool) -> bool:
        """Says whether that changed the list."""
        return await self.db.write(rooms_queries.set_room, guild_id, channel_id, locked)

    async def daily(self, guild_id: int) -> DailySettings:
        return await self.db.read(settings.of_server, guild_id)

    async def change_daily(self, guild_id: int, /, **changes: str | int | None) -> DailySettings:
        """Today's scoreboard and the champion's role follow at once."""
        if changes:
            now = self.clock.now()
            await self.db.write(settings.change_at, guild_id, now, self.clock.zone, **changes)
            await self.db.write(scoreboard_queries.outdate, guild_id, oldest_open(now))
            await self.db.write(scoreboard_queries.outdate_champion, guild_id, now)
        return await self.daily(guild_id)
