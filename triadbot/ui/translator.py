"""The commands' descriptions and choices in each language. Command and option names stay as they are."""

from __future__ import annotations

import discord
from discord import app_commands
from discord.app_commands import TranslationContextLocation as Location

from triadbot.language import ENGLISH, language_for, languages, own_name, speaking, tr_as

CONTEXTS = {
    Location.command_description: "command",
    Location.group_description: "command",
    Location.parameter_description: "option",
    Location.choice_name: "choice",
}
"""Where a text is shown, and its context in a catalogue."""

AUTO = "auto"


def language_choices() -> list[app_commands.Choice[str]]:
    """Each language is named in itself, so that anyone can find their own."""
    names = [(app_commands.locale_str(own_name(each), as_is=True), each) for each in languages()]
    auto = app_commands.Choice(name="Automatic: as in Discord", value=AUTO)
    return [auto, *(app_commands.Choice(name=name, value=value) for name, value in names)]


def catalogue_context(text: app_commands.locale_str, context: app_commands.TranslationContextTypes) -> str | None:
    """None for a text that is not translated."""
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
