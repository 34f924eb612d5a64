"""Handles the commands and keypad buttons that make a call in any game, or show a game's board again."""

from __future__ import annotations

from dataclasses import dataclass

import discord
from discord import app_commands
from discord.ext import commands

from triadbot.chat.bot import TriadBot
from triadbot.chat.calls import CallTaker
from triadbot.chat.causes import explain
from triadbot.chat.cog import any_chat, on_route
from triadbot.chat.examples import cards_in_words, own_copy
from triadbot.chat.interaction import Interaction
from triadbot.chat.keypad import Keypads
from triadbot.chat.typed import TypedCalls
from triadbot.errors import PlayerError
from triadbot.features.daily import DailyFeature
from triadbot.features.daily.runs import DailyRuns
from triadbot.features.matches import MatchesFeature
from triadbot.features.matches.planning import Appointments
from triadbot.game.actions import Action, Kind
from triadbot.game.calls import Unclear, Word, read_calls
from triadbot.game.cards import MARKED
from triadbot.game.formats.registry import MATCHES
from triadbot.game.formats.solo import DAILY
from triadbot.language import tr
from triadbot.play.games import Games
from triadbot.play.live import LiveGame
from triadbot.play.routing import CallRouter, SpectatorError
from triadbot.play.settings import Looks


def no_game() -> PlayerError:
    return PlayerError(tr("You have no game here. Start one with `/practice`, `/daily` or `/play`."))


@dataclass(eq=False)
class CallCommands(commands.Cog):
    games: Games
    router: CallRouter
    calls: CallTaker
    keypads: Keypads
    typed: TypedCalls
    appointments: Appointments

    @app_commands.command(description="Name three cards that are a Hap: each feature is all the same or all different")
    @any_chat
    @app_commands.describe(cards="Three card numbers, like 1 5 9, or a list like 1 5 9, 2 4 6")
    async def hap(self, raw: discord.Interaction, cards: str) -> None:
        interaction = Interaction.of(raw)
        game = await self._game_for(interaction)
        reading = read_calls(cards, game.state.deck.grid_size, expected=True)
        if isinstance(reading, Unclear):
            raise PlayerError(explain(reading.cause))
        await self.calls.take_interaction(game, interaction, *reading.calls)

    @app_commands.command(description="Say that no Hap (matching set of three) is left to find")
    @any_chat
    async def gyul(self, raw: discord.Interaction) -> None:
        await self._say(Interaction.of(raw), Word.GYUL)

    @app_commands.command(name="pass", description="Pass your turn")
    @any_chat
    async def pass_(self, raw: discord.Interaction) -> None:
        await self._say(Interaction.of(raw), Word.PASS)

    @app_commands.command(description="Say that you are ready for your match")
    @any_chat
    async def ready(self, raw: discord.Interaction) -> None:
        await self.press_ready(Interaction.of(raw))

    @app_commands.command(description="Give up your game")
    @any_chat
    async def resign(self, raw: discord.Interaction) -> None:
        interaction = Interaction.of(raw)
        here = self.games.live.own_in(interaction.place.channel_id, interaction.user_id)
        if not here and await self.appointments.resign(interaction):
            return
        # Someone who is in a match seldom means to give up a Daily left open here, and a Daily has only one attempt.
        matches = self.games.live.matches_of(interaction.user_id)
        if not here or (all(game.format is DAILY for game in here) and any(game.state.deals for game in matches)):
            await self.appointments.point_to_matches(interaction)
        if not (game := await self.router.to_give_up(interaction.place, interaction.user_id)):
            raise no_game()
        await self.calls.take_interaction(game, interaction, actions=[Action(Kind.RESIGN, interaction.at)])

    @on_route("ready")
    async def press_ready(self, interaction: Interaction) -> None:
        await self.calls.take_interaction(await self._own_match(interaction), interaction, Word.READY)

    @on_route("unready")
    async def press_not_ready(self, interaction: Interaction) -> None:
        taking_back = [Action(Kind.UNREADY, interaction.at)]
        await self.calls.take_interaction(await self._own_match(interaction), interaction, actions=taking_back)

    @on_route("go_on")
    async def go_on(self, interaction: Interaction, game_id: str) -> None:
        if game := await self._in_play(interaction, int(game_id)):
            self.games.show(game, interaction)

    @on_route("which")
    async def choose_game(self, interaction: Interaction, user_id: str, new_game_id: str, game_id: str) -> None:
        if interaction.user_id != int(user_id):
            raise PlayerError(tr("That question is for someone else."))
        game = await self.router.pressed(interaction.place, interaction.user_id, int(game_id))
        await self.typed.which_game.choose(interaction, game, int(new_game_id))

    @on_route("key")
    async def press_number(self, interaction: Interaction, game_id: str, deal: str, number: str) -> None:
        if game := await self._in_play(interaction, int(game_id)):
            await self.keypads[game].press(game, interaction, int(deal), int(number))

    @on_route("call")
    async def press_word(self, interaction: Interaction, game_id: str, deal: str, word: str) -> None:
        if game := await self._in_play(interaction, int(game_id)):
            await self.keypads[game].press_word(game, interaction, int(deal), Word(word))

    async def _in_play(self, interaction: Interaction, game_id: int) -> LiveGame | None:
        """Returns the game that a pressed button is for, or None if the press needs no further response.

        If the game ended in a chat without the bot, where the result may not have been posted, this shows the result
        and returns None. It also returns None for a spectator who has already been told that they can't play.
        """
        place, router = interaction.place, self.router
        game = await router.watched(place, interaction.user_id, game_id) if place.without_bot else None
        if game and game.state.ending:
            self.games.show(game, interaction)
            return None
        try:
            return await router.pressed(place, interaction.user_id, game_id)
        except SpectatorError as error:
            if self.calls.tells_spectator(error.game, interaction):
                raise
            await interaction.acknowledge()
            return None

    async def _own_match(self, interaction: Interaction) -> LiveGame:
        game = self.router.game_here(interaction.place, interaction.user_id, ready=True)
        if not game or game.format not in MATCHES:
            await self.appointments.point_to_matches(interaction)
            raise PlayerError(tr("You have no match here that is waiting for you."))
        return game

    async def _game_for(self, interaction: Interaction) -> LiveGame:
        if not (game := await self.router.reached_by_command(interaction.place, interaction.user_id)):
            raise no_game()
        return game

    async def _say(self, interaction: Interaction, word: Word) -> None:
        await self.calls.take_interaction(await self._game_for(interaction), interaction, word)


@dataclass(eq=False)
class GridCommands(commands.Cog):
    looks: Looks
    games: Games
    router: CallRouter
    runs: DailyRuns
    appointments: Appointments

    @app_commands.command(description="Show your game again")
    @any_chat
    @app_commands.describe(marks="A private copy with the colour-blind marks")
    async def grid(self, raw: discord.Interaction, marks: bool = False) -> None:
        interaction = Interaction.of(raw)
        game = await self.router.reached_by_command(interaction.place, interaction.user_id)
        if game:
            self.router.note_asking(game, interaction.user_id, interaction.at, interaction.raw.id)
        if game and game.format is DAILY and not marks:
            await self.runs.show(game, interaction.player, interaction.place, interaction)
        elif game and not marks:
            self.games.show(game, interaction, interaction.place)
        else:
            here = self.games.live.in_channel(interaction.place.channel_id)
            watched = (each for each in here if not each.format.audience.follows_player)
            game = game or next(watched, None)
            if not game or (not game.format.audience.has_rivals and game.record.seat_of(interaction.user_id) is None):
                await self.appointments.point_to_matches(interaction)
            if not game:
                raise no_game()
            await interaction.say(own_copy(game, MARKED if marks else await self.looks.wanted_by(interaction.user_id)))
            return
        if cards := cards_in_words(game):
            # The board is this command's response, so it must be sent before the list of cards.
            await interaction.responded()
            await interaction.say(cards)

    @on_route("marks")
    async def marked_copy(self, interaction: Interaction, game_id: str) -> None:
        await interaction.say(
            own_copy(await self.router.watched(interaction.place, interaction.user_id, int(game_id)), look=MARKED)
        )


async def setup(bot: TriadBot) -> None:
    parts = bot.parts
    appointments, runs = parts.feature(MatchesFeature).appointments, parts.feature(DailyFeature).runs
    keypads = Keypads(parts.games, parts.calls, parts.boards)
    await bot.add_cogs(
        CallCommands(parts.games, parts.router, parts.calls, keypads, parts.typed, appointments),
        GridCommands(parts.looks, parts.games, parts.router, runs, appointments),
    )
