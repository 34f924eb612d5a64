"""Calls in any game, by command and by keypad."""

from __future__ import annotations

import discord
from discord import app_commands

from triadbot.errors import PlayerError
from triadbot.game.actions import Action, Kind
from triadbot.game.calls import Unclear, Word, read_calls
from triadbot.game.formats import deck_of
from triadbot.ui import keypad
from triadbot.ui.answer import Answer
from triadbot.ui.bot import TriadBot
from triadbot.ui.cog import Feature, on_route
from triadbot.ui.desk import actions_for


class Calls(Feature):
    @app_commands.command(description="Call a Hap")
    @app_commands.describe(cards="Three card numbers, like 1 5 9, or a list like 1 5 9, 2 4 6")
    async def hap(self, interaction: discord.Interaction, cards: str) -> None:
        answer = Answer.to(interaction)
        game = await self.parts.desk.game_for(answer)
        reading = read_calls(cards, deck_of(game.state).grid_size, expected=True)
        if isinstance(reading, Unclear):
            raise PlayerError(reading.cause)
        await self.parts.desk.answer(game, answer, actions_for(game, reading.calls, answer.at))

    @app_commands.command(description="Claim that no Hap is left")
    async def gyul(self, interaction: discord.Interaction) -> None:
        await self._say(Answer.to(interaction), Word.GYUL)

    @app_commands.command(name="pass", description="Pass your turn")
    async def pass_(self, interaction: discord.Interaction) -> None:
        await self._say(Answer.to(interaction), Word.PASS)

    @app_commands.command(description="Say that you are ready for your match")
    async def ready(self, interaction: discord.Interaction) -> None:
        await self.press_ready(Answer.to(interaction))

    @app_commands.command(description="Give up your game")
    async def resign(self, interaction: discord.Interaction) -> None:
        answer = Answer.to(interaction)
        await self.parts.desk.answer(await self.parts.desk.own_game(answer), answer, [Action(Kind.RESIGN, answer.at)])

    @on_route("ready")
    async def press_ready(self, answer: Answer) -> None:
        game = self.parts.desk.game_here(answer.place, answer.user_id, Word.READY)
        if not game or not game.format.is_match:
            raise PlayerError("You have no match here that is waiting for you.")
        await self.parts.desk.answer(game, answer, [Action(Kind.READY, answer.at)])

    @on_route("key")
    async def press_number(self, answer: Answer, game_id: str, deal: str, number: str) -> None:
        game = await self.parts.desk.pressed_game(answer, game_id)
        await keypad.press(self.parts.desk, self.parts.screens[game], game, answer, int(deal), int(number))

    @on_route("call")
    async def press_word(self, answer: Answer, game_id: str, deal: str, word: str) -> None:
        game = await self.parts.desk.pressed_game(answer, game_id)
        await self.parts.desk.answer(game, answer, [Action(Kind(word), answer.at)], int(deal))

    async def _say(self, answer: Answer, word: Word) -> None:
        await self.parts.desk.answer(await self.parts.desk.game_for(answer), answer, [Action(Kind(word), answer.at)])


async def setup(bot: TriadBot) -> None:
    await bot.add_cog(Calls(bot))
