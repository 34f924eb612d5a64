"""`/referee puzzle`, `entries` and `close`: a host's own puzzle."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import discord
from discord import app_commands
from discord.ext import commands

from triadbot.card_words import deck_name
from triadbot.chat.bot import TriadBot
from triadbot.chat.calls import why_refused
from triadbot.chat.causes import hosts_grids
from triadbot.chat.cog import add_to_referee, from_a_referee
from triadbot.chat.permissions import check_can_play
from triadbot.errors import PlayerError
from triadbot.features.puzzles import PuzzlesFeature
from triadbot.features.puzzles.entering import Puzzles
from triadbot.features.puzzles.presenter import hosts_copy
from triadbot.features.referee import RefereeFeature
from triadbot.features.referee.logs import entries_of
from triadbot.features.referee.rulings import Refereeing, check_impartial
from triadbot.game.actions import HOUR, Action, Ending, Kind
from triadbot.game.formats.puzzle import MOST_GRIDS, PUZZLE, Puzzle
from triadbot.game.formats.state import Hosting
from triadbot.game.grid import Grid
from triadbot.language import tr


@dataclass(eq=False)
class PuzzleHostingCommands(commands.Cog):
    refereeing: Refereeing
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
    async def puzzle(
        self,
        raw: discord.Interaction,
        grids: str | None = None,
        file: discord.Attachment | None = None,
        hours: app_commands.Range[int, 1, 720] | None = None,
        penalty: app_commands.Range[int, 0, 10] | None = None,
        role: discord.Role | None = None,
        title: app_commands.Range[str, 1, 80] | None = None,
    ) -> None:
        interaction = from_a_referee(raw)
        check_can_play(raw)
        _check_fit(chosen := await hosts_grids(grids, file))
        hosting = Hosting(" ".join((title or "").split()), role.id if role and not role.is_default() else None)
        rules = PUZZLE.usual.hosted(hosting, hours and hours * HOUR, penalty)
        # The post is no response to this command, since others can read the options of a public one.
        game = await self.puzzles.host(interaction.player, rules, chosen, interaction.place)
        if isinstance(game.state, Puzzle):
            await interaction.say(hosts_copy(game.record, game.state, game.look))
        await game.told()
        if game.state.ending is Ending.ABANDONED:
            await interaction.say(tr("Discord refused the post, so the puzzle is off. `/setup show` says what I lack."))

    @app_commands.command(description="Who has answered this channel's puzzle, and when")
    async def entries(self, raw: discord.Interaction) -> None:
        interaction = from_a_referee(raw)
        game = await self.puzzles.newest_in(interaction.place)
        if not game or not isinstance(game.state, Puzzle):
            raise _none_here()
        await interaction.say(entries_of(game.record, game.state))

    @app_commands.command(description="Reveal this channel's puzzle now")
    async def close(self, raw: discord.Interaction) -> None:
        interaction = from_a_referee(raw)
        game = await self.puzzles.newest_in(interaction.place)
        if not game or game.state.ending:
            raise _none_here()
        check_impartial(game, interaction.user_id)
        closing = Action(Kind.CLOSE, interaction.at)
        if refusal := await self.refereeing.rule(game, closing, interaction.player, raw.id, interaction):
            raise PlayerError(why_refused(refusal))


def _none_here() -> PlayerError:
    return PlayerError(tr("There is no open puzzle in this channel. Use this where the puzzle was posted."))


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
    add_to_referee(
        bot, PuzzleHostingCommands(parts.feature(RefereeFeature).refereeing, parts.feature(PuzzlesFeature).puzzles)
    )
