"""Handles `/puzzle`, `/referee puzzle`, and answers to a puzzle, which may come from any channel or a DM."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import discord
from discord import app_commands
from discord.ext import commands

from triadbot.card_words import deck_name
from triadbot.chat.bot import TriadBot
from triadbot.chat.calls import CallTaker, why_refused
from triadbot.chat.causes import hosts_grids
from triadbot.chat.cog import add_to_referee, from_a_referee, on_route
from triadbot.chat.interaction import Interaction
from triadbot.chat.permissions import check_can_play
from triadbot.errors import PlayerError
from triadbot.features.decks import DecksFeature, deck_option
from triadbot.features.decks.decks import Decks
from triadbot.features.puzzles import PuzzlesFeature
from triadbot.features.puzzles.answers import answer_form, receipt, which_puzzle
from triadbot.features.puzzles.entering import Puzzles, no_puzzle
from triadbot.features.puzzles.presenter import hosts_copy
from triadbot.game.actions import HOUR, Ending, Refusal
from triadbot.game.calls import read_entries
from triadbot.game.cards import USUAL_CARDS
from triadbot.game.formats.puzzle import MOST_GRIDS, PUZZLE, Puzzle
from triadbot.game.formats.state import Hosting
from triadbot.game.grid import Grid
from triadbot.language import tr, tr_count
from triadbot.play.games import Games
from triadbot.play.judging import Request
from triadbot.play.live import LiveGame
from triadbot.play.lobby import Lobby


@dataclass(eq=False)
class PuzzleCommands(commands.Cog):
    decks: Decks
    games: Games
    lobby: Lobby
    calls: CallTaker
    puzzles: Puzzles

    @app_commands.command(description="Post a three-grid puzzle, or show this channel's")
    @deck_option
    async def puzzle(self, raw: discord.Interaction, deck: str | None = None) -> None:
        interaction = Interaction.of(raw)
        check_can_play(raw)
        choice = await self.decks.chosen(interaction.place.guild_id, deck)
        already = self.puzzles.open_in(interaction.place)
        await self.lobby.open_game(PUZZLE, interaction.user_id, interaction.place, choice or USUAL_CARDS, interaction)
        if choice and already and not already.state.ending:
            await already.told()
            await interaction.say(tr("This channel's puzzle is still open, so `deck` does not apply."))

    @app_commands.command(name="answer", description="Your private answers for one grid of a puzzle")
    @app_commands.describe(
        grid="The grid's number",
        cards="All your Haps for it, like 1 5 9, 2 4 6. They replace what you sent",
        game="The puzzle's game number, if several are open to you",
    )
    async def answer_grid(
        self,
        raw: discord.Interaction,
        grid: app_commands.Range[int, 1, MOST_GRIDS],
        cards: str,
        game: app_commands.Range[int, 1] | None = None,
    ) -> None:
        interaction, puzzles = Interaction.of(raw), self.puzzles
        self.calls.calls_a_minute.spend(interaction.user_id)
        if game is None and (here := puzzles.open_in(interaction.place)):
            game = here.id
        if game is not None:
            await self._save(interaction, await self._entered(interaction, game), {grid: cards})
            return
        puzzles.searches.spend(interaction.user_id)
        first, *others = await puzzles.open_to(interaction)
        if others:
            await interaction.say(which_puzzle([first, *others], grid, cards))
        else:
            await self._save(interaction, await puzzles.numbered(first.id), {grid: cards})

    @on_route("puzzle")
    async def open_form(self, interaction: Interaction, game_id: str) -> None:
        game, puzzle = _still_open(await self.puzzles.numbered(int(game_id)))
        # A form must open at once, so there is no time to ask Discord who may see another channel. A button in another
        # channel is only ever sent to someone who may enter.
        if game.record.place.channel_id == interaction.place.channel_id:
            await self.puzzles.check_entrant(interaction, game.record)
        await interaction.open_form(answer_form(game.record, puzzle, interaction.user_id))

    @on_route("answers")
    async def submit_form(self, interaction: Interaction, game_id: str) -> None:
        self.calls.calls_a_minute.spend(interaction.user_id)
        game = await self._entered(interaction, int(game_id))
        await self._save(interaction, game, dict(enumerate(interaction.boxes, 1)))

    async def _entered(self, interaction: Interaction, game_id: int) -> LiveGame:
        puzzles = self.puzzles
        if not (game := await puzzles.numbered(game_id)):
            raise no_puzzle(interaction)
        if game.record.place.channel_id != interaction.place.channel_id:
            puzzles.searches.spend(interaction.user_id)
        await puzzles.check_entrant(interaction, game.record)
        return game

    async def _save(self, interaction: Interaction, found: LiveGame | None, texts: Mapping[int, str]) -> None:
        game, puzzle = _still_open(found)
        if max(texts) > (grids := len(puzzle.grids)):
            raise PlayerError(
                tr_count("That puzzle has only {count} grid.", "That puzzle has only {count} grids.", grids)
            )
        read = {number: read_entries(text, puzzle.deck.grid_size) for number, text in texts.items()}
        # The changes are worked out from the stored answers, so any earlier answer must be stored first.
        async with self.puzzles.saving[interaction.user_id]:
            game, puzzle = _still_open(game)
            changes = puzzle.changes(game.record.seat_of(interaction.user_id), read, interaction.at)
            judgement = await self.games.act(game, Request(changes, interaction.player, interaction.raw.id))
        if judgement.refusal:
            raise _closed() if judgement.refusal is Refusal.OVER else PlayerError(why_refused(judgement.refusal))
        if isinstance(game.state, Puzzle):
            await interaction.say(receipt(game.record, game.state, interaction.user_id, read, interaction.place))


def _closed() -> PlayerError:
    return PlayerError(tr("That puzzle has closed, so its answers can no longer be changed."))


def _still_open(game: LiveGame | None) -> tuple[LiveGame, Puzzle]:
    if not game or not isinstance(game.state, Puzzle) or game.state.ending:
        raise _closed()
    return game, game.state


@dataclass(eq=False)
class PuzzleHostingCommands(commands.Cog):
    decks: Decks
    puzzles: Puzzles

    @app_commands.command(description="Post a puzzle of your own in this channel")
    @app_commands.describe(
        grids="1 to 5 grids of your own, as codes. Three are dealt unless you give some",
        file="Your own grids, as a text file with one card a line",
        hours="Hours until the reveal: 24 unless you choose",
        penalty="Points lost for a wrong Hap: 1 unless you choose",
        role="Only holders of this role may answer",
        title="Its heading, such as Week 3",
    )
    @deck_option
    async def puzzle(
        self,
        raw: discord.Interaction,
        grids: str | None = None,
        file: discord.Attachment | None = None,
        hours: app_commands.Range[int, 1, 720] | None = None,
        penalty: app_commands.Range[int, 0, 10] | None = None,
        role: discord.Role | None = None,
        title: app_commands.Range[str, 1, 80] | None = None,
        deck: str | None = None,
    ) -> None:
        interaction = from_a_referee(raw)
        check_can_play(raw)
        choice = await self.decks.chosen(interaction.place.guild_id, deck) or USUAL_CARDS
        _check_fit(chosen := await hosts_grids(grids, file, await self.decks.design_of(choice.own)))
        if deck and chosen and chosen[0].deck is not choice.deck:
            raise PlayerError(tr("Those grids are not from that `deck`. Leave it out, and they bring their own."))
        hosting = Hosting(" ".join((title or "").split()), role.id if role and not role.is_default() else None)
        rules = replace(PUZZLE.usual.hosted(hosting, hours and hours * HOUR, penalty), own_deck=choice.own)
        # The puzzle is not this command's response, since anyone could then read the options, with the grids.
        game = await self.puzzles.host(interaction.player, rules, chosen, choice.deck, interaction.place)
        if isinstance(game.state, Puzzle):
            await interaction.say(hosts_copy(game.record, game.state, game.look))
        await game.told()
        if game.state.ending is Ending.ABANDONED:
            await interaction.say(tr("Discord refused the post, so the puzzle is off. `/setup show` says what I lack."))


def _check_fit(grids: Sequence[Grid]) -> None:
    if len(grids) > MOST_GRIDS:
        raise PlayerError(
            tr("A puzzle has at most {most} grids, and you gave {given}.", most=MOST_GRIDS, given=len(grids))
        )
    for number, grid in enumerate(grids, 1):
        if grid.deck is not grids[0].deck:
            raise PlayerError(
                tr(
                    "A puzzle's grids share one deck, but grid 1 is from the {first} deck and grid {number} is not.",
                    first=deck_name(grids[0].deck),
                    number=number,
                )
            )


async def setup(bot: TriadBot) -> None:
    parts = bot.parts
    decks, puzzles = parts.feature(DecksFeature).decks, parts.feature(PuzzlesFeature).puzzles
    await bot.add_cogs(PuzzleCommands(decks, parts.games, parts.lobby, parts.calls, puzzles))
    add_to_referee(bot, PuzzleHostingCommands(decks, puzzles))
