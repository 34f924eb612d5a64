"""Brings a database up to this release's schema, and refuses a database from a newer release.

A migration's file is named after its revision, as in `0001_first_schema.py`.
"""

from __future__ import annotations

from pathlib import Path

from alembic import command
from alembic.config import Config
from sqlalchemy import Column, Connection, MetaData, PrimaryKeyConstraint, String, Table, func, inspect, select

from triadbot.errors import SetupError
from triadbot.store.tables import metadata

_MIGRATION_LOCK = 0x7472696164  # "triad"
_SCRIPTS = Path(__file__).with_name("migrations")
REVISIONS = sorted(each.name[:4] for each in _SCRIPTS.glob("versions/[0-9]*.py"))

_version = Table(
    "alembic_version",
    MetaData(),
    Column("version_num", String(32), nullable=False),
    PrimaryKeyConstraint("version_num", name="alembic_version_pkc"),
)


def is_current(db: Connection) -> bool:
    """Says whether the schema is this release's, and changes nothing.

    Raises SetupError if the database belongs to a newer release or to another program.
    """
    return revision_of(db) == REVISIONS[-1]


def has_our_tables(db: Connection) -> bool:
    """Says whether some release of Triad Hunt made this database."""
    return {_version.name, "games", "seats", "daily_runs", "notes"} <= set(inspect(db).get_table_names())


def migrate(db: Connection) -> None:
    if db.dialect.name == "postgresql":
        # Of two processes that start together, the second waits here and then finds nothing to do.
        db.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
    if (revision := revision_of(db)) is None:
        metadata.create_all(db, checkfirst=False)
        _version.create(db, checkfirst=True)
    elif revision != REVISIONS[-1]:
        run_migrations(db)
    # This is written every time, so that a read-only database is found out now, and not at the first call.
    db.execute(_version.delete())
    db.execute(_version.insert().values(version_num=REVISIONS[-1]))


def run_migrations(db: Connection) -> None:
    config = Config(attributes={"connection": db})
    config.set_main_option("script_location", str(_SCRIPTS).replace("%", "%%"))
    command.upgrade(config, "head")


def revision_of(db: Connection) -> str | None:
    """Returns the number of the last migration that the database has had, or None if it is new."""
    names = inspect(db).get_table_names()
    revision: str | None = db.scalar(select(_version)) if _version.name in names else None
    if revision and revision.isdecimal() and revision > REVISIONS[-1]:
        raise SetupError("The database was written by a newer release of Triad Hunt, so upgrade the bot to open it.")
    # A PostgreSQL database may be shared with a program whose tables have other names.
    is_new = revision is None and not (names and db.dialect.name == "sqlite")
    if not is_new and not (revision in REVISIONS and has_our_tables(db)):
        name = db.engine.url.database
        raise SetupError(f"The database {name} belongs to another program, so give Triad Hunt one of its own.")
    return revision
