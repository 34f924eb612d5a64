"""Finds puzzles in the database, including those that other processes run, and stores who set a host's puzzle."""

from __future__ import annotations

from sqlalchemy import BigInteger, Column, Connection, Index, Table, delete, exists, func, insert, select

from triadbot.game.formats.puzzle import PUZZLE
from triadbot.store import people
from triadbot.store.games import load_many
from triadbot.store.records import NO_SERVER, Player, Record
from triadbot.store.tables import KEPT, actions, game_id_column, games, members, metadata, seats

# A host has seen the answers, so this row survives a deletion of their data. It is deleted when the puzzle ends.
puzzle_hosts = Table(
    "puzzle_hosts",
    metadata,
    game_id_column(primary_key=True),
    Column("user_id", BigInteger, nullable=False),
    Index("puzzle_hosts_by_person", "user_id"),
    info=KEPT,
)


def note_host(db: Connection, game_id: int, *, guild_id: int, host: Player) -> None:
    people.remember_name(db, guild_id, host)
    db.execute(insert(puzzle_hosts), {"game_id": game_id, "user_id": host.user_id})


def forget_host(db: Connection, game_id: int) -> None:
    db.execute(delete(puzzle_hosts).filter_by(game_id=game_id))


def host_of(db: Connection, game_id: int) -> int | None:
    host_id: int | None = db.scalar(select(puzzle_hosts.c.user_id).filter_by(game_id=game_id))
    return host_id


def log_length(db: Connection, game_id: int) -> int:
    return db.scalar(select(func.max(actions.c.seq) + 1).filter_by(game_id=game_id)) or 0


def likeliest_open(db: Connection, guild_id: int, user_id: int, most: int) -> list[Record]:
    """Returns up to `most` open puzzles in a server, or in all servers if `guild_id` is NO_SERVER.

    First come puzzles that the person has answered, then puzzles in servers where they have played, then hosts'
    puzzles.
    """
    answered = exists().where(seats.c.game_id == games.c.id, seats.c.user_id == user_id)
    has_played = exists().where(members.c.guild_id == games.c.guild_id, members.c.user_id == user_id)
    hosted = exists().where(puzzle_hosts.c.game_id == games.c.id)
    where = games.c.guild_id != NO_SERVER if guild_id == NO_SERVER else games.c.guild_id == guild_id
    going = select(games.c.id).filter_by(format=PUZZLE.key, closed_at=None, ended_at=None).where(where)
    in_order = going.order_by(answered.desc(), has_played.desc(), hosted.desc(), games.c.id.desc())
    return load_many(db, db.scalars(in_order.limit(most)).all())
