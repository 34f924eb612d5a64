"""What the bot has still to do, and what it has done."""

from sqlalchemy import BigInteger, Column, Index, Table, Text

from triadbot.store.tables.columns import PERSONAL, metadata

# Whatever is to happen at a time.
agenda = Table(
    "agenda",
    metadata,
    Column("kind", Text, primary_key=True),
    Column("key", Text, primary_key=True),
    Column("due_at", BigInteger, nullable=False),
    Column("guild_id", BigInteger, nullable=False),
    Column("user_id", BigInteger),
    Index("agenda_by_due", "due_at"),
    Index("agenda_by_person", "user_id"),
    info=PERSONAL,
)

# Things that happen once, such as the greeting of a server.
claims = Table("claims", metadata, Column("key", Text, primary_key=True), Column("at", BigInteger, nullable=False))

# What the bot remembers of itself, such as the slash commands that it last synced.
notes = Table("notes", metadata, Column("key", Text, primary_key=True), Column("value", Text, nullable=False))
