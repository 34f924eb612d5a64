"""Games that were set aside as unreadable, and seats that a hunt or a puzzle leaves out."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("games", sa.Column("set_aside", sa.Text()))
    op.add_column("seats", sa.Column("left_out", sa.Text()))
