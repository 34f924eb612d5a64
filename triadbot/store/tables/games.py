"""Games: their seats and their logs."""

from enum import StrEnum

from sqlalchemy import BigInteger, Boolean, Column, Index, Integer, Table, Text, false

from triadbot.store.tables.columns import SERIAL, SHARED, game_id_column, metadata, partial_index


class LeftOut(StrEnum):
    """Why a hunt or a puzzle does not count a seat."""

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
    partial_index("actions_by_referee", "referee_id", "referee_id IS NOT NULL"),
    sqlite_with_rowid=False,
)
