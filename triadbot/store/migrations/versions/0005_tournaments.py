"""Tournaments."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

_SERIAL = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "tournaments",
        sa.Column("id", _SERIAL, primary_key=True),
        sa.Column("guild_id", sa.BigInteger(), nullable=False),
        sa.Column("channel_id", sa.BigInteger(), nullable=False),
        sa.Column("user_id", sa.BigInteger()),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("system", sa.Text(), nullable=False),
        sa.Column("terms", sa.Text(), nullable=False),
        sa.Column("hours", sa.Integer()),
        sa.Column("role_id", sa.BigInteger()),
        sa.Column("starts_at", sa.BigInteger()),
        sa.Column("stage", sa.Text(), nullable=False),
        sa.Column("rounds", sa.Integer()),
        sa.Column("round", sa.Integer(), nullable=False),
        sa.Column("round_began_at", sa.BigInteger(), nullable=False),
        sa.Column("extension", sa.BigInteger(), nullable=False),
        sa.Column("ended_at", sa.BigInteger()),
        sa.Column("champion", sa.Integer()),
        sa.Column("message_id", sa.BigInteger()),
        sa.Column("announced", sa.Text(), nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_index("tournaments_by_server", "tournaments", ["guild_id", "id"])
    op.create_index("tournaments_by_host", "tournaments", ["user_id"])
    op.create_table(
        "entrants",
        sa.Column(
            "tournament_id", sa.BigInteger(), sa.ForeignKey("tournaments.id", ondelete="CASCADE"), primary_key=True
        ),
        sa.Column("seed", sa.Integer(), primary_key=True),
        sa.Column("user_id", sa.BigInteger()),
        sa.Column("status", sa.Text(), nullable=False),
    )
    op.create_index("entrants_by_person", "entrants", ["user_id"])
    op.create_table(
        "pairings",
        sa.Column("id", _SERIAL, primary_key=True),
        sa.Column(
            "tournament_id", sa.BigInteger(), sa.ForeignKey("tournaments.id", ondelete="CASCADE"), nullable=False
        ),
        sa.Column("round", sa.Integer(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("first", sa.Integer(), nullable=False),
        sa.Column("second", sa.Integer()),
        sa.Column("result", sa.Text(), nullable=False),
        sa.Column("winner", sa.Integer()),
        sa.Column("keener", sa.Integer()),
        sa.Column("dealt", sa.Boolean(), nullable=False),
        sa.Column("game_id", sa.BigInteger(), sa.ForeignKey("games.id", ondelete="SET NULL")),
        sa.Column("channel_id", sa.BigInteger()),
        sa.Column("message_id", sa.BigInteger()),
        sqlite_autoincrement=True,
    )
    op.create_index("pairings_by_place", "pairings", ["tournament_id", "round", "number"], unique=True)
    op.create_index("pairings_by_game", "pairings", ["game_id"])
