"""A referee's rulings, on a match or a puzzle that they are not playing in."""

from __future__ import annotations

import discord
from discord import app_commands

from triadbot.errors import PlayerError
from triadbot.game.actions import Action, Kind
from triadbot.game.formats.match import Match
from triadbot.game.formats.puzzle import PUZZLE, Puzzle
from triadbot.language import tr
from triadbot.play.live import LiveGame
from triadbot.play.refereeing import check_impartial
from triadbot.ui.bot import TriadBot
from triadbot.ui.cog import BaseCog, on_route
from triadbot.ui.formats.puzzle_hosting import puzzle_log
from triadbot.ui.inbound.groups import add_to_referee
from triadbot.ui.inbound.interaction import Interaction
from triadbot.ui.inbound.referee import TO_REFEREE, check_reach, game_choices
from triadbot.ui.inbound.refusals import why_refused
from triadbot.ui.outbound.post import Post
from triadbot.ui.pages.match_log import log_page
from triadbot.ui.pages.rulings import replay_again, which_match
from triadbot.ui.permissions import check_user
from triadbot.ui.words import stamp

_LOG = "log"
_ALSO_FOR_PUZZLES = (_LOG, Kind.VOID)
_which_match = app_commands.describe(
    player="One of its players, if several matches share this channel", game="The number that its result shows"
)
_games = app_commands.autocomplete(game=game_choices())
_games_and_puzzles = app_commands.autocomplete(game=game_choices(also=PUZZLE))


class RefereeCommands(BaseCog):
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

    @app_commands.command(description="Give a match, unrated, to one player: in play, or after it lapsed or was drawn")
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
        await self._command(Interaction.of(raw), _LOG, player.id if player else None, game)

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
            ruling = None if command == _LOG else Action(Kind(command), interaction.at, seat=0)
            puzzle = None if player_id else await self._puzzle_here(interaction, command)
            games = await self.parts.refereeing.meant(interaction.place, player_id, ruling, interaction.at, puzzle)
        else:
            games = [await self._numbered(interaction, command, game_id, player_id)]
        if not games:
            await self._before_its_time(interaction, command, player_id)
        elif len(games) > 1:
            await interaction.say(which_match(games, command, player_id))
        else:
            check_impartial(games[0], interaction.user_id)
            if command == _LOG:
                await self._log(interaction, games[0])
            else:
                await self._rule(interaction, games[0], Kind(command), player_id, confirmed)

    async def _puzzle_here(self, interaction: Interaction, command: str) -> LiveGame | None:
        place = interaction.place
        puzzle = await self.parts.puzzles.newest_in(place) if command in _ALSO_FOR_PUZZLES else None
        waiting = await self.parts.appointments.at(place, None) if puzzle and command == Kind.VOID else []
        if puzzle and any(plan.venue_id == place.channel_id for plan in waiting):
            raise PlayerError(
                tr(
                    "A match is waiting here too. Give one of its players as `player`, "
                    "or for the puzzle give {number} as `game`.",
                    number=puzzle.id,
                )
            )
        return puzzle

    async def _numbered(self, interaction: Interaction, command: str, game_id: int, player_id: int | None) -> LiveGame:
        game = await self.parts.refereeing.numbered(interaction.place.guild_id, game_id)
        if game and not game.format.is_match:
            game = await self.parts.puzzles.numbered(game.id) if command in _ALSO_FOR_PUZZLES else None
        if not game:
            raise PlayerError(tr("This server has no match with that `game` number."))
        await check_reach(interaction, game)
        if player_id and not game.format.is_match:
            raise PlayerError(tr("`player` does not apply to a puzzle."))
        if player_id and game.record.seat_of(player_id) is None:
            raise PlayerError(tr("That `player` is not in game {number}.", number=game_id))
        return game

    async def _log(self, interaction: Interaction, game: LiveGame) -> None:
        referees = await self.parts.refereeing.referees(game)
        if isinstance(game.state, Match):
            await interaction.say(log_page(game.record, game.state, referees))
        elif isinstance(game.state, Puzzle):
            await interaction.say(puzzle_log(game.record, game.state, referees))

    async def _rule(
        self, interaction: Interaction, game: LiveGame, kind: Kind, player_id: int | None, confirmed: int
    ) -> None:
        number = None
        if kind is Kind.REPLAY and isinstance(game.state, Match) and game.state.rounds:
            number = confirmed or game.state.round_to_replay
            if not confirmed and any(entry.action.kind is Kind.REPLAY for entry in game.record.log):
                await _tell(interaction, replay_again(game, number))
                return
        winner = game.record.seat_of(player_id) if player_id and kind is Kind.AWARD else None
        # A ruling is told where the match is. Only a command that was given there can have that as its response.
        reply = interaction if interaction.place == game.record.place and not interaction.pressed else None
        ruling = Action(kind, interaction.at, winner, number=number)
        if refusal := await self.parts.refereeing.rule(game, ruling, interaction.player, interaction.raw.id, reply):
            raise PlayerError(why_refused(refusal))
        if not reply:
            thread = f"<#{game.record.place.channel_id}>"
            await _tell(interaction, Post(tr("Done: see game {number} in {thread}", number=game.id, thread=thread)))

    async def _before_its_time(self, interaction: Interaction, command: str, player_id: int | None) -> None:
        waiting = await self.parts.appointments.at(interaction.place, player_id)
        here = [plan for plan in waiting if plan.venue_id == interaction.place.channel_id]
        if not here:
            raise PlayerError(
                tr("That person has no match here. Use this in its thread, or give its `game` number.")
                if player_id
                else tr("There is no match here. Use this in its thread, or give its `game` number.")
            )
        if command != Kind.VOID or len(here) > 1:
            soon = stamp(here[0].starts_at or 0)
            raise PlayerError(tr("That match starts {soon}. Until then, **Call off** cancels it.", soon=soon))
        await self.parts.appointments.call_off(here[0], interaction.player)
        await interaction.acknowledge()


async def _tell(interaction: Interaction, post: Post) -> None:
    """In place of the question whose button was pressed, if there was one."""
    await (interaction.update(post) if interaction.pressed else interaction.say(post))


async def setup(bot: TriadBot) -> None:
    add_to_referee(RefereeCommands(bot))
