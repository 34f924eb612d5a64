"""Who refuses challenges, who must wait to notify whom, and the role that an open challenge notifies."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.create_table("challenge_refusals", _key("user_id"))
    op.create_table("challenge_waits", _key("user_id"), _key("opponent_id"), _number("ends_at"))
    op.create_table("challenge_roles", _key("guild_id"), _number("role_id"), _number("notified_at"))


def _key(name: str) -> sa.Column[int]:
    return sa.Column(name, sa.BigInteger(), primary_key=True, autoincrement=False)


def _number(name: str) -> sa.Column[int]:
    return sa.Column(name, sa.BigInteger(), nullable=False)
