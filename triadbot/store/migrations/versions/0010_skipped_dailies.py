"""The Dailies that a change of a server's zone skipped, for the server and for its players."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def _key(name: str) -> sa.Column[int]:
    return sa.Column(name, sa.BigInteger(), primary_key=True, autoincrement=False)


def upgrade() -> None:
    op.create_table("skipped_dailies", _key("guild_id"), _key("day"))
    op.create_table("excused_dailies", _key("user_id"), _key("day"))
