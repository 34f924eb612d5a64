"""The schema. Any change here needs a new migration.

Times are Unix milliseconds, and a `day` is a Daily's number. A `guild_id` of 0 means no server: a DM.
"""

from __future__ import annotations

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    text,
)

metadata = MetaData()

# SQLite counts up only a key whose type is exactly INTEGER.
_Serial = BigInteger().with_variant(Integer(), "sqlite")


def _game_id(*, primary_key: bool = False) -> Column[int]:
    return Column("game_id", BigInteger, ForeignKey("games.id", ondelete="CASCADE"), primary_key=primary_key)


def _key(name: str) -> Column[int]:
    return Column(name, BigInteger, primary_key=True, autoincrement=False)


def _partial(name: str, column: str, where: str) -> Index:
    return Index(name, column, sqlite_where=text(where), postgresql_where=text(where))


games = Table(
    "games",
    metadata,
    Column("id", _Serial, primary_key=True),
    Column("format", Text, nullable=False),
    Column("deck", Text, nullable=False),
    Column("numbers", Text, nullable=False),
    Column("guild_id", BigInteger, nullable=False),
    Column("channel_id", BigInteger, nullable=False),
    Column("day", Integer),
    Column("started_at", BigInteger, nullable=False),
    Column("ended_at", BigInteger),
    # Empty until the ending has been told, so that a crash between the two does not lose the result's message.
    Column("closed_at", BigInteger),
    _partial("games_unclosed", "id", "closed_at IS NULL"),
    Index("games_by_place", "guild_id", "channel_id", "id"),
    # Old buttons carry game ids, so a deleted game's id is never used again.
    sqlite_autoincrement=True,
)

seats = Table(
    "seats",
    metadata,
    _game_id(primary_key=True),
    Column("seat", Integer, primary_key=True),
    Column("user_id", BigInteger),  # empty for the AI, and for a person who was deleted
    Column("outcome", Text),
    Column("score", Integer),
    Column("millis", BigInteger),
    Column("ranked", Boolean),
    Index("seats_by_person", "user_id", "game_id"),
    sqlite_with_rowid=False,
)

actions = Table(
    "actions",
    metadata,
    _game_id(primary_key=True),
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
    _partial("actions_by_referee", "referee_id", "referee_id IS NOT NULL"),
    sqlite_with_rowid=False,
)

# Running totals, so that no ranking reads a person's or a server's whole past.
tallies = Table(
    "tallies",
    metadata,
    _key("guild_id"),
    Column("format", Text, primary_key=True),
    Column("deck", Text, primary_key=True),
    _key("user_id"),
    Column("played", Integer, nullable=False),
    Column("won", Integer, nullable=False),
    Column("ranked", Integer, nullable=False),
    Column("points", Integer, nullable=False),
    Column("best_millis", BigInteger),
    Index("tallies_by_person", "user_id"),
)

ratings = Table(
    "ratings",
    metadata,
    _key("guild_id"),
    Column("format", Text, primary_key=True),
    _key("user_id"),
    Column("mu", Double, nullable=False),
    Column("sigma", Double, nullable=False),
    Column("matches", Integer, nullable=False),
    Index("ratings_by_person", "user_id"),
)

rating_ledger = Table(
    "rating_ledger",
    metadata,
    Column("id", _Serial, primary_key=True),
    _game_id(),
    Column("seat", Integer, nullable=False),
    Column("guild_id", BigInteger, nullable=False),
    Column("format", Text, nullable=False),
    Column("user_id", BigInteger),
    Column("outcome", Text, nullable=False),
    Column("at", BigInteger, nullable=False),
    Column("mu_before", Double, nullable=False),
    Column("sigma_before", Double, nullable=False),
    Column("mu", Double, nullable=False),
    Column("sigma", Double, nullable=False),
    Column("matches", Integer, nullable=False),
    Index("rating_ledger_by_game", "game_id"),
    Index("rating_ledger_by_board", "guild_id", "format", "id"),
    Index("rating_ledger_by_person", "user_id", "id"),
)

dailies = Table("dailies", metadata, _key("day"), Column("grid", Text, nullable=False))

# One row is one attempt. With no game, it is only the mark that a deleted person has played that day.
daily_runs = Table(
    "daily_runs",
    metadata,
    _key("user_id"),
    _key("day"),
    Column("game_id", BigInteger),
    Column("over", Boolean, nullable=False),
    Column("millis", BigInteger),
    Index("daily_runs_by_time", "day", "millis"),
    _partial("daily_runs_marks", "day", "game_id IS NULL"),
)

# The servers in which a person's Daily counts.
daily_shares = Table(
    "daily_shares",
    metadata,
    _key("guild_id"),
    _key("day"),
    _key("user_id"),
    Column("millis", BigInteger),
    Index("daily_shares_by_person", "user_id", "day"),
)

daily_totals = Table(
    "daily_totals",
    metadata,
    _key("guild_id"),
    _key("user_id"),
    Column("solved", Integer, nullable=False),
    Column("millis", BigInteger, nullable=False),
    Index("daily_totals_by_person", "user_id"),
)

streaks = Table(
    "streaks",
    metadata,
    _key("user_id"),
    Column("last_day", Integer, nullable=False),
    Column("length", Integer, nullable=False),
    Column("best", Integer, nullable=False),
)

people = Table("people", metadata, _key("user_id"), Column("colourblind", Boolean, nullable=False))

# Names are kept so that a ranking needs no request per row, and is right for people who have left.
members = Table(
    "members",
    metadata,
    _key("guild_id"),
    _key("user_id"),
    Column("name", Text, nullable=False),
    Column("excluded", Boolean, nullable=False),
    Index("members_by_person", "user_id"),
)

servers = Table(
    "servers",
    metadata,
    _key("guild_id"),
    Column("forum_id", BigInteger),
    Column("threads", Boolean, nullable=False),
    Column("private", Boolean, nullable=False),
    Column("left_at", BigInteger),
)

rooms = Table("rooms", metadata, _key("guild_id"), _key("channel_id"))

# A player's own overwrite in a room as it was before the lock. Empty `allow` and `deny` mean that there was none.
room_locks = Table(
    "room_locks",
    metadata,
    _key("channel_id"),
    _key("user_id"),
    Column("guild_id", BigInteger, nullable=False),
    Column("allow", BigInteger),
    Column("deny", BigInteger),
)

room_holds = Table("room_holds", metadata, _game_id(primary_key=True), _key("channel_id"), _key("user_id"))

schedules = Table(
    "schedules",
    metadata,
    _key("guild_id"),
    Column("post", Text, primary_key=True),
    Column("channel_id", BigInteger, nullable=False),
    Column("minute", Integer, nullable=False),
    Column("zone", Text, nullable=False),
    Column("role_id", BigInteger),
    Column("due_at", BigInteger, nullable=False),
    Column("problem", Text),
    Index("schedules_by_due", "due_at"),
)

# Written before the send. `date` is the schedule's own local day, so a change of the time never posts twice.
posts = Table(
    "posts",
    metadata,
    _key("guild_id"),
    Column("post", Text, primary_key=True),
    Column("date", Text, primary_key=True),
    Column("claimed_at", BigInteger, nullable=False),
    Column("game_id", BigInteger),
    Column("sent", Boolean, nullable=False),
)

# Things that happen once, such as the answer to a challenge.
claims = Table("claims", metadata, Column("key", Text, primary_key=True), Column("at", BigInteger, nullable=False))

# What the bot remembers of itself, such as the slash commands that it last synced.
notes = Table("notes", metadata, Column("key", Text, primary_key=True), Column("value", Text, nullable=False))
