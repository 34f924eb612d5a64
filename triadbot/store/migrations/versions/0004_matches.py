"""House rules, challenges and appointments, and the messages that point to a match."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "house_rules",
        sa.Column("guild_id", sa.BigInteger(), primary_key=True, autoincrement=False),
        sa.Column("key", sa.Text(), primary_key=True),
        sa.Column("terms", sa.Text(), nullable=False),
    )
    op.create_table(
        "plans",
        sa.Column("id", sa.BigInteger(), primary_key=True, autoincrement=False),
        sa.Column("guild_id", sa.BigInteger(), nullable=False),
        sa.Column("channel_id", sa.BigInteger(), nullable=False),
        sa.Column("without_bot", sa.Boolean(), nullable=False),
        sa.Column("terms", sa.Text(), nullable=False),
        sa.Column("language", sa.Text(), nullable=False),
        sa.Column("message_id", sa.BigInteger()),
        sa.Column("lapses_at", sa.BigInteger()),
        sa.Column("starts_at", sa.BigInteger()),
        sa.Column("venue_id", sa.BigInteger()),
        sa.Column("private", sa.Boolean(), nullable=False),
    )
    op.create_index("plans_by_server", "plans", ["guild_id"])
    op.create_table(
        "plan_seats",
        sa.Column("plan_id", sa.BigInteger(), sa.ForeignKey("plans.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("seat", sa.Integer(), primary_key=True),
        sa.Column("user_id", sa.BigInteger()),
    )
    op.create_index("plan_seats_by_person", "plan_seats", ["user_id"])
    op.create_table(
        "match_pointers",
        sa.Column("game_id", sa.BigInteger(), sa.ForeignKey("games.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("channel_id", sa.BigInteger(), nullable=False),
        sa.Column("message_id", sa.BigInteger(), nullable=False),
    )
