"""Handles the commands and buttons to play the Daily, share a result and stop its reminder, and `/setup daily`."""

from __future__ import annotations

from dataclasses import dataclass

import discord
from discord import app_commands
from discord.ext import commands

from triadbot.chat.bot import TriadBot
from triadbot.chat.cog import add_to_setup, any_chat, check_admin, from_an_admin, on_route
from triadbot.chat.destinations import Destinations
from triadbot.chat.interaction import Interaction
from triadbot.chat.permissions import check_can_play
from triadbot.chat.times import read_zone, zone_choices
from triadbot.errors import PlayerError
from triadbot.features.daily import DailyFeature
from triadbot.features.daily.presenter import another_days_post, closing
from triadbot.features.daily.reminders import Reminders
from triadbot.features.daily.results import DailyResults
from triadbot.features.daily.runs import DailyRuns, todays_number
from triadbot.features.daily.setup import DailySetup, check_champion_role
from triadbot.features.daily.tables import ResultsShown
from triadbot.features.help.lesson import before_a_first_daily
from triadbot.features.solo import SoloFeature
from triadbot.game.cards import DeckChoice
from triadbot.game.daily import day_at
from triadbot.game.formats.format import AnyFormat
from triadbot.game.formats.solo import DAILY, PRACTICE, past_daily_rules
from triadbot.language import tr
from triadbot.play.games import Games
from triadbot.play.routing import CallRouter
from triadbot.play.settings import Calendars, Looks
from triadbot.play.tasks import Clock


@dataclass(eq=False)
class DailyCommands(commands.Cog):
    clock: Clock
    calendars: Calendars
    games: Games
    router: CallRouter
    runs: DailyRuns
    daily_results: DailyResults
    reminders: Reminders
    looks: Looks
    solo: SoloFeature

    @any_chat
    @app_commands.command(description="Today's grid of cards, the same for everyone. One attempt, and only you see it")
    @app_commands.describe(number="An earlier Daily, to play as unranked practice in this channel")
    async def daily(self, raw: discord.Interaction, number: app_commands.Range[int, 1] | None = None) -> None:
        interaction = Interaction.of(raw)
        today = await self._today(interaction)
        if number is None or number == today:
            await self._welcome_or_play(interaction, today)
        else:
            await self._practise(interaction, number, today)

    @on_route("dailystart")
    async def press_start(self, interaction: Interaction) -> None:
        await self._play(interaction, await self._today(interaction))

    @on_route("pastdaily")
    async def press_earlier(self, interaction: Interaction, day: str) -> None:
        await self._practise(interaction, int(day), await self._today(interaction))

    @on_route("daily")
    async def press_play(self, interaction: Interaction, day: str, _post_date: str) -> None:
        zone = await self.calendars.zone_of_days(interaction.user_id, interaction.place.guild_id)
        now = self.clock.now()
        today = day_at(now, zone)
        if int(day) == today or await self.games.private_game_of(interaction.user_id):
            await self._welcome_or_play(interaction, today)
        else:
            await interaction.say(another_days_post(int(day), today, closing(today, zone, now)))

    @on_route("share")
    async def share(self, interaction: Interaction, game_id: str) -> None:
        game = await self.games.fetch(int(game_id))
        if not game or game.record.day is None or game.record.seat_of(interaction.user_id) is None:
            raise PlayerError(tr("That result is no longer stored."))
        await self.daily_results.share(game, interaction)

    @on_route("noremind")
    async def stop_reminding(self, interaction: Interaction) -> None:
        await self.reminders.stop(interaction.user_id)
        await interaction.say(tr("I won't remind you again. `/settings remind` starts the reminders anew."))

    async def _today(self, interaction: Interaction) -> int:
        return await todays_number(self.calendars, interaction.user_id, interaction.place.guild_id, self.clock.now())

    async def _welcome_or_play(self, interaction: Interaction, today: int) -> None:
        if await self.runs.is_newcomer(interaction.user_id):
            await interaction.say(before_a_first_daily(await self.looks.wanted_by(interaction.user_id)))
        else:
            await self._play(interaction, today)

    async def _practise(self, interaction: Interaction, day: int, today: int) -> None:
        check_can_play(interaction.raw)
        grid = await self.runs.closed_grid(day, today, self.clock.now())
        rules = past_daily_rules(day)
        await self.solo.practice(interaction.player, interaction.place, DeckChoice(grid.deck), interaction, grid, rules)
        self._note_asking(interaction, PRACTICE)

    async def _play(self, interaction: Interaction, today: int) -> None:
        if finished := await self.runs.play(interaction.player, interaction.place, interaction, today):
            await self.daily_results.show_again(finished, interaction)
        self._note_asking(interaction, DAILY)

    def _note_asking(self, interaction: Interaction, format_: AnyFormat) -> None:
        for run in self.games.live.of_person(interaction.user_id, format_):
            self.router.note_asking(run, interaction.user_id, interaction.at, interaction.raw.id)


@dataclass(eq=False)
class DailySetupCommands(commands.Cog):
    destinations: Destinations
    daily_setup: DailySetup

    @app_commands.command(
        description="The Daily's time zone, how its results are shown, and a role for each week's winner"
    )
    @app_commands.describe(
        timezone="A new Daily starts at midnight in this time zone",
        results="How results are shown",
        channel="Where results go, when there is no scheduled post",
        champion="A role for the winner of each week",
    )
    @app_commands.choices(
        results=[
            app_commands.Choice(name="One scoreboard a day", value=ResultsShown.SCOREBOARD.value),
            app_commands.Choice(name="A post for each result", value=ResultsShown.EACH.value),
            app_commands.Choice(name="Not shown", value=ResultsShown.OFF.value),
        ]
    )
    @app_commands.autocomplete(timezone=zone_choices)
    async def daily(
        self,
        raw: discord.Interaction,
        timezone: str | None = None,
        results: str | None = None,
        channel: discord.TextChannel | discord.VoiceChannel | app_commands.AppCommandThread | None = None,
        champion: discord.Role | None = None,
    ) -> None:
        interaction = from_an_admin(raw)
        guild_id, zone = interaction.place.guild_id, read_zone(timezone) if timezone else None
        if channel and results == ResultsShown.OFF:
            raise PlayerError(tr("With `results` off nothing is posted, so `channel` does not apply."))
        if channel and (problem := await self.destinations.problem(guild_id, channel.id)):
            raise PlayerError(problem)
        if champion:
            check_champion_role(champion, raw.permissions)
        given: dict[str, str | int | None] = {
            "results": results,
            "channel_id": channel.id if channel else None,
            "role_id": champion.id if champion else None,
        }
        await self.daily_setup.change(guild_id, zone, {name: value for name, value in given.items() if value})
        await interaction.say(await self.daily_setup.page(guild_id))

    @on_route("dailyunset")
    async def unset(self, interaction: Interaction, what: str) -> None:
        check_admin(interaction.raw)
        guild_id = interaction.place.guild_id
        await self.daily_setup.change(guild_id, None, {f"{what}_id": None})
        await interaction.update(await self.daily_setup.page(guild_id))


async def setup(bot: TriadBot) -> None:
    parts, daily = bot.parts, bot.parts.feature(DailyFeature)
    await bot.add_cogs(
        DailyCommands(
            parts.clock,
            parts.calendars,
            parts.games,
            parts.router,
            daily.runs,
            daily.results,
            daily.reminders,
            parts.looks,
            parts.feature(SoloFeature),
        )
    )
    add_to_setup(bot, DailySetupCommands(parts.destinations, daily.setup))
