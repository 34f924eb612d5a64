"""Brings a database up to this release's schema, and refuses one from a newer release."""

from __future__ import annotations

from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, func, select

from triadbot.errors import SetupError

_MIGRATION_LOCK = 0x7472696164  # "triad"


def _config() -> Config:
    config = Config()
    config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
    return config


def is_current(db: Connection) -> bool:
    """Whether the schema is this release's. It only reads, so a database that it refuses is untouched."""
    scripts = ScriptDirectory.from_config(_config())
    version = MigrationContext.configure(db).get_current_revision()
    if version is not None and version not in {script.revision for script in scripts.walk_revisions()}:
        raise SetupError("The database was written by a newer release of Triad Hunt, so upgrade the bot to open it.")
    return version == scripts.get_current_head()


def migrate(db: Connection) -> None:
    if db.dialect.name == "postgresql":
        # Of two processes that start together, the second waits here and then finds nothing to do.
        db.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
    if not is_current(db):
        config = _config()
        config.attributes["connection"] = db
        command.upgrade(config, "head")
