"""House rules, matches that are yet to open, and the messages that point to a match."""

from sqlalchemy import BigInteger, Boolean, Column, ForeignKey, Index, Integer, Table, Text

from triadbot.store.tables.columns import SHARED, game_id_column, key_column, metadata

house_rules = Table(
    "house_rules",
    metadata,
    key_column("guild_id"),
    Column("key", Text, primary_key=True),
    Column("terms", Text, nullable=False),
)

# A challenge until it is accepted, and then an appointment until its time.
plans = Table(
    "plans",
    metadata,
    key_column("id"),
    Column("guild_id", BigInteger, nullable=False),
    Column("channel_id", BigInteger, nullable=False),
    Column("without_bot", Boolean, nullable=False),
    Column("terms", Text, nullable=False),
    Column("language", Text, nullable=False),
    Column("message_id", BigInteger),
    Column("lapses_at", BigInteger),
    Column("starts_at", BigInteger),
    Column("venue_id", BigInteger),
    Column("private", Boolean, nullable=False),
    Index("plans_by_server", "guild_id"),
)

# Seats 0 and 1 are the players', and 2 is the referee's.
plan_seats = Table(
    "plan_seats",
    metadata,
    Column("plan_id", BigInteger, ForeignKey("plans.id", ondelete="CASCADE"), primary_key=True),
    Column("seat", Integer, primary_key=True),
    Column("user_id", BigInteger),
    Index("plan_seats_by_person", "user_id"),
    info=SHARED,
)

# "The match is in…", in the channel where it was asked for.
match_pointers = Table(
    "match_pointers",
    metadata,
    game_id_column(primary_key=True),
    Column("channel_id", BigInteger, nullable=False),
    Column("message_id", BigInteger, nullable=False),
)
