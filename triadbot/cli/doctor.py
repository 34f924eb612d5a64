"""`triadbot doctor`: checks a set-up without starting the bot, and without changing anything."""

from __future__ import annotations

import asyncio
import os
import platform
import shutil
import tempfile
from argparse import ArgumentParser, Namespace, _SubParsersAction
from pathlib import Path

import aiohttp
from babel.dates import format_timedelta

from triadbot import __version__
from triadbot.chat import permissions
from triadbot.chat.commands import allows_user_install
from triadbot.chat.gateway import is_granted
from triadbot.chat.ids import host_time, time_of_response
from triadbot.cli.connection import NO_INTENT, SET_THE_CLOCK, logged_in, obstacles, required_token
from triadbot.cli.data import check_backups
from triadbot.errors import SetupError
from triadbot.settings import Settings, load_settings
from triadbot.store import games, upkeep
from triadbot.store.database import Database
from triadbot.store.engines import StoreError
from triadbot.store.migrate import is_current
from triadbot.store.records import Shards

_MOST_SECONDS_OFF = 30
_MEGABYTE = 1_000_000
_LEAST_FREE_BYTES = 20 * _MEGABYTE


def add_commands(subparsers: _SubParsersAction[ArgumentParser]) -> None:
    summary = "check the settings, database, disk, token, application and clock, and print the links that add the bot"
    subparsers.add_parser("doctor", help=summary, description=summary).set_defaults(run=_doctor)


def _doctor(_args: Namespace) -> int:
    print(f"Triad Hunt {__version__}, with Python {platform.python_version()} on {platform.system()}")
    settings = load_settings()
    print(f"ok    Settings: a new Daily starts at midnight in {settings.timezone}.")
    failed = False
    for check in (_check_database, _check_backups, _check_discord):
        try:
            asyncio.run(check(settings))
        except SetupError as error:
            for problem in error.args:
                print(f"FAIL  {problem}")
            failed = True
    return int(failed)


async def _check_database(settings: Settings) -> None:
    db = Database(settings.database)
    try:
        if db.file:
            _check_disk(db, db.file)
            if not db.file.exists():
                print(f"ok    Database: {db.name} will be made at the first start.")
                return
        db.check_files()
        current = await db.read(is_current)
        if damage := await db.read(upkeep.damage):
            raise SetupError(f"The database {db.name} is damaged ({damage}), so restore it from a backup.")
        if current:
            await _check_games(db)
        else:
            print(f"ok    Database: {db.name} will be migrated at the next start. Its games can be checked after that.")
    except StoreError as error:
        raise db.unusable(error, "read") from None
    finally:
        await db.close()


def _check_disk(db: Database, file: Path) -> None:
    """Raises SetupError unless the database file can be written, and its folder has room and allows new files."""
    try:
        file = file.resolve()
        if file.exists() and not (file.is_file() and os.access(file, os.W_OK)):
            raise db.unusable("it is a folder" if file.is_dir() else "it is read-only")
        folder = next(path for path in file.parents if path.exists())
        # A migration starts by copying the database, so there must be room for that too.
        free, needed = shutil.disk_usage(folder).free, _LEAST_FREE_BYTES + (file.stat().st_size if file.exists() else 0)
        if free < needed:
            raise SetupError(
                f"The disk of {db.name} is full: it has {free // _MEGABYTE:,} MB free, and the bot needs "
                f"{needed // _MEGABYTE:,} MB. Make room on it, or move the database and change TRIADBOT_DATABASE."
            )
        # Only a real write shows a quota, or the permissions of a folder on Windows.
        with tempfile.TemporaryFile(dir=folder, buffering=0) as trial:
            trial.write(b"trial")
    except OSError as error:
        raise db.unusable(f"its folder takes no new file: {error.strerror}") from None


async def _check_games(db: Database) -> None:
    aside, damaged = await db.read(games.already_aside), await db.read(games.unreadable_in_play, Shards())
    for game_id, why in aside.items():
        print(f"note  Game {game_id} was set aside, as it could not be read ({why}).")
    for game_id, why in damaged.items():
        print(f"      Game {game_id} can't be read ({why}).")
    if damaged:
        raise SetupError(f"The database {db.name} holds unreadable games, which the next start will set aside.")
    print(f"ok    Database: {db.name} is {'up to date' if aside else 'sound and up to date'}.")


async def _check_backups(settings: Settings) -> None:
    are_made = Database(settings.database).file and settings.backup_folder
    print(f"{'ok  ' if are_made else 'note'}  {check_backups(settings)}")


async def _check_discord(settings: Settings) -> None:
    clock = _ClockCheck()
    async with logged_in(required_token(settings), settings.api_url, clock.trace) as client:
        application = await client.application_info()
    print(f"ok    Token: it belongs to {client.user}.")
    for label, wanted in (("the least permissions", permissions.LEAST), ("every feature", permissions.FULL)):
        print(f"      Invite link, with {label}: {permissions.invite_link(application.id, wanted)}")
    if allows_user_install(application):
        print(f"      Install link, for play in any chat: {permissions.install_link(application.id)}")
    else:
        print("      For play in any chat, tick User Install on the portal's Installation page, then restart.")

    problems = obstacles(application)
    if not problems:
        print("ok    Application: commands come to the bot, and an invite link can add it.")
    if settings.message_content and not is_granted(application.flags):
        problems.append(NO_INTENT)
    else:
        print(f"ok    Intent: message content is {'switched on' if settings.message_content else 'not asked for'}.")
    if clock.ahead is None:
        print("note  The clock could not be checked, as the response had no date.")
    elif abs(clock.ahead) > _MOST_SECONDS_OFF:
        problems.append(
            f"This computer's clock is {format_timedelta(clock.ahead, threshold=2, locale='en')} "
            f"{'ahead of' if clock.ahead > 0 else 'behind'} Discord's. Games go by Discord's, but the log "
            f"goes by this one, so {SET_THE_CLOCK}."
        )
    else:
        print(f"ok    Clock: it is within {_MOST_SECONDS_OFF} seconds of Discord's.")
    if problems:
        raise SetupError(*problems)


class _ClockCheck:
    """Compares this computer's clock with the date on Discord's responses."""

    def __init__(self) -> None:
        self.ahead: int | None = None
        """This computer's clock is this many seconds ahead of Discord's. It is None until a response has a date."""
        self.trace = aiohttp.TraceConfig()
        self.trace.on_request_end.append(self._compare)

    async def _compare(self, _session: object, _context: object, ended: aiohttp.TraceRequestEndParams) -> None:
        if now := time_of_response(ended.response):
            self.ahead = (host_time() - now) // 1000
