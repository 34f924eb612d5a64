"""Running totals and ratings."""

from sqlalchemy import BigInteger, Column, Index, Integer, Table, Text

from triadbot.store.tables.columns import PERSONAL, game_id_column, key_column, metadata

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
