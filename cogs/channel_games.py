"""Games for a whole channel: the open hunt and the three-grid puzzle."""

from __future__ import annotations

from collections.abc import Mapping

import discord
from discord import app_commands

from triadbot.errors import PlayerError
from triadbot.game.actions import Action, Kind
from triadbot.game.calls import read_entries
from triadbot.game.cards import Deck
from triadbot.game.formats.format import AnyFormat
from triadbot.game.formats.hunt import HUNT
from triadbot.game.formats.puzzle import PUZZLE, Puzzle
from triadbot.game.grid import write_trio
from triadbot.language import tr
from triadbot.play.judging import Request
from triadbot.play.live import LiveGame
from triadbot.ui.bot import TriadBot
from triadbot.ui.cog import Feature, choices, on_route
from triadbot.ui.formats.puzzle import receipt
from triadbot.ui.inbound.interaction import Interaction
from triadbot.ui.outbound.post import Box, form_of, route
from triadbot.ui.permissions import check_can_play

_CLOSED = "That puzzle has closed, so its answers can no longer be changed."


class ChannelGames(Feature):
    @app_commands.command(description="An open hunt: one grid, and anyone here may call")
    @app_commands.describe(deck="Classic unless you choose")
    @app_commands.choices(deck=choices(Deck))
    async def hunt(self, raw: discord.Interaction, deck: str | None = None) -> None:
        interaction = Interaction.of(raw)
        open_hunts = self.parts.games.live.in_channel(interaction.place.channel_id, HUNT)
        await self.new_hunt(interaction, deck or Deck.CLASSIC)
        if deck and open_hunts and not open_hunts[0].state.ending:
            await open_hunts[0].told()
            await interaction.say(
                tr(
                    "A channel has one hunt at a time, and this one is still open, so `deck` does not apply. "
                    "Finish it first, or use `/hunt` in another channel."
                )
            )

    @app_commands.command(description="Post a three-grid puzzle, or show this channel's")
    async def puzzle(self, raw: discord.Interaction) -> None:
        await self._open(Interaction.of(raw), PUZZLE, Deck.CLASSIC)

    @app_commands.command(name="answer", description="Your private answers for one grid of the puzzle")
    @app_commands.describe(
        grid="1, 2 or 3", cards="All your Haps for it, like 1 5 9, 2 4 6. They replace what you sent"
    )
    async def answer_grid(self, raw: discord.Interaction, grid: app_commands.Range[int, 1, 3], cards: str) -> None:
        interaction = Interaction.of(raw)
        game = next(iter(self.parts.games.live.in_channel(interaction.place.channel_id, PUZZLE)), None)
        if not game:
            raise PlayerError("There is no open puzzle in this channel. Post one with `/puzzle`.")
        await self._save(interaction, game, {grid: cards})

    @on_route("hunt")
    async def new_hunt(self, interaction: Interaction, deck: str) -> None:
        await self._open(interaction, HUNT, Deck(deck))
        for hunt in self.parts.games.live.in_channel(interaction.place.channel_id, HUNT):
            self.parts.router.note_asking(hunt, interaction.user_id, interaction.at, interaction.raw.id)

    @on_route("puzzle")
    async def open_form(self, interaction: Interaction, game_id: str) -> None:
        game = await self.parts.router.watched(interaction.place, interaction.user_id, int(game_id))
        puzzle, seat = _open_puzzle(game), game.record.seat_of(interaction.user_id) if game else None
        boxes = [
            Box(f"Grid {number}", "Like 1 5 9, 2 4 6", "\n".join(map(write_trio, puzzle.answered(seat, number))))
            for number in range(1, len(puzzle.grids) + 1)
        ]
        await interaction.open_form(form_of("Your Haps", route("answers", game_id), boxes))

    @on_route("answers")
    async def submit_form(self, interaction: Interaction, game_id: str) -> None:
        await self._save(
            interaction,
            await self.parts.router.watched(interaction.place, interaction.user_id, int(game_id)),
            dict(enumerate(interaction.boxes, 1)),
        )

    async def _open(self, interaction: Interaction, format_: AnyFormat, deck: Deck) -> None:
        check_can_play(interaction.raw)
        await self.parts.lobby.open_game(format_, interaction.user_id, interaction.place, deck, interaction)

    async def _save(self, interaction: Interaction, game: LiveGame | None, texts: Mapping[int, str]) -> None:
        if not game:
            raise PlayerError(_CLOSED)
        self.parts.calls.calls_a_minute.spend(interaction.user_id)
        read = {number: read_entries(text, Deck.CLASSIC.grid_size) for number, text in texts.items()}
        seated = game.record.seat_of(interaction.user_id) is not None
        # Text with nothing readable in it must not wipe out what was saved before.
        actions = [
            Action(Kind.ANSWER, interaction.at, trios=entries.trios, number=number)
            for number, entries in read.items()
            if entries.trios or (seated and not entries.unreadable)
        ]
        judgement = await self.parts.games.act(game, Request(actions, interaction.player, interaction.raw.id))
        if judgement.refusal:
            raise PlayerError(_CLOSED)
        await interaction.say(receipt(game.id, _open_puzzle(game), game.record.seat_of(interaction.user_id), read))


def _open_puzzle(game: LiveGame | None) -> Puzzle:
    if not game or not isinstance(game.state, Puzzle) or game.state.ending:
        raise PlayerError(_CLOSED)
    return game.state


async def setup(bot: TriadBot) -> None:
    await bot.add_cog(ChannelGames(bot))
