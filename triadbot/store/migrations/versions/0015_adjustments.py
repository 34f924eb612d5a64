"""A referee's reason for adjusting a score, and the adjustments that wait for an appointment to open."""

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"


def upgrade() -> None:
    op.add_column("actions", sa.Column("reason", sa.Text()))
    op.create_table(
        "plan_adjustments",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), primary_key=True),
        sa.Column("plan_id", sa.BigInteger(), sa.ForeignKey("plans.id", ondelete="CASCADE"), nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.Column("seat", sa.Integer(), nullable=False),
        sa.Column("points", sa.Integer(), nullable=False),
        sa.Column("reason", sa.Text()),
        sa.Column("source_id", sa.BigInteger()),
        sa.Column("user_id", sa.BigInteger()),
    )
