"""Which language to speak. The choices are kept in memory, so that no press waits for a query."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from contextlib import AbstractContextManager

from triadbot.game.actions import MINUTE
from triadbot.language import language_for, speaking, spoken
from triadbot.play.clock import Clock
from triadbot.play.tasks import Tasks
from triadbot.store import languages as stored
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
            self._people, self._servers = await self._db.read(stored.all_chosen)

    def of_person(self, user_id: int, locale: str | None) -> str:
        # A person may have made their choice in a server that another process serves.
        if self._shared and self._clock.now() - self._loaded_at > RELOADED_EVERY:
            self._loaded_at = self._clock.now()
            self._tasks.start(self.load(), "Loading the languages")
        return language_for(self._people.get(user_id, locale))

    def of_channel(self, guild_id: int) -> str:
        """The server's. Outside a server it is the one being spoken, which is that of whoever asked."""
        if guild_id == NO_SERVER:
            return spoken()
        return language_for(self._servers.get(guild_id) or self._locale_of(guild_id))

    def in_channel(self, guild_id: int) -> AbstractContextManager[None]:
        """Word what a whole channel will see inside this."""
        return speaking(self.of_channel(guild_id))

    def chosen_by_person(self, user_id: int) -> str | None:
        return self._people.get(user_id)

    def chosen_by_server(self, guild_id: int) -> str | None:
        return self._servers.get(guild_id)

    async def choose_for_person(self, user_id: int, language: str | None) -> None:
        """With None, they follow Discord's setting again."""
        async with self._changing:
            await self._db.write(stored.choose_for_person, user_id, language)
            _note(self._people, user_id, language)

    async def choose_for_server(self, guild_id: int, language: str | None) -> None:
        async with self._changing:
            await self._db.write(stored.choose_for_server, guild_id, language)
            _note(self._servers, guild_id, language)


def _note(chosen: dict[int, str], holder_id: int, language: str | None) -> None:
    if language:
        chosen[holder_id] = language
    else:
        chosen.pop(holder_id, None)
