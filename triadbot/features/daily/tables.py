"""The Daily's tables: grids, attempts, streaks, reminders, and each server's scoreboards and settings."""

from dataclasses import dataclass
from enum import StrEnum

from sqlalchemy import BigInteger, Boolean, Column, Connection, Index, Integer, Table, Text, select, text

from triadbot.store.tables import KEPT, PERSONAL, key_column, metadata, partial_index

dailies = Table("dailies", metadata, key_column("day"), Column("grid", Text, nullable=False))

# Each row is one attempt. A row with no game only marks that someone whose data was deleted has played that day.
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

# A person's Daily counts in each server that has a row here. `millis` is set while it has a ranked time there.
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
    # This is the last Daily that the person played before freezes existed. No freeze covers it or an earlier one.
    Column("freezes_after", Integer),
    info=PERSONAL,
)

# `reminders.Reminder` explains the columns.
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

# `scoreboard_queries.Scoreboard` explains the columns.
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

# Each row is a champion's role that the bot has given to someone. It stays until the bot has taken the role back.
champions = Table(
    "champions",
    metadata,
    key_column("guild_id"),
    key_column("user_id"),
    key_column("role_id"),
    Index("champions_by_person", "user_id"),
    info=KEPT,
)

# A change of a server's zone skipped these Dailies or cut them short. They do not break the server's streak.
skipped_dailies = Table("skipped_dailies", metadata, key_column("guild_id"), key_column("day"))

# Skipped Dailies are also stored for each player, since a player's streak is kept after a server's data is deleted.
excused_dailies = Table("excused_dailies", metadata, key_column("user_id"), key_column("day"), info=PERSONAL)


class ResultsShown(StrEnum):
    SCOREBOARD = "board"
    EACH = "each"
    OFF = "off"


@dataclass(frozen=True, slots=True)
class DailySettings:
    results: ResultsShown = ResultsShown.SCOREBOARD
    channel_id: int | None = None
    role_id: int | None = None
    """This role is given to each week's champion."""


def settings_of(db: Connection, guild_id: int) -> DailySettings:
    row = db.execute(select(daily_settings).filter_by(guild_id=guild_id)).first()
    return DailySettings(ResultsShown(row.results), row.channel_id, row.role_id) if row else DailySettings()
