"""Showing a game again, and private copies of a grid with the colour-blind marks."""

from __future__ import annotations

import discord
from discord import app_commands

from triadbot.play.routing import no_game
from triadbot.ui.bot import TriadBot
from triadbot.ui.cog import BaseCog, any_chat, on_route
from triadbot.ui.inbound.elsewhere import point_to_matches
from triadbot.ui.inbound.interaction import Interaction
from triadbot.ui.pages.cards import cards_in_words, own_copy, visible_grids


class GridCommands(BaseCog):
    @app_commands.command(description="Show your game again")
    @any_chat
    @app_commands.describe(marks="A private copy with the colour-blind marks")
    async def grid(self, raw: discord.Interaction, marks: bool = False) -> None:
        interaction, parts = Interaction.of(raw), self.parts
        game = parts.router.game_here(interaction.place, interaction.user_id) or await parts.lobby.daily_in_play(
            interaction.user_id
        )
        if game:
            parts.router.note_asking(game, interaction.user_id, interaction.at, interaction.raw.id)
        if game and game.format.private and not marks:
            await parts.lobby.show_daily(game, interaction.player, interaction.place, interaction)
        elif game and not marks:
            parts.games.show(game, interaction)
        else:
            watched = (
                each for each in parts.games.live.in_channel(interaction.place.channel_id) if each.record.day is None
            )
            game = game or next(watched, None)
            if not game or (game.format.is_solo and game.record.seat_of(interaction.user_id) is None):
                await point_to_matches(parts, interaction)
            if not game:
                raise no_game()
            await interaction.say(own_copy(game, marks or await parts.marks.wanted_by(interaction.user_id)))
            return
        if cards := cards_in_words(visible_grids(game)):
            # The board is this command's response, so it goes first.
            await interaction.responded()
            await interaction.say(cards)

    @on_route("marks")
    async def marked_copy(self, interaction: Interaction, game_id: str) -> None:
        await interaction.say(
            own_copy(await self.parts.router.watched(interaction.place, interaction.user_id, int(game_id)), marks=True)
        )


async def setup(bot: TriadBot) -> None:
    await bot.add_cog(GridCommands(bot))
