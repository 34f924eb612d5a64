"""Servers' own decks."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.create_table(
        "decks",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), primary_key=True),
        sa.Column("guild_id", sa.BigInteger(), nullable=False),
        sa.Column("key", sa.Text()),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("needs_marks", sa.Boolean(), nullable=False),
        sa.Column("used", sa.Boolean(), nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_index("decks_by_name", "decks", ["guild_id", "key"], unique=True)
    op.create_table(
        "deck_values",
        sa.Column("deck_id", sa.BigInteger(), sa.ForeignKey("decks.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("place", sa.Integer(), primary_key=True),
        sa.Column("shape", sa.Text(), nullable=False),
        sa.Column("stencil", sa.LargeBinary()),
        sa.Column("colour", sa.Text(), nullable=False),
        sa.Column("colour_hex", sa.Text(), nullable=False),
        sa.Column("background", sa.Text(), nullable=False),
        sa.Column("background_hex", sa.Text(), nullable=False),
    )
