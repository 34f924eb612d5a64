"""The agenda, what of a game has been told, its language, games where the bot is absent, and usernames."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("games", sa.Column("told", sa.Integer()))
    op.add_column("games", sa.Column("language", sa.Text()))
    op.add_column("games", sa.Column("without_bot", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("members", sa.Column("username", sa.Text()))
    op.create_table(
        "agenda",
        sa.Column("kind", sa.Text(), primary_key=True),
        sa.Column("key", sa.Text(), primary_key=True),
        sa.Column("due_at", sa.BigInteger(), nullable=False),
        sa.Column("guild_id", sa.BigInteger(), nullable=False),
        sa.Column("user_id", sa.BigInteger()),
    )
    op.create_index("agenda_by_due", "agenda", ["due_at"])
    op.create_index("agenda_by_person", "agenda", ["user_id"])
