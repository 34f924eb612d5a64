"""Servers' settings, and their member rooms."""

from sqlalchemy import BigInteger, Boolean, Column, Table

from triadbot.store.tables.columns import key_column, metadata

servers = Table(
    "servers",
    metadata,
    key_column("guild_id"),
    Column("forum_id", BigInteger),
    Column("threads", Boolean, nullable=False),
    Column("private", Boolean, nullable=False),
    Column("left_at", BigInteger),
)
