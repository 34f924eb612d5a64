"""The people whom a server has barred, and the messages that show each game."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    keys = (sa.Column(name, sa.BigInteger(), primary_key=True, autoincrement=False) for name in ("guild_id", "user_id"))
    op.create_table("bars", *keys)
    op.add_column("games", sa.Column("board_ids", sa.Text()))
    op.add_column("games", sa.Column("opening_id", sa.BigInteger()))
