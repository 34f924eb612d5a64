"""`triadbot init`: takes a bot's token, changes its settings on Discord to suit the game, and writes `.env`."""

from __future__ import annotations

import asyncio
import os
import re
import sys
from argparse import ArgumentParser, Namespace, _SubParsersAction
from dataclasses import dataclass
from getpass import getpass
from typing import Any

import discord

from triadbot.art.icon import icon_png
from triadbot.chat import permissions
from triadbot.chat.gateway import is_granted
from triadbot.cli.connection import PORTAL, in_brief, logged_in, obstacles
from triadbot.cli.env_file import EnvFile
from triadbot.errors import SetupError
from triadbot.settings import ENV_FILE, Settings, load_settings
from triadbot.store.database import Database

_DESCRIPTION = (
    "Gyul! Hap!, the pattern game: find the trios of cards that are all alike or all different. "
    "Play alone, race in the Daily, or challenge a friend. Start with /help."
)
_SERVER_SCOPES, _USER_SCOPES = ["applications.commands", "bot"], ["applications.commands"]
_INTENT_SWITCHES = discord.ApplicationFlags(gateway_presence_limited=True, gateway_guild_members_limited=True)

_LONGEST_LINE = 500
_AROUND_A_TOKEN = " \t\r\n\"'`“”‘’<>[](){}\ufeff\u200b\xa0"
_PREFIX = re.compile(r"(export\s+)?DISCORD_TOKEN\s*=|(Authorization|Token):|Bot\s", re.IGNORECASE)
_CTRL_V = "\x16"


@dataclass(frozen=True, slots=True)
class _Edit:
    """One change to the bot's settings on Discord. The user sees `words`, and `AppInfo.edit` takes `arguments`."""

    words: str
    arguments: dict[str, Any]


def add_commands(subparsers: _SubParsersAction[ArgumentParser]) -> None:
    summary = "set the bot up: it asks for the token, prepares the application, and prints the invite link"
    init = subparsers.add_parser("init", help=summary, description=summary)
    init.add_argument("--yes", action="store_true", help="make the changes without asking")
    init.set_defaults(run=_init)


def _init(args: Namespace) -> int:
    # The present token is not loaded, since it may be the mistake that this command is run to mend.
    settings, file = load_settings(discord_token=""), EnvFile(ENV_FILE)
    database = Database(settings.database).name
    from_environment = _bare(os.environ.get("DISCORD_TOKEN", ""))
    pasted = _ask_for_token(has_one=bool(from_environment or file.token))
    token = _checked(pasted or from_environment or _bare(file.token))
    # A token that the environment supplies needs no file.
    keep_in = None if from_environment and not pasted else file

    application = asyncio.run(_application_of(token, settings))
    print(f"The token belongs to {application.name}.")
    edits = _edits(application, settings)
    saving = _saving(keep_in, token) if keep_in else None
    if changes := [*([saving] if saving else []), *(edit.words for edit in edits)]:
        print("This will:", *(f"  - {words}" for words in changes), sep="\n")
        if not (args.yes or _agrees()):
            print("Nothing was changed.")
            return 1
        # The portal shows a token only once, so it is saved before anything else can fail.
        if saving:
            file.save(token)
        if edits:
            application = asyncio.run(_apply(edits, token, settings))
    print("Done." if changes else "All is set up already, so nothing was changed.")

    print(f"\nThe bot reads its settings from {file.path}, and keeps its games in {database}.")
    print("Start it from this folder, with the same command but without `init`. Then add it to a server:")
    print(permissions.invite_link(application.id, permissions.FULL))
    problems = obstacles(application)
    if from_environment and from_environment != token:
        problems.append("The environment has another DISCORD_TOKEN, which the bot would use instead, so unset it.")
    for problem in problems:
        print(f"\nBut first: {problem}")
    return int(bool(problems))


def _ask_for_token(*, has_one: bool) -> str:
    if not sys.stdin.isatty():
        return _bare(sys.stdin.readline(_LONGEST_LINE))
    print(f"Make an application at {PORTAL}. On its Bot page, press Reset Token and copy the token.")
    keeping = ", or only Enter to keep the one that is set" if has_one else ""
    try:
        return _bare(getpass(f"Paste it here, where it stays unseen, and press Enter{keeping}: "))
    except EOFError:
        return ""


def _bare(pasted: str) -> str:
    """Returns a pasted token without any quotes, spaces or prefix. A token that was pasted twice is halved."""
    token = pasted.strip(_AROUND_A_TOKEN)
    while prefix := _PREFIX.match(token):
        token = token[prefix.end() :].strip(_AROUND_A_TOKEN)
    half = token[: len(token) // 2]
    return half if "." in half and token == half * 2 else token


def _checked(token: str) -> str:
    if not token:
        raise SetupError(f"No token was given. Make an application at {PORTAL}, and copy the token from its Bot page.")
    if _CTRL_V in token:
        raise SetupError("Ctrl-V does not paste in this window, so try again and paste with a right click.")
    if len(token) >= _LONGEST_LINE or not re.fullmatch(r"[!-~]+", token):
        raise SetupError("That is not a token, which is one word of about 70 letters, digits and dots. Copy it again.")
    return token


def _agrees() -> bool:
    try:
        return input("Go ahead? [y/N] ").strip().lower() in ("y", "yes")
    except EOFError:
        raise SetupError("\nNo answer came, so nothing was changed. Add --yes to go ahead unasked.") from None


def _saving(file: EnvFile, token: str) -> str | None:
    """Describes the change that `.env` needs for this token, or returns None if it needs no change."""
    if token != file.token:
        return f"replace the token in {file.path}" if file.token else f"save the token in {file.path}"
    return f"let only you read {file.path}" if file.others_can_read else None


def _edits(application: discord.AppInfo, settings: Settings) -> list[_Edit]:
    edits = []
    if settings.message_content and not is_granted(application.flags):
        # An edit sets all three privileged intents, so the other two are sent unchanged.
        flags = application.flags & _INTENT_SWITCHES | discord.ApplicationFlags(gateway_message_content_limited=True)
        edits.append(_Edit("switch on the Message Content Intent, so that players can type calls", {"flags": flags}))
    # A private application has no Add App button, so Discord refuses install settings for it.
    if application.bot_public:
        edits += _install_edits(application)
    if not application.description:
        edits.append(_Edit("give the application a description", {"description": _DESCRIPTION}))
    if not application.icon:
        edits.append(_Edit("give the application an icon", {"icon": icon_png()}))
    return edits


def _install_edits(application: discord.AppInfo) -> list[_Edit]:
    server, user = (
        config.oauth2_install_params if config else None
        for config in (application.guild_integration_config, application.user_integration_config)
    )
    held = server.permissions if server else discord.Permissions.none()
    # An operator who has chosen fewer permissions keeps that choice, as long as they are enough to play.
    is_enough = held >= permissions.LEAST
    if is_enough and server and set(server.scopes) >= set(_SERVER_SCOPES) and user and user.scopes:
        return []
    wanted = held if is_enough else held | permissions.FULL
    words = (
        "let people add the app to their own account, and the bot to a server, where it asks for "
        f"{permissions.lacking(discord.Permissions.none(), wanted)}"
    )
    # Discord switches off a kind of install that an edit leaves out, so both are always sent.
    arguments = {
        "guild_install_scopes": _SERVER_SCOPES,
        "guild_install_permissions": wanted,
        "user_install_scopes": _USER_SCOPES,
    }
    return [_Edit(words, arguments)]


async def _application_of(token: str, settings: Settings) -> discord.AppInfo:
    async with logged_in(token, settings.api_url) as client:
        return await client.application_info()


async def _apply(edits: list[_Edit], token: str, settings: Settings) -> discord.AppInfo:
    """Applies the edits in separate requests, so that if Discord refuses an edit, the others are still made."""
    refusals = []
    async with logged_in(token, settings.api_url) as client:
        application = await client.application_info()
        for edit in edits:
            try:
                application = await application.edit(**edit.arguments)
            except discord.HTTPException as error:
                refusals.append(f"Discord refused to {edit.words} ({in_brief(error)}).")
    if refusals:
        advice = f"The rest is done. Try again, or do that at {PORTAL} and run `triadbot doctor` for the invite link."
        raise SetupError("\n".join([*refusals, advice]))
    return application
