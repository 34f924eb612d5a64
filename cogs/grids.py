"""Showing a game again, and private copies of a grid with the colour-blind marks."""

from __future__ import annotations

import discord
from discord import app_commands

from triadbot.errors import PlayerError
from triadbot.game.formats.puzzle import Puzzle
from triadbot.play.live import LiveGame
from triadbot.play.routing import no_game
from triadbot.store import people
from triadbot.ui.bot import TriadBot
from triadbot.ui.cog import Feature, on_route
from triadbot.ui.formats.common import InPlay
from triadbot.ui.formats.puzzle import puzzle_grids
from triadbot.ui.inbound.interaction import Interaction
from triadbot.ui.outbound.post import Post
from triadbot.ui.sync import any_chat


class Grids(Feature):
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
            if not (game := game or next(watched, None)):
                raise no_game()
            await interaction.say(_copy(game, marks or await parts.db.read(people.is_colourblind, interaction.user_id)))

    @on_route("marks")
    async def marked_copy(self, interaction: Interaction, game_id: str) -> None:
        await interaction.say(
            _copy(await self.parts.router.watched(interaction.place, interaction.user_id, int(game_id)), marks=True)
        )


def _copy(game: LiveGame | None, marks: bool) -> Post:
    # Until its announcement is out, a new grid is nobody's to see.
    state = game.state if game and not game.state.ending and not game.announcing_deal else None
    if not state or not state.grids_in_play:
        raise PlayerError("No grid is in play just now.")
    text = "Your own copy." + (" `/settings` puts these marks on all your games." if marks else "")
    if isinstance(state, Puzzle):
        return Post(text, puzzle_grids(state, marks))
    return Post(text, [InPlay(state.grids_in_play[0], marks)])


async def setup(bot: TriadBot) -> None:
    await bot.add_cog(Grids(bot))
