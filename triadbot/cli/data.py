"""`triadbot backup`, `restore` and `copy-to`, and what `doctor` says of the automatic backups."""

from __future__ import annotations

import asyncio
import os
from argparse import ArgumentParser, Namespace, _SubParsersAction
from pathlib import Path

from triadbot.errors import SetupError
from triadbot.settings import Settings, load_settings
from triadbot.store import upkeep
from triadbot.store.backups import DAYS_KEPT, BackupError, back_up
from triadbot.store.database import Database
from triadbot.store.restoring import restore


def add_commands(subparsers: _SubParsersAction[ArgumentParser]) -> None:
    summary = "copy the SQLite database to a file, even while the bot runs"
    backup = subparsers.add_parser("backup", help=summary, description=summary)
    backup.add_argument("file", metavar="FILE", type=Path, help="a new file, or an earlier backup to replace")
    backup.set_defaults(run=_backup)

    summary = "put a backup in the SQLite database's place, and keep the one that it replaces; stop the bot first"
    restoring = subparsers.add_parser("restore", help=summary, description=summary)
    restoring.add_argument("file", metavar="FILE", type=Path, help="an automatic backup, or one of your own")
    restoring.set_defaults(run=_restore)

    summary = "copy all data to another, empty database; stop the bot first"
    copy = subparsers.add_parser("copy-to", help=summary, description=summary)
    copy.add_argument("database", metavar="DATABASE", help="a postgresql:// URL or a SQLite file")
    copy.set_defaults(run=_copy_to)


def _source() -> Database:
    settings = load_settings()
    db = Database(settings.database, settings.backup_folder)
    if db.file and not db.file.is_file():
        raise SetupError(
            f"There is no database at {db.name}, so run this where the bot runs, or set TRIADBOT_DATABASE."
        )
    return db


def _backup(args: Namespace) -> int:
    source = _source().file
    if not source:
        raise SetupError("This backs up SQLite only: for PostgreSQL, use pg_dump.")
    back_up(source, args.file)
    print(f"Backed up to {args.file}.")
    return 0


def _restore(args: Namespace) -> int:
    db = Database(load_settings().database)
    kept = restore(args.file, db)
    print(f"Restored {args.file} to {db.name}. You can start the bot.")
    if kept:
        print(f"What it replaced is kept as {kept}. Delete that once you no longer need it.")
    return 0


def _copy_to(args: Namespace) -> int:
    source, target = _source(), Database(args.database)
    if source.name == target.name:
        raise SetupError("That is the database in use, so name another one.")
    rows = asyncio.run(upkeep.copy(source, target))
    print(f"Copied {rows:,} rows to {target.name}. Set TRIADBOT_DATABASE to it, and start the bot.")
    return 0


def check_backups(settings: Settings) -> str:
    """Returns `doctor`'s sentence on where the automatic backups go.

    Raises SetupError if their folder can't be written, or if the last backup failed.
    """
    db = Database(settings.database, settings.backup_folder)
    if not db.file:
        return "Backups: the bot makes none of PostgreSQL, so run pg_dump each day."
    if not db.backups:
        return "Backups: TRIADBOT_BACKUPS switches them off."
    folder = db.backups.folder
    nearest = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
    if not os.access(nearest, os.W_OK | os.X_OK) or not nearest.is_dir():
        raise SetupError(f"Backups can't be written to {folder}, so mend that or change TRIADBOT_BACKUPS.")
    try:
        db.check_files()
        failure, copies = (db.backups.last_failure(), db.backups.copies()) if db.file.is_file() else (None, [])
    except (SetupError, BackupError):
        return f"Backups: they go to {folder}, and can be checked once the database can be read."
    if failure:
        raise SetupError(
            f"The last backup to {folder} failed ({failure}). Mend that or change TRIADBOT_BACKUPS. "
            "The bot tries again each hour, and when it starts."
        )
    newest = f"The newest is {copies[-1].name}." if copies else "The first is made when the bot starts."
    return f"Backups: one a day goes to {folder}, and is kept for {DAYS_KEPT} days. {newest}"
