"""Tells Discord the slash commands, where each may be used, and their descriptions in each language."""

from __future__ import annotations

import hashlib
import json
import logging

import discord
from discord import app_commands
from discord.app_commands import TranslationContextLocation as Location
from discord.ext import commands

from triadbot.chat import internals
from triadbot.chat.internals import Json
from triadbot.errors import SetupError
from triadbot.language import ENGLISH, language_for, languages, own_name, speaking, tr_as
from triadbot.store import once
from triadbot.store.database import Database

log = logging.getLogger(__name__)


_SERVER_INSTALL = 0
_IN_A_SERVER, _IN_THE_BOTS_DM = 0, 1
_KNOWN_TYPES = {each.value for each in discord.AppCommandType}
_PATH = "/applications/{application_id}/commands"

CONTEXTS = {
    Location.command_description: "command",
    Location.group_description: "command",
    Location.parameter_description: "option",
    Location.choice_name: "choice",
}
"""This maps each kind of text in a slash command, such as an option's description, to its `msgctxt` in a .po file."""

AUTO = "auto"


def allows_user_install(application: discord.AppInfo | None) -> bool:
    """Returns False only if the developer portal is known to have user installs switched off."""
    return not (application and application.guild_integration_config and not application.user_integration_config)


async def payloads(bot: commands.Bot) -> list[Json]:
    """Returns the commands as JSON for Discord.

    Each command says how it is installed and where it works, or Discord would copy those from the app's settings.
    """
    tree, found = bot.tree, []
    for command in tree.get_commands():
        payload = (
            await command.get_translated_payload(tree, tree.translator) if tree.translator else command.to_dict(tree)
        )
        if not (payload.get("integration_types") and allows_user_install(bot.application)):
            payload["integration_types"] = [_SERVER_INSTALL]
            payload["contexts"] = [_IN_A_SERVER] if command.guild_only else [_IN_A_SERVER, _IN_THE_BOTS_DM]
        found.append(payload)
    return found


async def sync_if_changed(bot: commands.Bot, db: Database) -> None:
    """Sends Discord the commands if they have changed.

    Raises SetupError if Discord refuses the commands and has no earlier commands of this bot.
    """
    wanted, ids = await payloads(bot), {"application_id": bot.application_id}
    digest = hashlib.sha256(json.dumps(wanted, sort_keys=True).encode()).hexdigest()
    key = f"commands of {bot.application_id}"
    there: list[Json] = await internals.request(bot, "GET", _PATH, ids, params={"with_localizations": "true"})
    # Discord refuses a sync that leaves out a command of its own, such as the Launch command of an Activity.
    carried = [each for each in there if each.get("type", 1) not in _KNOWN_TYPES]
    # The names are compared as well, in case something else has replaced the commands.
    names = {each["name"] for each in there if each not in carried}
    if digest == await db.read(once.note, key) and names == {each["name"] for each in wanted}:
        return
    try:
        await internals.request(bot, "PUT", _PATH, ids, json=wanted + carried)
    except (discord.HTTPException, discord.RateLimited) as error:
        if isinstance(error, discord.DiscordServerError):
            raise
        refusal = f"Discord refused the slash commands ({_reason(error)})"
        if not names:
            raise SetupError(
                f"{refusal}, and it has no earlier ones. Mend that, or start the bot again later."
            ) from None
        log.error("%s. The earlier ones stay, and the next start tries again", refusal)
    else:
        await db.write(once.set_note, key, digest)
        log.info("Synced %d slash commands", len(wanted))


def _reason(error: Exception) -> str:
    return " ".join(str(error).split())[:300]


def language_choices() -> list[app_commands.Choice[str]]:
    """Returns the choices for a language option. Each language's name is written in that language."""
    names = [(app_commands.locale_str(own_name(each), as_is=True), each) for each in languages()]
    auto = app_commands.Choice(name="Automatic: as in Discord", value=AUTO)
    return [auto, *(app_commands.Choice(name=name, value=value) for name, value in names)]


def catalogue_context(text: app_commands.locale_str, context: app_commands.TranslationContextTypes) -> str | None:
    """Returns the `msgctxt` of a slash command's text in a .po file, or None if the text is not translated."""
    return None if text.extras.get("as_is") else CONTEXTS.get(context.location)


class CommandTranslator(app_commands.Translator):
    async def translate(
        self, string: app_commands.locale_str, locale: discord.Locale, context: app_commands.TranslationContextTypes
    ) -> str | None:
        language = language_for(locale.value)
        if language == ENGLISH or not (where := catalogue_context(string, context)):
            return None
        with speaking(language):
            translated = tr_as(where, string.message)
        return None if translated == string.message else translated
