"""Tournaments, who is in them, and who has met whom."""

from sqlalchemy import BigInteger, Boolean, Column, ForeignKey, Index, Integer, Table, Text, true

from triadbot.store.tables.columns import SERIAL, SHARED, metadata

tournaments = Table(
    "tournaments",
    metadata,
    Column("id", SERIAL, primary_key=True),
    Column("guild_id", BigInteger, nullable=False),
    Column("channel_id", BigInteger, nullable=False),
    Column("user_id", BigInteger),  # the host who created it
    Column("name", Text, nullable=False),
    Column("system", Text, nullable=False),
    Column("terms", Text, nullable=False),
    Column("hours", Integer),
    Column("role_id", BigInteger),
    Column("starts_at", BigInteger),
    Column("stage", Text, nullable=False),
    Column("rounds", Integer),
    Column("round", Integer, nullable=False),
    Column("round_began_at", BigInteger, nullable=False),
    Column("extension", BigInteger, nullable=False),
    Column("ended_at", BigInteger),
    Column("champion", Integer),
    Column("message_id", BigInteger),
    Column("announced", Text, nullable=False),
    Column("dropped_rank_last", Boolean, nullable=False, server_default=true()),
    Index("tournaments_by_server", "guild_id", "id"),
    Index("tournaments_by_host", "user_id"),
    # Old buttons carry these ids.
    sqlite_autoincrement=True,
    info=SHARED,
)

# Until the start, `seed` is the order of joining.
entrants = Table(
    "entrants",
    metadata,
    Column("tournament_id", BigInteger, ForeignKey("tournaments.id", ondelete="CASCADE"), primary_key=True),
    Column("seed", Integer, primary_key=True),
    Column("user_id", BigInteger),
    Column("status", Text, nullable=False),
    Index("entrants_by_person", "user_id"),
    info=SHARED,
)

pairings = Table(
    "pairings",
    metadata,
    Column("id", SERIAL, primary_key=True),
    Column("tournament_id", BigInteger, ForeignKey("tournaments.id", ondelete="CASCADE"), nullable=False),
    Column("round", Integer, nullable=False),
    Column("number", Integer, nullable=False),
    Column("first", Integer, nullable=False),
    Column("second", Integer),
    Column("result", Text, nullable=False),
    Column("winner", Integer),
    Column("favoured", Integer),
    Column("dealt", Boolean, nullable=False),
    Column("game_id", BigInteger, ForeignKey("games.id", ondelete="SET NULL")),
    # Its thread, and in a forum its first post. They are stored before the match, so that a crash makes no second.
    Column("channel_id", BigInteger),
    Column("message_id", BigInteger),
    Column("void_game_id", BigInteger),
    Index("pairings_by_place", "tournament_id", "round", "number", unique=True),
    Index("pairings_by_game", "game_id"),
    Index("pairings_by_void_game", "void_game_id"),
    # A match that waits for a thread knows its pairing by this id, so it is never used again.
    sqlite_autoincrement=True,
)
