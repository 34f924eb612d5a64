"""The Daily, and the posts that a server schedules."""

from sqlalchemy import BigInteger, Boolean, Column, Index, Integer, Table, Text, false, text

from triadbot.store.tables.columns import KEPT, PERSONAL, key_column, metadata, partial_index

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

schedules = Table(
    "schedules",
    metadata,
    key_column("guild_id"),
    Column("post", Text, primary_key=True),
    Column("channel_id", BigInteger, nullable=False),
    Column("minute", Integer, nullable=False),
    Column("zone", Text, nullable=False),
    Column("role_id", BigInteger),
    Column("due_at", BigInteger, nullable=False),
    Column("problem", Text),
    Column("role_deleted", Boolean, nullable=False, server_default=false()),
)

# Written before the send. `date` is a Daily's number or the schedule's own date, so no change of time posts twice.
posts = Table(
    "posts",
    metadata,
    key_column("guild_id"),
    Column("post", Text, primary_key=True),
    Column("date", Text, primary_key=True),
    Column("claimed_at", BigInteger, nullable=False),
    Column("game_id", BigInteger),
    Column("sent", Boolean, nullable=False),
)
