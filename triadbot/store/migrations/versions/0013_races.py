"""Who is in each race, who has seen its grids, and the scores of rushes."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    op.create_table(
        "racers",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), primary_key=True),
        _game(),
        _number("guild_id"),
        sa.Column("user_id", sa.BigInteger()),
        _flag("notify"),
        sa.Column("run_id", sa.BigInteger()),
        sa.Column("started_at", sa.BigInteger()),
        sa.Column("splits", sa.Text()),
        sa.Column("haps", sa.Integer()),
        sa.Column("mistakes", sa.Integer()),
        sa.Column("millis", sa.BigInteger()),
        _flag("interrupted"),
        _flag("struck"),
        sa.Column("counted", sa.Boolean()),
        sa.Column("rank", sa.Integer()),
        _flag("won"),
        sa.Index("racers_by_race", "game_id", "user_id", unique=True),
        sa.Index("racers_by_run", "run_id"),
        sa.Index("racers_by_person", "user_id"),
        sa.Index("racers_by_server", "guild_id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "race_grids_seen",
        _game(primary_key=True),
        sa.Column("user_id", sa.BigInteger(), primary_key=True, autoincrement=False),
        sa.Index("race_grids_seen_by_person", "user_id"),
    )
    op.create_table(
        "rush_scores",
        _game(primary_key=True),
        _number("guild_id"),
        _number("user_id"),
        sa.Column("deck", sa.Text(), nullable=False),
        sa.Column("score", sa.Integer(), nullable=False),
        _number("at"),
        sa.Index("rush_scores_by_server", "guild_id", "deck", "at"),
        sa.Index("rush_scores_by_person", "user_id"),
    )


def _game(*, primary_key: bool = False) -> sa.Column[int]:
    return sa.Column("game_id", sa.BigInteger(), sa.ForeignKey("games.id", ondelete="CASCADE"), primary_key=primary_key)


def _number(name: str) -> sa.Column[int]:
    return sa.Column(name, sa.BigInteger(), nullable=False)


def _flag(name: str) -> sa.Column[bool]:
    return sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false())
