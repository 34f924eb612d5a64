"""`/help`, and the first lesson."""

from __future__ import annotations

import discord
from discord import app_commands

from triadbot.store import people
from triadbot.ui.answer import Answer
from triadbot.ui.bot import TriadBot
from triadbot.ui.cog import Feature, on_route
from triadbot.ui.post import Post
from triadbot.ui.scenes import lesson
from triadbot.ui.scenes.help import TOPICS, help_scene


class Help(Feature):
    @app_commands.command(description="How to play, with pictures and a one-minute lesson")
    @app_commands.describe(topic="The basics unless you choose")
    @app_commands.choices(topic=[app_commands.Choice(name=label, value=value) for value, label in TOPICS.items()])
    async def help(self, interaction: discord.Interaction, topic: str = "basics") -> None:
        answer = Answer.to(interaction)
        await answer.say(await self._page(answer, topic))

    @on_route("help")
    async def turn_to(self, answer: Answer, topic: str) -> None:
        await answer.update(await self._page(answer, topic))

    @on_route("lesson")
    async def start_lesson(self, answer: Answer) -> None:
        await answer.say(lesson.lesson_scene(lesson.HAP, await self._marks(answer)))

    @on_route("learn")
    async def choose(self, answer: Answer, step: str, choice: str) -> None:
        await answer.update(lesson.after_choice(int(step), choice, await self._marks(answer)))

    async def _page(self, answer: Answer, topic: str) -> Post:
        return help_scene(topic, await self._marks(answer), self.bot.settings.privacy_url)

    async def _marks(self, answer: Answer) -> bool:
        return await self.parts.db.read(people.is_colourblind, answer.user_id)


async def setup(bot: TriadBot) -> None:
    await bot.add_cog(Help(bot))
