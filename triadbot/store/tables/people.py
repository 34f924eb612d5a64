"""People, and their names in each server."""

from sqlalchemy import Boolean, Column, ColumnElement, Index, Table, Text, and_

from triadbot.store.tables.columns import PERSONAL, key_column, metadata

people = Table("people", metadata, key_column("user_id"), Column("colourblind", Boolean, nullable=False), info=PERSONAL)

# Names are kept so that a ranking needs no request per row, and is right for people who have left.
members = Table(
    "members",
    metadata,
    key_column("guild_id"),
    key_column("user_id"),
    Column("name", Text, nullable=False),
    Column("username", Text),
    Column("excluded", Boolean, nullable=False),
    Index("members_by_person", "user_id"),
    info=PERSONAL,
)


def is_member(guild_id: ColumnElement[int] | int, user_id: ColumnElement[int]) -> ColumnElement[bool]:
    """Joins a person to their row of `members` in a server."""
    return and_(members.c.guild_id == guild_id, members.c.user_id == user_id)
