"""What each room lock denies, servers' zones and the Dailies that they skip, and rulings in tournaments."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    _room_locks()
    _zones()
    _tournaments()


def _key(name: str) -> sa.Column[int]:
    return sa.Column(name, sa.BigInteger(), primary_key=True, autoincrement=False)


def _room_locks() -> None:
    # Earlier locks denied viewing, posting and making threads, and must be lifted whole.
    op.add_column("room_locks", sa.Column("denied", sa.BigInteger(), nullable=False, server_default="377957125120"))


def _zones() -> None:
    op.create_table("skipped_dailies", _key("guild_id"), _key("day"))
    op.create_table("excused_dailies", _key("user_id"), _key("day"))
    op.create_table("server_zones", _key("guild_id"), sa.Column("zone", sa.Text(), nullable=False))
    op.execute("INSERT INTO server_zones SELECT guild_id, zone FROM daily_settings WHERE zone IS NOT NULL")
    with op.batch_alter_table("daily_settings") as table:
        table.drop_column("zone")


def _tournaments() -> None:
    op.add_column("tournaments", sa.Column("dropped_rank_last", sa.Boolean(), nullable=False, server_default=sa.true()))
    # A tournament that has ended keeps its standings and its champion.
    op.execute("UPDATE tournaments SET dropped_rank_last = false WHERE ended_at IS NOT NULL")
    op.alter_column("pairings", "keener", new_column_name="favoured")
    op.add_column("pairings", sa.Column("void_game_id", sa.BigInteger()))
    op.create_index("pairings_by_void_game", "pairings", ["void_game_id"])
