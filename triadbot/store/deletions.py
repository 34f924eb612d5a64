"""Lists who has lately deleted their data, so that restoring a backup of a SQLite database can't bring them back.

The list is both a table and a file beside the database. A restore takes the table back in time and leaves the file
alone, even if the database was damaged or lost. So a deletion that is only in the file must be made again.

The list holds a fingerprint (a SHA-256 hash) of each person's id, and not the id itself.
"""

from __future__ import annotations

import hashlib
import os
from collections.abc import Collection
from dataclasses import asdict, dataclass
from pathlib import Path

from pydantic import TypeAdapter, ValidationError
from sqlalchemy import Column, Connection, Table, Text, delete, select

from triadbot.errors import SetupError
from triadbot.store.sqlite_files import replacing
from triadbot.store.tables import insert_new, key_column, metadata

deletions = Table("deletions", metadata, Column("fingerprint", Text, primary_key=True), key_column("at"))

_COLUMNS_OF_PEOPLE = ("user_id", "referee_id", "opponent_id")


@dataclass(frozen=True, slots=True)
class Deletion:
    fingerprint: str
    at: int


_AS_JSON = TypeAdapter(list[Deletion])


def fingerprint_of(user_id: int) -> str:
    return hashlib.sha256(str(user_id).encode()).hexdigest()


def add(db: Connection, deletion: Deletion) -> None:
    insert_new(db, deletions, asdict(deletion))


def since(db: Connection, at: int) -> list[Deletion]:
    return [Deletion(*row) for row in db.execute(select(deletions).where(deletions.c.at >= at))]


def drop_before(db: Connection, at: int) -> None:
    db.execute(delete(deletions).where(deletions.c.at < at))


def people_with(db: Connection, fingerprints: Collection[str]) -> set[int]:
    """Returns the id of each person in the database who has one of these fingerprints."""
    columns = (column for table in metadata.sorted_tables for column in table.c if column.name in _COLUMNS_OF_PEOPLE)
    everyone = {user_id for column in columns for user_id in db.scalars(select(column).distinct()) if user_id}
    return {user_id for user_id in everyone if fingerprint_of(user_id) in fingerprints}


def file_beside(database: Path) -> Path:
    return database.resolve().with_name(f"{database.resolve().stem}-deletions.json")


def read_file(file: Path) -> list[Deletion]:
    try:
        return _AS_JSON.validate_json(file.read_bytes())
    except FileNotFoundError:
        return []
    except (OSError, ValidationError) as error:
        why = error.strerror if isinstance(error, OSError) else "it is damaged"
        raise SetupError(
            f"{file} can't be read ({why}). It lists who must be deleted again after a restore. "
            "Mend that, or delete the file if you have not just restored a backup."
        ) from None


def write_file(file: Path, listed: list[Deletion]) -> None:
    if listed:
        with replacing(file) as partial, partial.open("wb") as opened:
            opened.write(_AS_JSON.dump_json(listed))
            opened.flush()
            os.fsync(opened.fileno())
    else:
        file.unlink(missing_ok=True)
