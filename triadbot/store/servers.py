"""Each server's settings, and whether the bot is still in it."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import asdict, dataclass

from sqlalchemy import Connection, insert, select, update

from triadbot.store.tables import servers, upsert


@dataclass(frozen=True, slots=True)
class MatchSettings:
    forum_id: int | None = None
    threads: bool = True
    private: bool = False


def match_settings(db: Connection, guild_id: int) -> MatchSettings:
    row = db.execute(select(servers).filter_by(guild_id=guild_id)).first()
    return MatchSettings(row.forum_id, row.threads, row.private) if row else MatchSettings()


def set_match_settings(db: Connection, guild_id: int, settings: MatchSettings) -> None:
    upsert(db, servers, {"guild_id": guild_id, **asdict(settings)}, asdict(settings))


def set_left(db: Connection, guild_id: int, left_at: int | None) -> None:
    """Notes when the bot left a server or, with None, that it is there."""
    upsert(db, servers, {"guild_id": guild_id, "left_at": left_at, **asdict(MatchSettings())}, {"left_at": left_at})


def take_roll(db: Connection, present: Collection[int], in_shard: Callable[[int], bool], now: int) -> list[int]:
    """Catches up with the servers that a shard joined or left while it was down. Returns those it left."""
    known = {row.guild_id: row.left_at for row in db.execute(select(servers)) if in_shard(row.guild_id)}
    if new := [{"guild_id": guild_id, **asdict(MatchSettings())} for guild_id in present if guild_id not in known]:
        db.execute(insert(servers), new)
    changed = [guild_id for guild_id, left_at in known.items() if (left_at is None) != (guild_id in present)]
    for guild_id in changed:
        db.execute(update(servers).filter_by(guild_id=guild_id).values(left_at=None if guild_id in present else now))
    return [guild_id for guild_id in changed if guild_id not in present]
