"""Queries for lists of matches, for the messages that link to a match, and for where a server plays its matches."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass

from sqlalchemy import ColumnElement, Connection, exists, select

from triadbot.features.matches.tables import match_pointers
from triadbot.game.formats.format import AnyFormat
from triadbot.game.formats.registry import FORMATS, MATCHES
from triadbot.store.records import Place
from triadbot.store.tables import games, insert_new, is_member, members, seats, servers, upsert


@dataclass(frozen=True, slots=True)
class ListedGame:
    """A game as a referee picks it from a list. Only a match has names and scores."""

    id: int
    format: AnyFormat
    names: tuple[str, ...]
    scores: tuple[int | None, ...]
    ended_at: int | None
    house_rules: str | None
    channel_id: int


def note_pointer(db: Connection, game_id: int, channel_id: int, message_id: int) -> None:
    insert_new(db, match_pointers, {"game_id": game_id, "channel_id": channel_id, "message_id": message_id})


def pointer_to(db: Connection, game_id: int) -> tuple[int, int] | None:
    """Returns the channel id and the message id of the message that links to a match, if there is one."""
    row = db.execute(select(match_pointers).filter_by(game_id=game_id)).first()
    return (row.channel_id, row.message_id) if row else None


def in_channel(
    db: Connection, place: Place, user_id: int | None, most: int, also: AnyFormat | None = None
) -> list[ListedGame]:
    """Lists a channel's matches, or one player's there, newest first. Games of the format `also` are included."""
    here = [games.c.guild_id == place.guild_id, games.c.channel_id == place.channel_id]
    here += [exists().where(seats.c.game_id == games.c.id, seats.c.user_id == user_id)] if user_id else []
    return _listed(db, here, most, also)


def in_server(db: Connection, guild_id: int, since: int, most: int, also: AnyFormat | None) -> list[ListedGame]:
    return _listed(db, [games.c.guild_id == guild_id, games.c.started_at >= since], most, also)


def _listed(db: Connection, which: list[ColumnElement[bool]], most: int, also: AnyFormat | None) -> list[ListedGame]:
    wanted = games.c.format.in_([each.key for each in (*MATCHES, also) if each])
    found = db.execute(select(games).where(*which, wanted).order_by(games.c.id.desc()).limit(most)).all()
    named = is_member(games.c.guild_id, seats.c.user_id)
    players = db.execute(
        select(seats.c.game_id, members.c.name, seats.c.score)
        .join_from(seats, games)
        .outerjoin(members, named)
        .where(seats.c.game_id.in_([row.id for row in found if FORMATS[row.format] in MATCHES]))
        .order_by(seats.c.seat)
    ).all()
    listed = []
    for row in found:
        own = [each for each in players if each.game_id == row.id]
        names, scores = tuple(each.name or "" for each in own), tuple(each.score for each in own)
        house = json.loads(row.numbers).get("house")
        listed.append(ListedGame(row.id, FORMATS[row.format], names, scores, row.ended_at, house, row.channel_id))
    return listed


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
