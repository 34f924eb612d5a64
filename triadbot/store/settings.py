"""The languages and time zones that people and servers have chosen."""

from __future__ import annotations

from sqlalchemy import Connection, Table, delete, select

from triadbot.store.tables import person_languages, server_languages, server_zones, time_zones, upsert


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
        upsert(db, table, {**key, "language": language}, {"language": language})
    else:
        db.execute(delete(table).filter_by(**key))


def zone_of_person(db: Connection, user_id: int) -> str | None:
    zone: str | None = db.scalar(select(time_zones.c.zone).filter_by(user_id=user_id))
    return zone


def zone_of_server(db: Connection, guild_id: int) -> str | None:
    zone: str | None = db.scalar(select(server_zones.c.zone).filter_by(guild_id=guild_id))
    return zone


def set_zone_of_person(db: Connection, user_id: int, zone: str) -> None:
    upsert(db, time_zones, {"user_id": user_id, "zone": zone}, {"zone": zone})


def set_zone_of_server(db: Connection, guild_id: int, zone: str) -> None:
    upsert(db, server_zones, {"guild_id": guild_id, "zone": zone}, {"zone": zone})
