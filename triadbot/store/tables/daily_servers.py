"""The Daily in a server: its settings, each day's scoreboard, its champion, and its admins' checks on players."""

from sqlalchemy import BigInteger, Boolean, Column, Index, Integer, Table, Text

from triadbot.store.tables.columns import KEPT, PERSONAL, SERIAL, SHARED, game_id_column, key_column, metadata

daily_settings = Table(
    "daily_settings",
    metadata,
    key_column("guild_id"),
    Column("results", Text, nullable=False),
    Column("channel_id", BigInteger),
    Column("role_id", BigInteger),
)

# `store.scoreboards.Scoreboard` explains the columns.
scoreboards = Table(
    "scoreboards",
    metadata,
    key_column("guild_id"),
    key_column("day"),
    Column("channel_id", BigInteger),
    Column("message_id", BigInteger),
    Column("is_post", Boolean, nullable=False),
    Column("role_id", BigInteger),
    Column("answers_day", Integer),
    Column("crowns", Boolean, nullable=False),
    Column("text_digest", Text, nullable=False),
    Column("podium_digest", Text, nullable=False),
    Column("not_before", BigInteger, nullable=False),
    Column("replacements", Integer, nullable=False),
    Column("replaced_at", BigInteger, nullable=False),
)

# Who holds a champion's role from the bot. A row stays until the bot has taken the role back.
champions = Table(
    "champions",
    metadata,
    key_column("guild_id"),
    key_column("user_id"),
    key_column("role_id"),
    Index("champions_by_person", "user_id"),
    info=KEPT,
)

# The Dailies that a change of a server's zone skipped or cut short. They do not break the server's streak.
skipped_dailies = Table("skipped_dailies", metadata, key_column("guild_id"), key_column("day"))

# The same Dailies, for each of that server's players. A person's streak outlasts the server's data.
excused_dailies = Table("excused_dailies", metadata, key_column("user_id"), key_column("day"), info=PERSONAL)

# Runs that are out of a server's rankings.
strikes = Table("strikes", metadata, game_id_column(primary_key=True), key_column("guild_id"))

# Each inspection and strike, and the admin who made it.
checks_made = Table(
    "checks_made",
    metadata,
    Column("id", SERIAL, primary_key=True),
    Column("guild_id", BigInteger, nullable=False),
    Column("user_id", BigInteger),
    Column("act", Text, nullable=False),
    Column("at", BigInteger, nullable=False),
    Index("checks_made_by_person", "user_id"),
    sqlite_autoincrement=True,
    info=SHARED,
)

# The player whom each was about. It is a table of its own, so that neither person's export names the other.
checks_received = Table(
    "checks_received",
    metadata,
    key_column("check_id"),
    Column("guild_id", BigInteger, nullable=False),
    Column("user_id", BigInteger, nullable=False),
    Column("game_id", BigInteger),
    Index("checks_received_by_person", "user_id", "guild_id"),
    info=PERSONAL,
)
