"""Stores people's names, who is excluded from rankings or barred from play, and people's and servers' settings."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

from sqlalchemy import ColumnElement, Connection, Table, bindparam, case, delete, exists, select, update

from triadbot.game.actions import Kind
from triadbot.game.formats.policies import WHOLE_CHANNEL
from triadbot.game.formats.registry import keys_for
from triadbot.store.records import Player
from triadbot.store.tables import (
    actions,
    bars,
    games,
    insert_new,
    is_member,
    members,
    people,
    person_languages,
    seats,
    server_languages,
    server_zones,
    time_zones,
    upsert,
)

_SEATED = (
    select(seats, games.c.format, games.c.ended_at, *members.c["name", "username", "excluded"], people.c.colourblind)
    .join_from(seats, games)
    .outerjoin(members, is_member(games.c.guild_id, seats.c.user_id))
    .outerjoin(people, people.c.user_id == seats.c.user_id)
    .where(seats.c.game_id.in_(bindparam("ids")), seats.c.seat >= bindparam("first_seat"))
    .order_by(seats.c.game_id, seats.c.seat)
)
_NAMES = select(members.c.name, members.c.username).where(is_member(bindparam("guild_id"), bindparam("user_id")))
_SERVERS_ZONE = select(server_zones.c.zone).filter_by(guild_id=bindparam("guild_id"))


def is_colourblind(db: Connection, user_id: int) -> bool:
    return bool(db.scalar(select(people.c.colourblind).filter_by(user_id=user_id)))


def set_colourblind(db: Connection, user_id: int, colourblind: bool) -> None:
    upsert(db, people, {"user_id": user_id, "colourblind": colourblind})


def with_settings(db: Connection, players: Sequence[Player]) -> list[Player]:
    return [replace(each, colourblind=is_colourblind(db, each.user_id)) if each.user_id else each for each in players]


def seated(db: Connection, game_ids: Sequence[int], first_seat: int = 0) -> defaultdict[int, list[Player]]:
    """Returns each game's players in the order of their seats, by the game's id.

    In a game for a whole channel, a player is `left_out` if they are excluded or have deleted their data. That can
    change while the game is in play, and is fixed when it ends.
    """
    players, for_a_channel = defaultdict(list), keys_for(WHOLE_CHANNEL)
    for row in db.execute(_SEATED, {"ids": game_ids, "first_seat": first_seat}):
        is_unsettled = row.ended_at is None and row.format in for_a_channel
        left_out = bool(row.left_out or (is_unsettled and (row.excluded or row.user_id is None)))
        players[row.game_id].append(
            Player(row.user_id, row.name or "", bool(row.colourblind), row.username or "", left_out)
        )
    return players


def unseat(db: Connection, *which: ColumnElement[bool]) -> None:
    """Makes the seats that match the conditions `which` anonymous, by removing their user ids.

    The ids of their messages go too, since each leads back to its author. So do referees' reasons, which may name them.
    """
    in_such_a_game = actions.c.game_id.in_(select(seats.c.game_id).where(*which))
    seated = exists().where(seats.c.game_id == actions.c.game_id, seats.c.seat == actions.c.seat, *which)
    unless_an_id = case((actions.c.kind.in_([Kind.ANSWER.value, Kind.ADJUST.value]), actions.c.number))
    unlinked = {"number": unless_an_id, "source_id": None, "source_part": None}
    db.execute(update(actions).where(in_such_a_game, seated).values(unlinked))
    db.execute(update(actions).where(in_such_a_game, actions.c.reason.is_not(None)).values(reason=None))
    db.execute(update(seats).where(*which).values(user_id=None))


def remember_name(db: Connection, guild_id: int, player: Player) -> None:
    if player.user_id is not None and player.name:
        names = {"name": player.name, "username": player.username or None}
        upsert(db, members, {"guild_id": guild_id, "user_id": player.user_id, "excluded": False, **names}, names)


def names_of(db: Connection, guild_id: int, user_ids: Collection[int]) -> dict[int, str]:
    known = select(members).where(members.c.guild_id == guild_id, members.c.user_id.in_(user_ids))
    return {row.user_id: row.name for row in db.execute(known)}


def is_renamed(db: Connection, guild_id: int, player: Player) -> bool:
    """Says whether the names stored for this person in a server differ from the player's present name or username."""
    kept = db.execute(_NAMES, {"guild_id": guild_id, "user_id": player.user_id})
    return any(name and (name, username) != (player.name, player.username) for name, username in kept)


def rename(db: Connection, guild_id: int, player: Player) -> None:
    if is_renamed(db, guild_id, player):
        remember_name(db, guild_id, player)


def set_excluded(db: Connection, guild_id: int, player: Player, excluded: bool) -> None:
    upsert(db, members, {"guild_id": guild_id, "user_id": player.user_id, "name": player.name, "excluded": excluded})


def excluded_from(db: Connection, guild_id: int) -> dict[int, str]:
    """Maps the id of each person excluded from a server's rankings to their name, or to the id if that is deleted."""
    rows = db.execute(select(members).filter_by(guild_id=guild_id, excluded=True).order_by(members.c.name))
    return {row.user_id: row.name or str(row.user_id) for row in rows}


def set_barred(db: Connection, guild_id: int, user_id: int, barred: bool) -> None:
    if barred:
        insert_new(db, bars, {"guild_id": guild_id, "user_id": user_id})
    else:
        db.execute(delete(bars).filter_by(guild_id=guild_id, user_id=user_id))


def is_barred(db: Connection, guild_id: int, user_id: int) -> bool:
    return db.scalar(select(bars.c.user_id).filter_by(guild_id=guild_id, user_id=user_id)) is not None


def all_bars(db: Connection) -> set[tuple[int, int]]:
    """Returns a pair of a server's id and a person's id for each person whom a server has barred."""
    return {(row.guild_id, row.user_id) for row in db.execute(select(bars))}


def all_chosen(db: Connection) -> tuple[dict[int, str], dict[int, str]]:
    """Returns the chosen languages of people by user id, and of servers by server id."""
    people, servers = ({row[0]: row[1] for row in db.execute(select(t))} for t in (person_languages, server_languages))
    return people, servers


def choose_for_person(db: Connection, user_id: int, language: str | None) -> None:
    _choose(db, person_languages, {"user_id": user_id}, language)


def choose_for_server(db: Connection, guild_id: int, language: str | None) -> None:
    _choose(db, server_languages, {"guild_id": guild_id}, language)


def _choose(db: Connection, table: Table, key: dict[str, int], language: str | None) -> None:
    if language:
        upsert(db, table, {**key, "language": language})
    else:
        db.execute(delete(table).filter_by(**key))


def zone_of_person(db: Connection, user_id: int) -> str | None:
    zone: str | None = db.scalar(select(time_zones.c.zone).filter_by(user_id=user_id))
    return zone


def zone_of_server(db: Connection, guild_id: int) -> str | None:
    zone: str | None = db.scalar(_SERVERS_ZONE, {"guild_id": guild_id})
    return zone


def set_zone_of_person(db: Connection, user_id: int, zone: str) -> None:
    upsert(db, time_zones, {"user_id": user_id, "zone": zone})


def set_zone_of_server(db: Connection, guild_id: int, zone: str) -> None:
    upsert(db, server_zones, {"guild_id": guild_id, "zone": zone})
