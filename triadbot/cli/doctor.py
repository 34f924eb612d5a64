"""`triadbot doctor`: checks a set-up without starting the bot, and without changing anything."""

from __future__ import annotations

import asyncio
import os
from argparse import ArgumentParser, Namespace, _SubParsersAction

import discord

from triadbot.chat import internals, permissions
from triadbot.chat.commands import allows_user_install
from triadbot.chat.gateway import is_granted
from triadbot.cli.serve import HOW_TO_GET_A_TOKEN, NO_INTENT, explained
from triadbot.errors import SetupError
from triadbot.settings import Settings, load_settings, missing_token
from triadbot.store import games, upkeep
from triadbot.store.database import Database
from triadbot.store.engines import StoreError
from triadbot.store.migrate import is_current
from triadbot.store.records import Shards


def add_commands(subparsers: _SubParsersAction[ArgumentParser]) -> None:
    summary = "check the settings, database, token and intent, and print the links that add the bot"
    subparsers.add_parser("doctor", help=summary, description=summary).set_defaults(run=_doctor)


def _doctor(_args: Namespace) -> int:
    settings = load_settings()
    print(f"ok    Settings: the Daily turns at midnight in {settings.timezone}.")
    failed = False
    for check in (_check_database, _check_discord):
        try:
            asyncio.run(check(settings))
        except SetupError as error:
            print(f"FAIL  {error}")
            failed = True
    return int(failed)


async def _check_database(settings: Settings) -> None:
    db = Database(settings.database)
    try:
        if db.file:
            nearest = next(path for path in (db.file, *db.file.parents) if os.path.exists(path))  # noqa: ASYNC240, PTH110
            if not os.access(nearest, os.W_OK) or nearest.is_dir() == (nearest == db.file):
                raise SetupError(f"The database {db.name} can't be written, so mend that or change TRIADBOT_DATABASE.")
            if nearest != db.file:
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


async def _check_games(db: Database) -> None:
    aside, damaged = await db.read(games.already_aside), await db.read(games.unreadable_in_play, Shards())
    for game_id, why in aside.items():
        print(f"note  Game {game_id} was set aside, as it could not be read ({why}).")
    for game_id, why in damaged.items():
        print(f"      Game {game_id} can't be read ({why}).")
    if damaged:
        raise SetupError(f"The database {db.name} holds unreadable games, which the next start will set aside.")
    print(f"ok    Database: {db.name} is {'up to date' if aside else 'sound and up to date'}.")


async def _check_discord(settings: Settings) -> None:
    if not settings.token:
        raise SetupError(f"{missing_token()} {HOW_TO_GET_A_TOKEN}")
    async with discord.Client(intents=discord.Intents(guilds=True)) as client:
        internals.prepare(client, settings.api_url)
        with explained():
            await client.login(settings.token.get_secret_value())
        print(f"ok    Token: it belongs to {client.user}.")
        for label, wanted in (("the least permissions", permissions.LEAST), ("every feature", permissions.FULL)):
            print(f"      Invite link, with {label}: {permissions.invite_link(client.application_id or 0, wanted)}")
        if allows_user_install(client.application):
            print(f"      Install link, for play in any chat: {permissions.install_link(client.application_id or 0)}")
        else:
            print("      For play in any chat, tick User Install on the portal's Installation page, then restart.")
        if settings.message_content and not is_granted(client.application_flags):
            raise SetupError(NO_INTENT)
        print(f"ok    Intent: message content is {'switched on' if settings.message_content else 'not asked for'}.")
