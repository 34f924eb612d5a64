"""Zones, freezes, reminders, scoreboards, champions and strikes. Schedules move onto the agenda."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def _key(name: str) -> sa.Column[int]:
    return sa.Column(name, sa.BigInteger(), primary_key=True, autoincrement=False)


def upgrade() -> None:
    _for_people()
    _for_servers()
    op.add_column("actions", sa.Column("way", sa.Text()))
    op.drop_index("schedules_by_due", "schedules")
    op.add_column("schedules", sa.Column("role_deleted", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.execute(
        "INSERT INTO agenda (kind, key, due_at, guild_id) "
        "SELECT 'post', CAST(guild_id AS TEXT) || ' ' || post, due_at, guild_id FROM schedules"
    )


def _for_people() -> None:
    op.add_column("streaks", sa.Column("freezes", sa.Integer(), nullable=False, server_default=sa.text("0")))
    op.add_column("streaks", sa.Column("freezes_after", sa.Integer()))
    op.execute(
        "UPDATE streaks SET freezes_after = last_day, freezes = CASE WHEN length < 14 THEN length / 7 ELSE 2 END"
    )
    op.create_table("time_zones", _key("user_id"), sa.Column("zone", sa.Text(), nullable=False))
    op.create_table(
        "reminders",
        _key("user_id"),
        sa.Column("minute", sa.Integer(), nullable=False),
        sa.Column("channel_id", sa.BigInteger(), nullable=False),
        sa.Column("language", sa.Text(), nullable=False),
        sa.Column("first_day", sa.Integer(), nullable=False),
        sa.Column("sent_day", sa.Integer()),
    )


def _for_servers() -> None:
    op.create_table(
        "daily_settings",
        _key("guild_id"),
        sa.Column("zone", sa.Text()),
        sa.Column("results", sa.Text(), nullable=False),
        sa.Column("channel_id", sa.BigInteger()),
        sa.Column("role_id", sa.BigInteger()),
    )
    op.create_table(
        "scoreboards",
        _key("guild_id"),
        _key("day"),
        sa.Column("channel_id", sa.BigInteger()),
        sa.Column("message_id", sa.BigInteger()),
        sa.Column("is_post", sa.Boolean(), nullable=False),
        sa.Column("role_id", sa.BigInteger()),
        sa.Column("answers_day", sa.Integer()),
        sa.Column("crowns", sa.Boolean(), nullable=False),
        sa.Column("text_digest", sa.Text(), nullable=False),
        sa.Column("podium_digest", sa.Text(), nullable=False),
        sa.Column("not_before", sa.BigInteger(), nullable=False),
        sa.Column("replacements", sa.Integer(), nullable=False),
        sa.Column("replaced_at", sa.BigInteger(), nullable=False),
    )
    op.create_table("champions", _key("guild_id"), _key("user_id"), _key("role_id"))
    op.create_index("champions_by_person", "champions", ["user_id"])
    op.create_table(
        "strikes",
        sa.Column("game_id", sa.BigInteger(), sa.ForeignKey("games.id", ondelete="CASCADE"), primary_key=True),
        _key("guild_id"),
    )
    op.create_table(
        "checks_made",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), primary_key=True),
        sa.Column("guild_id", sa.BigInteger(), nullable=False),
        sa.Column("user_id", sa.BigInteger()),
        sa.Column("act", sa.Text(), nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_index("checks_made_by_person", "checks_made", ["user_id"])
    op.create_table(
        "checks_received",
        _key("check_id"),
        sa.Column("guild_id", sa.BigInteger(), nullable=False),
        sa.Column("user_id", sa.BigInteger(), nullable=False),
        sa.Column("game_id", sa.BigInteger()),
    )
    op.create_index("checks_received_by_person", "checks_received", ["user_id", "guild_id"])
