"""The languages that people and servers have chosen."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    for table, key in (("person_languages", "user_id"), ("server_languages", "guild_id")):
        op.create_table(
            table,
            sa.Column(key, sa.BigInteger(), primary_key=True, autoincrement=False),
            sa.Column("language", sa.Text(), nullable=False),
        )
