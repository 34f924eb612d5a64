"""The Daily's tables: grids, attempts, streaks, reminders, and each server's settings and scoreboards."""

from sqlalchemy import BigInteger, Boolean, Column, Index, Integer, Table, Text, text

from triadbot.store.tables import KEPT, PERSONAL, key_column, metadata, partial_index

dailies = Table("dailies", metadata, key_column("day"), Column("grid", Text, nullable=False))

# One row is one attempt. With no game, it is only the mark that a deleted person has played that day.
daily_runs = Table(
    "daily_runs",
    metadata,
    key_column("user_id"),
    key_column("day"),
    Column("game_id", BigInteger),
    Column("over", Boolean, nullable=False),
    Column("millis", BigInteger),
    Index("daily_runs_by_time", "day", "millis"),
    partial_index("daily_runs_marks", "day", "game_id IS NULL"),
    info=KEPT,
)

# The servers in which a person's Daily counts. `millis` is empty unless it was solved, and while it is struck there.
daily_shares = Table(
    "daily_shares",
    metadata,
    key_column("guild_id"),
    key_column("day"),
    key_column("user_id"),
    Column("millis", BigInteger),
    Index("daily_shares_by_person", "user_id", "day"),
    info=PERSONAL,
)

daily_totals = Table(
    "daily_totals",
    metadata,
    key_column("guild_id"),
    key_column("user_id"),
    Column("solved", Integer, nullable=False),
    Column("millis", BigInteger, nullable=False),
    Index("daily_totals_by_person", "user_id"),
    info=PERSONAL,
)

streaks = Table(
    "streaks",
    metadata,
    key_column("user_id"),
    Column("last_day", Integer, nullable=False),
    Column("length", Integer, nullable=False),
    Column("best", Integer, nullable=False),
    Column("freezes", Integer, nullable=False, server_default=text("0")),
    # The last Daily that the person played before there were freezes. None covers a day up to it.
    Column("freezes_after", Integer),
    info=PERSONAL,
)


# `store.reminders.Reminder` explains the columns.
reminders = Table(
    "reminders",
    metadata,
    key_column("user_id"),
    Column("minute", Integer, nullable=False),
    Column("channel_id", BigInteger, nullable=False),
    Column("language", Text, nullable=False),
    Column("first_day", Integer, nullable=False),
    Column("sent_day", Integer),
    info=PERSONAL,
)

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
