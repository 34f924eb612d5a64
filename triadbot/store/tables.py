"""The tables that every feature shares, and what all tables are built from. Any change needs a new migration.

Times are Unix milliseconds, and a `day` is the number of a day's grid. A `guild_id` of 0 means no server.
"""

from __future__ import annotations

from collections.abc import Mapping
from enum import Enum, StrEnum, auto

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    ColumnElement,
    Connection,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    and_,
    false,
    text,
)
from sqlalchemy.dialects import postgresql, sqlite

metadata = MetaData()
"""This holds the tables below, and those of every imported feature. `triadbot.app` imports all features."""

Values = Mapping[str, object]

# Things that happen once, such as the greeting of a server.
claims = Table("claims", metadata, Column("key", Text, primary_key=True), Column("at", BigInteger, nullable=False))

# What the bot remembers of itself, such as the slash commands that it last synced.
notes = Table("notes", metadata, Column("key", Text, primary_key=True), Column("value", Text, nullable=False))


class OnDeletion(Enum):
    """What `/mydata delete` does to the rows whose `user_id` is the person's. All of them are in the export."""

    DELETE = auto()
    UNLINK = auto()
    KEEP = auto()


# Every table with a `user_id` has one of these as its `info`.
PERSONAL = {"on_deletion": OnDeletion.DELETE}
SHARED = {"on_deletion": OnDeletion.UNLINK}
"""The `info` of a table whose rows are also part of other people's records. A deletion makes those rows anonymous."""
KEPT = {"on_deletion": OnDeletion.KEEP}
"""The `info` of a table that a deletion skips, as its feature handles the rows or needs them to undo something."""

# SQLite counts up only a key whose type is exactly INTEGER.
SERIAL = BigInteger().with_variant(Integer(), "sqlite")


def game_id_column(*, primary_key: bool = False) -> Column[int]:
    return Column("game_id", BigInteger, ForeignKey("games.id", ondelete="CASCADE"), primary_key=primary_key)


def key_column(name: str) -> Column[int]:
    return Column(name, BigInteger, primary_key=True, autoincrement=False)


def partial_index(name: str, column: str, where: str) -> Index:
    return Index(name, column, sqlite_where=text(where), postgresql_where=text(where))


def tables_with_column(name: str) -> list[Table]:
    """Returns the tables that have this column, each before the tables that it refers to."""
    return [table for table in reversed(metadata.sorted_tables) if name in table.c]


def _insert(db: Connection, table: Table) -> postgresql.Insert | sqlite.Insert:
    return sqlite.insert(table) if db.dialect.name == "sqlite" else postgresql.insert(table)


def insert_new(db: Connection, table: Table, values: Values) -> bool:
    """Inserts a row unless its key is taken, and says whether it did."""
    return db.execute(_insert(db, table).on_conflict_do_nothing(), values).rowcount == 1


def upsert(db: Connection, table: Table, values: Values, changes: Values | None = None) -> None:
    """Inserts a row, or updates the one that has its key: with `changes` if they are given, or else with `values`."""
    key = list(table.primary_key)
    db.execute(_insert(db, table).on_conflict_do_update(index_elements=key, set_=changes or values), values)


class LeftOut(StrEnum):
    """Says why a game for a whole channel does not count a seat."""

    EXCLUDED = "excluded"
    DELETED = "deleted"


games = Table(
    "games",
    metadata,
    Column("id", SERIAL, primary_key=True),
    Column("format", Text, nullable=False),
    Column("deck", Text, nullable=False),
    Column("numbers", Text, nullable=False),  # its rules, as JSON
    Column("guild_id", BigInteger, nullable=False),
    Column("channel_id", BigInteger, nullable=False),
    Column("day", Integer),
    Column("started_at", BigInteger, nullable=False),
    Column("ended_at", BigInteger),
    # Empty until the ending has been told, so that a crash between the two does not lose the result's message.
    Column("closed_at", BigInteger),
    # How many lines of the log have been told. It may lag a moment behind, and is empty where nobody counted.
    Column("told", Integer),
    # The messages that are removed when the board moves, parted by spaces, and the post that still asks for "ready".
    Column("board_ids", Text),
    Column("opening_id", BigInteger),
    Column("language", Text),
    Column("without_bot", Boolean, nullable=False, server_default=false()),
    Column("set_aside", Text),  # why it could not be read
    partial_index("games_unclosed", "id", "closed_at IS NULL"),
    Index("games_by_place", "guild_id", "channel_id", "id"),
    # Old buttons carry game ids, so a deleted game's id is never used again.
    sqlite_autoincrement=True,
)

seats = Table(
    "seats",
    metadata,
    game_id_column(primary_key=True),
    Column("seat", Integer, primary_key=True),
    Column("user_id", BigInteger),  # empty for the AI, and for a person who was deleted
    Column("outcome", Text),
    Column("score", Integer),
    Column("millis", BigInteger),
    Column("ranked", Boolean),
    Column("left_out", Text),
    Index("seats_by_person", "user_id", "game_id"),
    sqlite_with_rowid=False,
    info=SHARED,
)

actions = Table(
    "actions",
    metadata,
    game_id_column(primary_key=True),
    Column("seq", Integer, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("at", BigInteger, nullable=False),
    Column("seat", Integer),
    Column("trios", Text),
    Column("grids", Text),
    Column("number", BigInteger),
    Column("verdict", Text),
    Column("source_id", BigInteger),
    Column("source_part", Integer),
    Column("referee_id", BigInteger),
    Column("way", Text),
    Column("reason", Text),
    partial_index("actions_by_referee", "referee_id", "referee_id IS NOT NULL"),
    sqlite_with_rowid=False,
)

people = Table("people", metadata, key_column("user_id"), Column("colourblind", Boolean, nullable=False), info=PERSONAL)

# Names are kept so that a ranking needs no request per row, and is right for people who have left.
members = Table(
    "members",
    metadata,
    key_column("guild_id"),
    key_column("user_id"),
    Column("name", Text, nullable=False),
    Column("username", Text),
    Column("excluded", Boolean, nullable=False),
    Index("members_by_person", "user_id"),
    info=PERSONAL,
)


def is_member(guild_id: ColumnElement[int] | int, user_id: ColumnElement[int]) -> ColumnElement[bool]:
    """Returns the condition that matches a person's row of `members` in a server."""
    return and_(members.c.guild_id == guild_id, members.c.user_id == user_id)


# The people whom a server keeps out of its games. Deleting their data must not lift that.
bars = Table("bars", metadata, key_column("guild_id"), key_column("user_id"), info=KEPT)

person_languages = Table(
    "person_languages", metadata, key_column("user_id"), Column("language", Text, nullable=False), info=PERSONAL
)
server_languages = Table("server_languages", metadata, key_column("guild_id"), Column("language", Text, nullable=False))

time_zones = Table("time_zones", metadata, key_column("user_id"), Column("zone", Text, nullable=False), info=PERSONAL)

server_zones = Table("server_zones", metadata, key_column("guild_id"), Column("zone", Text, nullable=False))

servers = Table(
    "servers",
    metadata,
    key_column("guild_id"),
    Column("forum_id", BigInteger),
    Column("threads", Boolean, nullable=False),
    Column("private", Boolean, nullable=False),
    Column("left_at", BigInteger),
)

# Running totals, so that no ranking reads a person's or a server's whole past.
tallies = Table(
    "tallies",
    metadata,
    key_column("guild_id"),
    Column("format", Text, primary_key=True),
    Column("deck", Text, primary_key=True),
    key_column("user_id"),
    Column("played", Integer, nullable=False),
    Column("won", Integer, nullable=False),
    Column("ranked", Integer, nullable=False),
    Column("points", Integer, nullable=False),
    Column("best_millis", BigInteger),
    Index("tallies_by_person", "user_id"),
    info=PERSONAL,
)

# Runs that are out of a server's rankings.
strikes = Table("strikes", metadata, game_id_column(primary_key=True), key_column("guild_id"))

# Whatever is to happen at a time.
agenda = Table(
    "agenda",
    metadata,
    Column("kind", Text, primary_key=True),
    Column("key", Text, primary_key=True),
    Column("due_at", BigInteger, nullable=False),
    Column("guild_id", BigInteger, nullable=False),
    Column("user_id", BigInteger),
    Index("agenda_by_due", "due_at"),
    Index("agenda_by_person", "user_id"),
    info=PERSONAL,
)
