"""Queries for the messages that link to a match, and for where a server plays its matches."""

from __future__ import annotations

from dataclasses import asdict, dataclass

from sqlalchemy import Connection, select

from triadbot.features.matches.tables import match_pointers
from triadbot.store.tables import insert_new, servers, upsert


def note_pointer(db: Connection, game_id: int, channel_id: int, message_id: int) -> None:
    insert_new(db, match_pointers, {"game_id": game_id, "channel_id": channel_id, "message_id": message_id})


def pointer_to(db: Connection, game_id: int) -> tuple[int, int] | None:
    """Returns the channel id and the message id of the message that links to a match, if there is one."""
    row = db.execute(select(match_pointers).filter_by(game_id=game_id)).first()
    return (row.channel_id, row.message_id) if row else None


@dataclass(frozen=True, slots=True)
class MatchSettings:
    forum_id: int | None = None
    threads: bool = True
    private: bool = False


def match_settings(db: Connection, guild_id: int) -> MatchSettings:
    row = db.execute(select(servers).filter_by(guild_id=guild_id)).first()
    return MatchSettings(row.forum_id, row.threads, row.private) if row else MatchSettings()


def set_match_settings(db: Connection, guild_id: int, settings: MatchSettings) -> None:
    upsert(db, servers, {"guild_id": guild_id, **asdict(settings)})
