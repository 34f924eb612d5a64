"""Handles `/practice` and `/hint`, and the buttons that start a practice run or show its answers."""

from __future__ import annotations

from dataclasses import dataclass

import discord
from discord import app_commands
from discord.ext import commands

from triadbot.chat.bot import TriadBot
from triadbot.chat.calls import CallTaker
from triadbot.chat.causes import explain
from triadbot.chat.cog import any_chat, on_route
from triadbot.chat.interaction import Interaction
from triadbot.chat.permissions import check_can_play
from triadbot.errors import PlayerError
from triadbot.features.decks import DecksFeature, deck_option
from triadbot.features.decks.decks import Decks
from triadbot.features.solo import SoloFeature
from triadbot.features.solo.presenter import answers_page
from triadbot.game.actions import Action, Kind
from triadbot.game.cards import USUAL_CARDS, DeckChoice
from triadbot.game.causes import UnreadableError
from triadbot.game.codes import read_code
from triadbot.game.formats.solo import PRACTICE, Run
from triadbot.game.grid import Grid
from triadbot.language import tr
from triadbot.play.games import Games
from triadbot.play.routing import CallRouter
from triadbot.play.settings import Looks


@dataclass(eq=False)
class PracticeCommands(commands.Cog):
    decks: Decks
    games: Games
    router: CallRouter
    calls: CallTaker
    looks: Looks
    solo: SoloFeature

    @app_commands.command(description="Play alone against the clock: find every matching set of three cards")
    @any_chat
    @app_commands.describe(code="A friend's grid code, to race on the same grid")
    @deck_option
    async def practice(self, raw: discord.Interaction, deck: str | None = None, code: str | None = None) -> None:
        try:
            grid = None if code is None else read_code(code)
        except UnreadableError as error:
            raise PlayerError(explain(error.cause)) from error
        interaction = Interaction.of(raw)
        choice = await self.decks.chosen(interaction.place.guild_id, deck) or USUAL_CARDS
        fits = not grid or choice.instead_of(grid.deck).deck is grid.deck
        await self._start(interaction, choice if fits else USUAL_CARDS, grid)
        if deck and not fits:
            for run in self.games.live.of_person(interaction.user_id, PRACTICE):
                await run.told()
            await interaction.say(tr("A grid code brings its own deck, so `deck` does not apply."))

    @app_commands.command(description="Get a hint in your practice run, which is then unranked")
    @any_chat
    async def hint(self, raw: discord.Interaction) -> None:
        interaction = Interaction.of(raw)
        own = self.games.live.own_in(interaction.place.channel_id, interaction.user_id)
        run = next((game for game in own if game.format is PRACTICE), None)
        if not run:
            raise PlayerError(tr("Hints are only for a `/practice` run, and you have none here."))
        await self.calls.take_interaction(run, interaction, actions=[Action(Kind.HINT, interaction.at)])

    @on_route("practice")
    async def press_practice(self, interaction: Interaction, deck: str) -> None:
        await self._start(interaction, await self.decks.on_button(deck))

    async def _start(self, interaction: Interaction, choice: DeckChoice, grid: Grid | None = None) -> None:
        check_can_play(interaction.raw)
        await self.solo.practice(interaction.player, interaction.place, choice, interaction, grid)
        for run in self.games.live.of_person(interaction.user_id, PRACTICE):
            self.router.note_asking(run, interaction.user_id, interaction.at, interaction.raw.id)

    @on_route("solution")
    async def show_answers(self, interaction: Interaction, game_id: str) -> None:
        game = await self.router.watched(interaction.place, interaction.user_id, int(game_id))
        if not game or game.format is not PRACTICE or not isinstance(game.state, Run) or not game.state.ending:
            raise PlayerError(tr("That result is no longer stored."))
        look = await self.looks.wanted_by(interaction.user_id, game.record.design)
        await interaction.say(answers_page(game.record, game.state, look))


async def setup(bot: TriadBot) -> None:
    parts = bot.parts
    decks, solo = parts.feature(DecksFeature).decks, parts.feature(SoloFeature)
    await bot.add_cogs(PracticeCommands(decks, parts.games, parts.router, parts.calls, parts.looks, solo))
