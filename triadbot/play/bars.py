"""Tracks whom each server has barred from its games. The list is in memory, so checking a call needs no query."""

from __future__ import annotations

import asyncio

from triadbot.errors import PlayerError
from triadbot.language import tr
from triadbot.store import people
from triadbot.store.database import Database
from triadbot.store.records import Shards


class Bars:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._barred: set[tuple[int, int]] = set()
        """This holds pairs of a server's id and a person's."""
        self._served = Shards()
        self._changing = asyncio.Lock()

    async def load(self, served: Shards) -> None:
        """Loads who is barred from the database.

        The lists of the servers that this process serves then stay up to date, since no other process changes them.
        """
        self._served, self._barred = served, await self._db.read(people.all_bars)

    async def set(self, guild_id: int, user_id: int, *, barred: bool) -> None:
        async with self._changing:
            await self._db.write(people.set_barred, guild_id, user_id, barred)
            (self._barred.add if barred else self._barred.discard)((guild_id, user_id))

    def of_server(self, guild_id: int) -> list[int]:
        return sorted(user_id for server_id, user_id in self._barred if server_id == guild_id)

    def is_barred(self, guild_id: int, user_id: int | None) -> bool:
        """Says whether a person is barred from a server that this process serves."""
        return (guild_id, user_id) in self._barred

    def check(self, guild_id: int, user_id: int) -> None:
        """Raises PlayerError, worded for the person themselves, if they are barred from the server."""
        if self.is_barred(guild_id, user_id):
            raise _refusal()

    async def check_anywhere(self, guild_id: int, user_id: int) -> None:
        """Raises PlayerError if a person is barred from a server, even one that another process serves."""
        if self._served.serves(guild_id):
            self.check(guild_id, user_id)
        elif await self._db.read(people.is_barred, guild_id, user_id):
            raise _refusal()

    def check_player(self, guild_id: int, user_id: int) -> None:
        """Raises PlayerError, worded for whoever wants to add this player, if the player is barred from the server."""
        if self.is_barred(guild_id, user_id):
            raise PlayerError(tr("{player} is barred from this server's games.", player=f"<@{user_id}>"))


def _refusal() -> PlayerError:
    return PlayerError(tr("An admin has barred you from this server's games."))
