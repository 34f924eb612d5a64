"""Looks up and stores the language, the time zone and the look of the cards for a person or a server."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import tzinfo

from triadbot.game.actions import MINUTE
from triadbot.game.cards import Look
from triadbot.game.days import zone_of
from triadbot.game.designs import Design
from triadbot.language import language_for, speaking, spoken
from triadbot.play.games import Games
from triadbot.play.tasks import Clock, Tasks
from triadbot.store import people
from triadbot.store.database import Database
from triadbot.store.records import NO_SERVER

RELOADED_EVERY = 2 * MINUTE


class Languages:
    def __init__(
        self, db: Database, clock: Clock, tasks: Tasks, locale_of: Callable[[int], str | None], *, shared: bool = False
    ) -> None:
        """`locale_of` gives a server's locale in Discord. `shared` says that other processes use the database too."""
        self._db, self._clock, self._tasks, self._locale_of, self._shared = db, clock, tasks, locale_of, shared
        self._people: dict[int, str] = {}
        self._servers: dict[int, str] = {}
        self._loaded_at = clock.now()
        self._changing = asyncio.Lock()

    async def load(self) -> None:
        async with self._changing:
            self._people, self._servers = await self._db.read(people.all_chosen)

    def of_person(self, user_id: int, locale: str | None) -> str:
        # A person may have made their choice in a server that another process serves.
        if self._shared and self._clock.now() - self._loaded_at > RELOADED_EVERY:
            self._loaded_at = self._clock.now()
            self._tasks.start(self.load(), "Loading the languages")
        return language_for(self._people.get(user_id, locale))

    def of_channel(self, guild_id: int) -> str:
        """Returns a server's language. Outside a server, it returns the language of whoever is being answered."""
        if guild_id == NO_SERVER:
            return spoken()
        return language_for(self._servers.get(guild_id) or self._locale_of(guild_id))

    def in_channel(self, guild_id: int) -> AbstractContextManager[None]:
        """Makes the text that is worded inside this block come out in the server's language."""
        return speaking(self.of_channel(guild_id))

    def chosen_by_person(self, user_id: int) -> str | None:
        return self._people.get(user_id)

    def chosen_by_server(self, guild_id: int) -> str | None:
        return self._servers.get(guild_id)

    async def choose_for_person(self, user_id: int, language: str | None) -> None:
        """Stores a person's language. With None, their setting in Discord applies again."""
        async with self._changing:
            await self._db.write(people.choose_for_person, user_id, language)
            _note(self._people, user_id, language)

    async def choose_for_server(self, guild_id: int, language: str | None) -> None:
        async with self._changing:
            await self._db.write(people.choose_for_server, guild_id, language)
            _note(self._servers, guild_id, language)


def _note(chosen: dict[int, str], holder_id: int, language: str | None) -> None:
    if language:
        chosen[holder_id] = language
    else:
        chosen.pop(holder_id, None)


@dataclass(frozen=True, slots=True)
class Calendars:
    db: Database
    clock: Clock

    def zone(self, chosen: str | None) -> tzinfo:
        return zone_of(chosen) if chosen else self.clock.zone

    async def server_zone(self, guild_id: int) -> tzinfo:
        if guild_id == NO_SERVER:
            return self.clock.zone
        return self.zone(await self.db.read(people.zone_of_server, guild_id))

    async def zone_of_days(self, user_id: int, guild_id: int) -> tzinfo:
        """Returns the time zone whose midnight starts each day and week: the server's, or outside one the person's."""
        return await (self.usual_zone(user_id, guild_id) if guild_id == NO_SERVER else self.server_zone(guild_id))

    async def usual_zone(self, user_id: int, guild_id: int) -> tzinfo:
        """Returns the zone for a time that someone types, which is their own or else the server's."""
        own = await self.db.read(people.zone_of_person, user_id)
        return zone_of(own) if own else await self.server_zone(guild_id)


@dataclass(frozen=True, slots=True)
class Looks:
    db: Database
    games: Games

    async def wanted_by(self, user_id: int, design: Design | None = None) -> Look:
        return Look(marks=await self.db.read(people.is_colourblind, user_id), design=design)

    async def choose_marks(self, user_id: int, wanted: bool) -> None:
        """Stores whether a person wants colour-blind marks, and applies that to their games in play."""
        await self.db.write(people.set_colourblind, user_id, wanted)
        await self.games.refresh_all(user_id)
