"""Who set each host's puzzle that is still open."""

from sqlalchemy import BigInteger, Column, Index, Table

from triadbot.store.tables.columns import KEPT, game_id_column, metadata

# A host has seen the answers, so deleting their data must not let them enter. The row goes when the puzzle ends.
puzzle_hosts = Table(
    "puzzle_hosts",
    metadata,
    game_id_column(primary_key=True),
    Column("user_id", BigInteger, nullable=False),
    Index("puzzle_hosts_by_person", "user_id"),
    info=KEPT,
)
