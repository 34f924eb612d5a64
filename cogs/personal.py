"""Handles `/settings` and `/mydata`, which are a person's own settings and stored data."""

from __future__ import annotations

import asyncio
import gzip
from dataclasses import dataclass

import discord
from discord import ButtonStyle, app_commands
from discord.ext import commands

from triadbot.chat.bot import TriadBot
from triadbot.chat.cog import any_chat, on_route
from triadbot.chat.commands import AUTO, language_choices
from triadbot.chat.interaction import Interaction
from triadbot.chat.post import Attachment, Button, Post, route
from triadbot.chat.times import zone_choices
from triadbot.chat.words import lines
from triadbot.features.daily import DailyFeature
from triadbot.features.daily.reminders import Reminders
from triadbot.features.matches import MatchesFeature
from triadbot.features.matches.invitations import ChallengeSettings
from triadbot.features.privacy import PrivacyFeature
from triadbot.language import language_for, own_name, speaking, spoken, tr, tr_as
from triadbot.play.settings import Languages, Looks


@dataclass(eq=False)
class PersonalCommands(commands.Cog):
    bot: TriadBot
    challenges: ChallengeSettings
    languages: Languages
    looks: Looks
    reminders: Reminders
    privacy: PrivacyFeature

    data = any_chat(app_commands.Group(name="mydata", description="What is stored about you"))

    @any_chat
    @app_commands.command(description="Your own settings, the same in every server")
    @app_commands.describe(
        colourblind="Add a letter to each colour and a pattern to each background",
        language="For what only you see, and for your games outside a server",
        timezone="For times that you type, and for your Daily outside a server",
        remind="A time of day, for a DM if you have not played the Daily by then; or off",
        challenges="False refuses every challenge and every invitation to a race",
    )
    @app_commands.choices(language=language_choices())
    @app_commands.autocomplete(timezone=zone_choices)
    async def settings(
        self,
        raw: discord.Interaction,
        colourblind: bool | None = None,
        language: str | None = None,
        timezone: str | None = None,
        remind: str | None = None,
        challenges: bool | None = None,
    ) -> None:
        interaction, languages = Interaction.of(raw), self.languages
        user_id = interaction.user_id
        # The time zone and the reminder come first: only they can be refused, and a refusal must change nothing.
        with speaking(language_for(str(raw.locale) if language == AUTO else language or spoken())):
            await self.reminders.apply_options(interaction, timezone, remind)
        if language:
            await languages.choose_for_person(user_id, None if language == AUTO else language)
            self.bot.speak_to(raw)
        if colourblind is not None:
            await self.looks.choose_marks(user_id, colourblind)
        if challenges is not None:
            await self.challenges.choose_for_person(user_id, refusing=not challenges)
        await interaction.say(
            lines(
                _marks_line((await self.looks.wanted_by(user_id)).marks),
                _language_line(languages, user_id),
                await self.reminders.in_words(user_id),
                _challenges_line(await self.challenges.refused_by(user_id)),
            )
        )

    @data.command(description="All that is stored about you, as a private JSON file")
    async def export(self, raw: discord.Interaction) -> None:
        interaction = Interaction.of(raw)
        data = await self.privacy.export_for(interaction.user_id)
        file = Attachment("triad-hunt-data.json", data)
        if len(file.data) > raw.filesize_limit:
            file = Attachment(f"{file.name}.gz", await asyncio.to_thread(gzip.compress, file.data))
        await interaction.say(Post(tr("This is all that I store about you."), attachments=[file]))

    @data.command(description="Remove all that is stored about you")
    async def delete(self, raw: discord.Interaction) -> None:
        buttons = [
            Button(tr_as("button", "Delete"), route("forget"), ButtonStyle.danger),
            Button(tr_as("button", "Keep"), route("keep")),
        ]
        warning = tr(
            "**Delete everything stored about you?** Your games, times, ratings, streaks and settings go for good, "
            "in every server. A match that you are playing is resigned. A mark that you played today's Daily stays "
            "until it closes. So does a penalty in an open hunt, and a server that has excluded you from its "
            "rankings or barred you from its games keeps your bare id."
        )
        await Interaction.of(raw).say(Post(warning, buttons=[buttons]))

    @on_route("forget")
    async def confirm_delete(self, interaction: Interaction) -> None:
        await self.privacy.forget(interaction.user_id)
        await interaction.update(Post(tr("Your data has been deleted.")))

    @on_route("keep")
    async def keep(self, interaction: Interaction) -> None:
        await interaction.update(Post(tr("Nothing was deleted.")))


async def setup(bot: TriadBot) -> None:
    parts = bot.parts
    reminders, privacy = parts.feature(DailyFeature).reminders, parts.feature(PrivacyFeature)
    challenges = parts.feature(MatchesFeature).challenge_settings
    await bot.add_cogs(PersonalCommands(bot, challenges, parts.languages, parts.looks, reminders, privacy))


def _marks_line(on: bool) -> str:
    state = tr("Colour-blind marks are **on**.") if on else tr("Colour-blind marks are **off**.")
    what = tr(
        "They put a letter on each colour (**R**ed, **Y**ellow, **B**lue, **G**reen, and **S**ilver for grey) "
        "and a pattern on each background, in every server."
    )
    return f"{state} {what}"


def _challenges_line(refuses: bool) -> str:
    if refuses:
        return tr("Nobody can challenge you or invite you to a race.")
    return tr("People can challenge you and invite you to races.")


def _language_line(languages: Languages, user_id: int) -> str:
    if languages.chosen_by_person(user_id):
        return tr("Your language: **{language}**.", language=own_name(spoken()))
    return tr("Your language: **{language}**, following your setting in Discord.", language=own_name(spoken()))
