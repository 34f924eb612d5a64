"""Dropped entrants rank last, and a void knockout match is played again."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.add_column("tournaments", sa.Column("dropped_rank_last", sa.Boolean(), nullable=False, server_default=sa.true()))
    # A tournament that has ended keeps its standings and its champion.
    op.execute("UPDATE tournaments SET dropped_rank_last = false WHERE ended_at IS NOT NULL")
    op.alter_column("pairings", "keener", new_column_name="favoured")
    op.add_column("pairings", sa.Column("void_game_id", sa.BigInteger()))
    op.create_index("pairings_by_void_game", "pairings", ["void_game_id"])
