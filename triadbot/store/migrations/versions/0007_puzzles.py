"""The hosts of open puzzles."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.create_table(
        "puzzle_hosts",
        sa.Column("game_id", sa.BigInteger(), sa.ForeignKey("games.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("user_id", sa.BigInteger(), nullable=False),
    )
    op.create_index("puzzle_hosts_by_person", "puzzle_hosts", ["user_id"])
