"""What every table is built from."""

from __future__ import annotations

from enum import Enum, auto

from sqlalchemy import BigInteger, Column, Connection, ForeignKey, Index, Integer, MetaData, Table, event, text

metadata = MetaData()


class OnDeletion(Enum):
    """What `/mydata delete` does to the rows whose `user_id` is the person's. All of them are in the export."""

    DELETE = auto()
    UNLINK = auto()
    KEEP = auto()


# Every table with a `user_id` has one of these as its `info`.
PERSONAL = {"on_deletion": OnDeletion.DELETE}
SHARED = {"on_deletion": OnDeletion.UNLINK}
"""The row is part of other people's records too, so it stays, with no name."""
KEPT = {"on_deletion": OnDeletion.KEEP}
"""`privacy.forget_person` deals with it in a way of its own, or the bot needs it to undo something."""

# SQLite counts up only a key whose type is exactly INTEGER.
SERIAL = BigInteger().with_variant(Integer(), "sqlite")


def game_id_column(*, primary_key: bool = False) -> Column[int]:
    return Column("game_id", BigInteger, ForeignKey("games.id", ondelete="CASCADE"), primary_key=primary_key)


def key_column(name: str) -> Column[int]:
    return Column(name, BigInteger, primary_key=True, autoincrement=False)


def partial_index(name: str, column: str, where: str) -> Index:
    """Its condition is named only for the database in use, since naming PostgreSQL loads all of that dialect."""

    def name_the_condition(index: Index, db: Connection, **_: object) -> None:
        index.dialect_options[db.dialect.name]["where"] = text(where)

    index = Index(name, column)
    event.listen(index, "before_create", name_the_condition)
    return index


def tables_with_column(name: str) -> list[Table]:
    """A table comes before those that it refers to."""
    return [table for table in reversed(metadata.sorted_tables) if name in table.c]
