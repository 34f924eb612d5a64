"""A referee's rulings on a match or a puzzle that they are not playing in, and the server's export."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

import discord
from discord import app_commands
from discord.ext import commands

from triadbot.chat.bot import TriadBot
from triadbot.chat.cog import add_to_referee, from_a_referee, on_route
from triadbot.chat.interaction import Interaction
from triadbot.chat.lookups import seen_by
from triadbot.chat.permissions import TO_REFEREE, check_user
from triadbot.chat.post import Attachment, Post
from triadbot.chat.words import lines, stamp
from triadbot.features.referee import RefereeFeature
from triadbot.features.referee.export import ServerRecords
from triadbot.features.referee.logs import log_page, puzzle_log
from triadbot.features.referee.options import game_choices
from triadbot.features.referee.rulings import LOG, Refereeing, Rulings, check_impartial, which_match
from triadbot.game.actions import Action, Kind
from triadbot.game.formats.match import Match
from triadbot.game.formats.puzzle import PUZZLE, Puzzle
from triadbot.language import tr, tr_count
from triadbot.play.live import LiveGame

_which_match = app_commands.describe(
    player="One of its players, if several matches share this channel", game="The number that its result shows"
)
_games = app_commands.autocomplete(game=game_choices())
_games_and_puzzles = app_commands.autocomplete(game=game_choices(also=PUZZLE))

LARGEST_FILE = 10 * 1024 * 1024
"""What Discord takes in any server."""


@dataclass(eq=False)
class RefereeCommands(commands.Cog):
    refereeing: Refereeing
    rulings: Rulings

    @app_commands.command(description="Stop a match's clocks")
    @_which_match
    @_games
    async def pause(
        self, raw: discord.Interaction, player: discord.User | None = None, game: int | None = None
    ) -> None:
        await self._command(Interaction.of(raw), Kind.PAUSE, player.id if player else None, game)

    @app_commands.command(description="Go on with a match, with a fresh clock")
    @_which_match
    @_games
    async def resume(
        self, raw: discord.Interaction, player: discord.User | None = None, game: int | None = None
    ) -> None:
        await self._command(Interaction.of(raw), Kind.RESUME, player.id if player else None, game)

    @app_commands.command(description="Give a match, unrated, to one player: in play, or for a day after it ended")
    @app_commands.describe(player="The winner", game="The number that its result shows")
    @_games
    async def award(self, raw: discord.Interaction, player: discord.User, game: int | None = None) -> None:
        await self._command(Interaction.of(raw), Kind.AWARD, player.id, game)

    @app_commands.command(description="Take back the last finished round, and deal it anew")
    @_which_match
    @_games
    async def replay(
        self, raw: discord.Interaction, player: discord.User | None = None, game: int | None = None
    ) -> None:
        await self._command(Interaction.of(raw), Kind.REPLAY, player.id if player else None, game)

    @app_commands.command(description="Cancel a game and its result")
    @_which_match
    @_games_and_puzzles
    async def void(self, raw: discord.Interaction, player: discord.User | None = None, game: int | None = None) -> None:
        await self._command(Interaction.of(raw), Kind.VOID, player.id if player else None, game)

    @app_commands.command(description="A match's finished rounds and timed calls, or a puzzle's answers")
    @_which_match
    @_games_and_puzzles
    async def log(self, raw: discord.Interaction, player: discord.User | None = None, game: int | None = None) -> None:
        await self._command(Interaction.of(raw), LOG, player.id if player else None, game)

    @on_route("rule")
    async def choose(
        self, interaction: Interaction, command: str, game_id: str, player_id: str, round_: str = "0"
    ) -> None:
        await self._command(interaction, command, int(player_id) or None, int(game_id), int(round_))

    async def _command(
        self, interaction: Interaction, command: str, player_id: int | None, game_id: int | None, confirmed: int = 0
    ) -> None:
        """`confirmed` is the round whose replay has been confirmed."""
        check_user(interaction.raw, TO_REFEREE)
        if game_id is None:
            ruling = None if command == LOG else Action(Kind(command), interaction.at, seat=0)
            puzzle = None if player_id else await self.rulings.puzzle_here(interaction, command)
            games = await self.refereeing.meant(interaction.place, player_id, ruling, interaction.at, puzzle)
        else:
            games = [await self.rulings.numbered_game(interaction, command, game_id, player_id)]
        if not games:
            await self.rulings.rule_before_its_time(interaction, command, player_id)
        elif len(games) > 1:
            await interaction.say(which_match(games, command, player_id))
        else:
            check_impartial(games[0], interaction.user_id)
            if command == LOG:
                await self._log(interaction, games[0])
            else:
                await self.rulings.give_ruling(interaction, games[0], Kind(command), player_id, confirmed)

    async def _log(self, interaction: Interaction, game: LiveGame) -> None:
        referees = await self.refereeing.referees(game)
        if isinstance(game.state, Match):
            await interaction.say(log_page(game.record, game.state, referees))
        elif isinstance(game.state, Puzzle):
            await interaction.say(puzzle_log(game.record, game.state, referees))


@dataclass(eq=False)
class RecordCommands(commands.Cog):
    records: ServerRecords

    @app_commands.command(description="This server's finished games, as a spreadsheet")
    @app_commands.describe(days="How many days back: 30 unless you choose")
    async def export(self, raw: discord.Interaction, days: app_commands.Range[int, 1, 3650] = 30) -> None:
        interaction = from_a_referee(raw)
        room = min(LARGEST_FILE, raw.filesize_limit)
        export = await self.records.export(
            interaction.place.guild_id, interaction.user_id, days, room, partial(seen_by, raw.user)
        )
        held = tr_count(
            "`games.csv` holds {count} finished game of this server, since {since}.",
            "`games.csv` holds {count} finished games of this server, since {since}.",
            export.games,
            since=stamp(export.since, "f"),
        )
        cut = tr("⚠️ It was cut to fit Discord's limit on a file's size, so older games are left out.")
        note = tr("-# A Daily is listed once it has closed everywhere, and a puzzle once it has ended.")
        # This is said whether or not a game was left out, since that too would tell of a hidden channel.
        only_seen = tr(
            "-# It lists only channels and threads that you can see. Only an administrator gets deleted ones."
        )
        text = lines(held, cut if export.is_cut else None, note, None if raw.permissions.administrator else only_seen)
        await interaction.say(Post(text, attachments=[Attachment("games.csv", export.data)]))


async def setup(bot: TriadBot) -> None:
    parts = bot.parts
    add_to_referee(
        bot, RefereeCommands(parts.feature(RefereeFeature).refereeing, parts.feature(RefereeFeature).rulings)
    )
    add_to_referee(bot, RecordCommands(parts.feature(RefereeFeature).records))
