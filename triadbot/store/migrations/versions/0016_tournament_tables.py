"""The threads that a tournament makes ahead and uses again."""

import sqlalchemy as sa
from alembic import op

revision = "0016"
down_revision = "0015"


def upgrade() -> None:
    op.create_table(
        "tournament_tables",
        sa.Column(
            "tournament_id", sa.BigInteger(), sa.ForeignKey("tournaments.id", ondelete="CASCADE"), primary_key=True
        ),
        sa.Column("number", sa.Integer(), primary_key=True),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("parent_id", sa.BigInteger(), nullable=False),
        sa.Column("private", sa.Boolean(), nullable=False),
        sa.Column("asked_at", sa.BigInteger(), nullable=False),
        sa.Column("comes_at", sa.BigInteger()),
        sa.Column("thread_id", sa.BigInteger()),
        sa.Column("pairing_id", sa.BigInteger()),
        sa.Column("used", sa.Boolean(), nullable=False),
    )
