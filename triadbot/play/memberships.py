"""Which servers the bot is in, and what their members are called.

A server's data is dropped some time after the bot has left it.
"""

from __future__ import annotations

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass

from triadbot.play.clock import Clock
from triadbot.store import once, people, servers
from triadbot.store.database import Database, StoreError
from triadbot.store.records import Player, Shards


@dataclass(frozen=True, slots=True)
class Memberships:
    db: Database
    clock: Clock

    async def catch_up(self, shards: Shards, present: Collection[int]) -> list[int]:
        """Notes the servers that were joined or left while these shards were down. Returns those that were left."""
        return await self.db.write(servers.take_roll, present, shards.serves, self.clock.now())

    async def joined(self, guild_id: int) -> bool:
        """Says whether the server is still to be greeted. The event can come twice."""
        await self.db.write(servers.set_left, guild_id, None)
        return await self.db.write(once.claim, f"hello:{guild_id}", self.clock.now())

    async def saw(self, guild_id: int, player: Player) -> None:
        """Rankings use the name last seen. Nothing is stored about someone who has not played there."""
        with suppress(StoreError):
            if await self.db.read(people.is_renamed, guild_id, player):
                await self.db.write(people.rename, guild_id, player)

    async def left(self, guild_id: int) -> None:
        await self.db.write(servers.set_left, guild_id, self.clock.now())
        await self.db.write(once.give_back, f"hello:{guild_id}")
