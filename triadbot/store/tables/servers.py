"""Servers' settings, and their member rooms."""

from sqlalchemy import BigInteger, Boolean, Column, Table

from triadbot.store.tables.columns import KEPT, game_id_column, key_column, metadata

servers = Table(
    "servers",
    metadata,
    key_column("guild_id"),
    Column("forum_id", BigInteger),
    Column("threads", Boolean, nullable=False),
    Column("private", Boolean, nullable=False),
    Column("left_at", BigInteger),
)

rooms = Table("rooms", metadata, key_column("guild_id"), key_column("channel_id"))

# A player's own overwrite in a room as it was before the lock. Empty `allow` and `deny` mean that there was none.
room_locks = Table(
    "room_locks",
    metadata,
    key_column("channel_id"),
    key_column("user_id"),
    Column("guild_id", BigInteger, nullable=False),
    Column("allow", BigInteger),
    Column("deny", BigInteger),
    # What the lock denies. The default is for earlier releases' locks, which also denied posting and making threads.
    Column("denied", BigInteger, nullable=False, server_default="377957125120"),
    info=KEPT,
)

room_holds = Table(
    "room_holds", metadata, game_id_column(primary_key=True), key_column("channel_id"), key_column("user_id"), info=KEPT
)
