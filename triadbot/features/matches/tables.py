"""The database tables for house rules, challenges, appointments, messages that link to a match, and ratings."""

from sqlalchemy import BigInteger, Boolean, Column, Double, ForeignKey, Index, Integer, Table, Text

from triadbot.store.tables import KEPT, PERSONAL, SERIAL, SHARED, game_id_column, key_column, metadata

house_rules = Table(
    "house_rules",
    metadata,
    key_column("guild_id"),
    Column("key", Text, primary_key=True),
    Column("terms", Text, nullable=False),
)

# A plan is a challenge until it is accepted, and may then be an appointment until its time.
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

# A referee, `user_id`, adjusted a score before an appointment's time. The row moves to the match's log when that opens.
plan_adjustments = Table(
    "plan_adjustments",
    metadata,
    Column("id", SERIAL, primary_key=True),
    Column("plan_id", BigInteger, ForeignKey("plans.id", ondelete="CASCADE"), nullable=False),
    Column("at", BigInteger, nullable=False),
    Column("seat", Integer, nullable=False),
    Column("points", Integer, nullable=False),
    Column("reason", Text),
    Column("source_id", BigInteger),
    Column("user_id", BigInteger),
    info=SHARED,
)

# These people refuse all challenges and invitations.
challenge_refusals = Table("challenge_refusals", metadata, key_column("user_id"), info=PERSONAL)

# The challenger, `user_id`, can't notify this opponent until `ends_at`, even if the challenger deletes their data.
challenge_waits = Table(
    "challenge_waits",
    metadata,
    key_column("user_id"),
    key_column("opponent_id"),
    Column("ends_at", BigInteger, nullable=False),
    info=KEPT,
)

# An open challenge notifies this role.
challenge_roles = Table(
    "challenge_roles",
    metadata,
    key_column("guild_id"),
    Column("role_id", BigInteger, nullable=False),
    Column("notified_at", BigInteger, nullable=False),
)

# A pointer is the message "The match is in…", in the channel where the match was asked for.
match_pointers = Table(
    "match_pointers",
    metadata,
    game_id_column(primary_key=True),
    Column("channel_id", BigInteger, nullable=False),
    Column("message_id", BigInteger, nullable=False),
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
