"""Which servers the bot is in.

A server's data is dropped some time after the bot has left it.
"""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass

from triadbot.play.clock import Clock
from triadbot.store import once, servers
from triadbot.store.database import Database
from triadbot.store.records import Shards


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

    async def left(self, guild_id: int) -> None:
        await self.db.write(servers.set_left, guild_id, self.clock.now())
        await self.db.write(once.give_back, f"hello:{guild_id}")
