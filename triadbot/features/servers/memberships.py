"""Records which servers the bot is in, so that a server's data can be dropped some time after the bot has left."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import asdict, dataclass

from sqlalchemy import Connection, insert, select, update

from triadbot.features.matches.queries import MatchSettings
from triadbot.play.tasks import Clock
from triadbot.store import once
from triadbot.store.database import Database
from triadbot.store.records import Shards
from triadbot.store.tables import servers, upsert


@dataclass(frozen=True, slots=True)
class Memberships:
    db: Database
    clock: Clock

    async def catch_up(self, shards: Shards, present: Collection[int]) -> list[int]:
        """Records which servers the bot joined or left while these shards were down. Returns the servers that it left.

        `present` holds the ids of the servers that the bot is in now.
        """
        return await self.db.write(take_roll, present, shards.serves, self.clock.now())

    async def joined(self, guild_id: int) -> bool:
        """Records that the bot has joined a server. Returns False if Discord has reported this join before."""
        await self.db.write(set_left, guild_id, None)
        return await self.db.write(once.claim, f"hello:{guild_id}", self.clock.now())

    async def left(self, guild_id: int) -> None:
        await self.db.write(set_left, guild_id, self.clock.now())
        await self.db.write(once.give_back, f"hello:{guild_id}")


def set_left(db: Connection, guild_id: int, left_at: int | None) -> None:
    """Records when the bot left a server. A `left_at` of None records that the bot is in it."""
    upsert(db, servers, {"guild_id": guild_id, "left_at": left_at, **asdict(MatchSettings())}, {"left_at": left_at})


def take_roll(db: Connection, present: Collection[int], in_shard: Callable[[int], bool], now: int) -> list[int]:
    """Records that the bot is in the `present` servers, and has left every other known server that is `in_shard`.

    Returns the ids of the servers that were not yet recorded as left.
    """
    known = {row.guild_id: row.left_at for row in db.execute(select(servers)) if in_shard(row.guild_id)}
    if new := [{"guild_id": guild_id, **asdict(MatchSettings())} for guild_id in present if guild_id not in known]:
        db.execute(insert(servers), new)
    changed = [guild_id for guild_id, left_at in known.items() if (left_at is None) != (guild_id in present)]
    for guild_id in changed:
        db.execute(update(servers).filter_by(guild_id=guild_id).values(left_at=None if guild_id in present else now))
    return [guild_id for guild_id in changed if guild_id not in present]
