"""Handles `/help`, and the one-minute lesson that teaches a newcomer to play."""

from __future__ import annotations

from dataclasses import dataclass

import discord
from discord import app_commands
from discord.ext import commands

from triadbot.chat.bot import TriadBot
from triadbot.chat.cog import any_chat, on_route
from triadbot.chat.interaction import Interaction
from triadbot.chat.post import Post
from triadbot.features.help import lesson
from triadbot.features.help.lesson import Course
from triadbot.features.help.topics import TOPICS, help_page
from triadbot.play.settings import Looks


@dataclass(eq=False)
class HelpCommands(commands.Cog):
    looks: Looks
    privacy_url: str | None

    @any_chat
    @app_commands.command(description="How to play, with pictures and a one-minute lesson")
    @app_commands.describe(topic="What to read about: the basics unless you choose")
    @app_commands.choices(topic=[app_commands.Choice(name=label, value=value) for value, label in TOPICS.items()])
    async def help(self, raw: discord.Interaction, topic: str = "basics") -> None:
        interaction = Interaction.of(raw)
        await interaction.say(await self._page(interaction, topic))

    @on_route("help")
    async def turn_to(self, interaction: Interaction, topic: str) -> None:
        await interaction.update(await self._page(interaction, topic))

    @on_route("lesson")
    async def start_lesson(self, interaction: Interaction) -> None:
        await interaction.say(
            lesson.lesson_page(Course.LESSON, lesson.HAP, await self.looks.wanted_by(interaction.user_id))
        )

    @on_route(Course.LESSON)
    async def learn(self, interaction: Interaction, step: str, choice: str) -> None:
        await self._choose(interaction, Course.LESSON, step, choice)

    @on_route(Course.WARM_UP)
    async def warm_up(self, interaction: Interaction, step: str, choice: str) -> None:
        await self._choose(interaction, Course.WARM_UP, step, choice)

    async def _choose(self, interaction: Interaction, course: Course, step: str, choice: str) -> None:
        look = await self.looks.wanted_by(interaction.user_id)
        await interaction.update(lesson.after_choice(course, int(step), choice, look))

    async def _page(self, interaction: Interaction, topic: str) -> Post:
        look = await self.looks.wanted_by(interaction.user_id)
        return help_page(topic, look, self.privacy_url, interaction.raw.permissions)


async def setup(bot: TriadBot) -> None:
    await bot.add_cogs(HelpCommands(bot.parts.looks, bot.settings.privacy_url))
