"""Running totals and ratings."""

from sqlalchemy import BigInteger, Column, Double, Index, Integer, Table, Text

from triadbot.store.tables.columns import PERSONAL, SERIAL, SHARED, game_id_column, key_column, metadata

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

ratings = Table(
    "ratings",
    metadata,
    key_column("guild_id"),
    Column("format", Text, primary_key=True),
    key_column("user_id"),
    Column("mu", Double, nullable=False),
    Column("sigma", Double, nullable=False),
    Column("matches", Integer, nullable=False),
    Index("ratings_by_person", "user_id"),
    info=PERSONAL,
)

rating_ledger = Table(
    "rating_ledger",
    metadata,
    Column("id", SERIAL, primary_key=True),
    game_id_column(),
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
    info=SHARED,
)

# Runs that are out of a server's rankings.
strikes = Table("strikes", metadata, game_id_column(primary_key=True), key_column("guild_id"))
