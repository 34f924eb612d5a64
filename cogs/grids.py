"""Showing a game again, and private copies of a grid with the colour-blind marks."""

from __future__ import annotations

from collections.abc import Sequence

import discord
from discord import app_commands

from triadbot.errors import PlayerError
from triadbot.game.grid import Grid
from triadbot.language import tr
from triadbot.play.live import LiveGame
from triadbot.play.routing import no_game
from triadbot.ui.bot import TriadBot
from triadbot.ui.cog import Feature, on_route
from triadbot.ui.formats.common import InPlay
from triadbot.ui.inbound.elsewhere import point_to_matches
from triadbot.ui.inbound.interaction import Interaction
from triadbot.ui.outbound.post import Post
from triadbot.ui.pages.cards import cards_in_words
from triadbot.ui.sync import any_chat
from triadbot.ui.words import lines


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
            game = game or next(watched, None)
            if not game or (game.format.is_solo and game.record.seat_of(interaction.user_id) is None):
                await point_to_matches(parts, interaction)
            if not game:
                raise no_game()
            await interaction.say(_copy(game, marks or await parts.marks.wanted_by(interaction.user_id)))
            return
        if cards := cards_in_words(_visible(game)):
            # The board is this command's answer, so it goes first.
            await interaction.responded()
            await interaction.say(cards)

    @on_route("marks")
    async def marked_copy(self, interaction: Interaction, game_id: str) -> None:
        await interaction.say(
            _copy(await self.parts.router.watched(interaction.place, interaction.user_id, int(game_id)), marks=True)
        )


def _visible(game: LiveGame | None) -> Sequence[Grid]:
    # Until its announcement is out, a new grid is nobody's to see.
    return game.state.grids_in_play if game and not game.state.ending and not game.announcing_deal else ()


def _copy(game: LiveGame | None, marks: bool) -> Post:
    if not (grids := _visible(game)):
        raise PlayerError(tr("No grid is in play just now."))
    own = tr("Your own copy. `/settings` puts these marks on all your games.") if marks else tr("Your own copy.")
    drawings = [InPlay(grid, marks, str(number) if grids[1:] else "") for number, grid in enumerate(grids, 1)]
    return Post(lines(own, cards_in_words(grids)), drawings)


async def setup(bot: TriadBot) -> None:
    await bot.add_cog(Grids(bot))
