"""What each lock of a member room denies. Earlier locks denied viewing, posting and making threads."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.add_column("room_locks", sa.Column("denied", sa.BigInteger(), nullable=False, server_default="377957125120"))
