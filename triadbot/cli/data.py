"""`triadbot backup` and `triadbot copy-to`."""

from __future__ import annotations

import asyncio
from argparse import ArgumentParser, Namespace, _SubParsersAction
from pathlib import Path

from triadbot.errors import SetupError
from triadbot.settings import load_settings
from triadbot.store import upkeep
from triadbot.store.database import Database


def add_commands(subparsers: _SubParsersAction[ArgumentParser]) -> None:
    summary = "copy the SQLite database to a file, even while the bot runs"
    backup = subparsers.add_parser("backup", help=summary, description=summary)
    backup.add_argument("file", metavar="FILE", type=Path, help="a new file, or an earlier backup to replace")
    backup.set_defaults(run=_backup)

    summary = "copy all data to another, empty database; stop the bot first"
    copy = subparsers.add_parser("copy-to", help=summary, description=summary)
    copy.add_argument("database", metavar="DATABASE", help="a postgresql:// URL or a SQLite file")
    copy.set_defaults(run=_copy_to)


def _source() -> Database:
    db = Database(load_settings().database)
    if db.file and not db.file.is_file():
        raise SetupError(
            f"There is no database at {db.name}, so run this where the bot runs, or set TRIADBOT_DATABASE."
        )
    return db


def _backup(args: Namespace) -> int:
    source = _source().file
    if not source:
        raise SetupError("This backs up SQLite only: for PostgreSQL, use pg_dump.")
    upkeep.back_up(source, args.file)
    print(f"Backed up to {args.file}.")
    return 0


def _copy_to(args: Namespace) -> int:
    source, target = _source(), Database(args.database)
    if source.name == target.name:
        raise SetupError("That is the database in use, so name another one.")
    rows = asyncio.run(upkeep.copy(source, target))
    print(f"Copied {rows:,} rows to {target.name}. Set TRIADBOT_DATABASE to it, and start the bot.")
    return 0
