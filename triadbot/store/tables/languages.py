"""Chosen languages. Whoever follows Discord's own setting has no row."""

from sqlalchemy import Column, Table, Text

from triadbot.store.tables.columns import PERSONAL, key_column, metadata

person_languages = Table(
    "person_languages", metadata, key_column("user_id"), Column("language", Text, nullable=False), info=PERSONAL
)
server_languages = Table("server_languages", metadata, key_column("guild_id"), Column("language", Text, nullable=False))

time_zones = Table("time_zones", metadata, key_column("user_id"), Column("zone", Text, nullable=False), info=PERSONAL)

server_zones = Table("server_zones", metadata, key_column("guild_id"), Column("zone", Text, nullable=False))
