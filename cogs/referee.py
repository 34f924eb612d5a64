"""The host's commands, for a match of any format that they are not playing in."""

from __future__ import annotations

import discord
from discord import app_commands

from triadbot.errors import PlayerError
from triadbot.game.actions import Action, Kind
from triadbot.game.formats.deathmatch import DEATHMATCH
from triadbot.game.formats.finale import FINALE
from triadbot.game.formats.match import Match
from triadbot.game.formats.registry import FORMATS
from triadbot.game.formats.show import SHOW
from triadbot.play.challenges import Challenge
from triadbot.play.judging import Request
from triadbot.play.live import LiveGame
from triadbot.store import games as stored
from triadbot.ui.bot import TriadBot
from triadbot.ui.cog import Feature, choices
from triadbot.ui.inbound.interaction import Interaction
from triadbot.ui.inbound.refusals import why_refused
from triadbot.ui.matchmaker import check_can_join
from triadbot.ui.pages.match_log import log_scene
from triadbot.ui.permissions import check_can_play, check_user

_NEEDED = discord.Permissions(manage_threads=True)
_NOT_YOUR_OWN = "You can't referee a match that you play in."
_which_match = app_commands.describe(player="One of its players, if several matches share this channel")


class Referee(Feature):
    referee = app_commands.Group(
        name="referee", description="Host a match", default_permissions=_NEEDED, guild_only=True
    )

    @referee.command(description="Open a match between two other people")
    @app_commands.rename(format_="format")
    @app_commands.describe(
        first="One player",
        second="The other player",
        format_="Death Match unless you choose",
        prep="Minutes to prepare for a Death Match: 30 unless you choose",
    )
    @app_commands.choices(format_=choices([DEATHMATCH, SHOW, FINALE]))
    async def start(
        self,
        raw: discord.Interaction,
        first: discord.User,
        second: discord.User,
        format_: str = "deathmatch",
        prep: app_commands.Range[int, 0, 1440] | None = None,
    ) -> None:
        interaction, matchmaker = Interaction.of(raw), self.parts.matchmaker
        check_user(raw, _NEEDED)
        check_can_play(raw)
        if interaction.user_id in (first.id, second.id):
            raise PlayerError(f"{_NOT_YOUR_OWN} Use `/challenge`.")
        if first.id == second.id:
            raise PlayerError("A match needs two different people.")
        for person in (first, second):
            await check_can_join(interaction, person)
        self.parts.lobby.new_games.spend(interaction.user_id)
        terms = Challenge(first.id, second.id, FORMATS[format_], prep=prep)
        thread = await matchmaker.open(
            interaction, terms.format, terms.rules, [first, second], interaction, interaction.user_id
        )
        await matchmaker.point_to(interaction, thread)

    @referee.command(description="Stop this match's clocks")
    @_which_match
    async def pause(self, raw: discord.Interaction, player: discord.User | None = None) -> None:
        await self._rule(Interaction.of(raw), Kind.PAUSE, player)

    @referee.command(description="Go on with this match, with a fresh clock")
    @_which_match
    async def resume(self, raw: discord.Interaction, player: discord.User | None = None) -> None:
        await self._rule(Interaction.of(raw), Kind.RESUME, player)

    @referee.command(description="End this match, unrated, in one player's favour")
    @app_commands.describe(player="The winner")
    async def award(self, raw: discord.Interaction, player: discord.User) -> None:
        await self._rule(Interaction.of(raw), Kind.AWARD, player)

    @referee.command(description="Take back the last finished round, and deal it anew")
    @_which_match
    async def replay(self, raw: discord.Interaction, player: discord.User | None = None) -> None:
        await self._rule(Interaction.of(raw), Kind.REPLAY, player)

    @referee.command(description="Cancel this match and its result")
    @_which_match
    async def void(self, raw: discord.Interaction, player: discord.User | None = None) -> None:
        await self._rule(Interaction.of(raw), Kind.VOID, player)

    @referee.command(description="The finished rounds' grids and timed calls")
    @_which_match
    async def log(self, raw: discord.Interaction, player: discord.User | None = None) -> None:
        interaction = Interaction.of(raw)
        game = await self._match(interaction, player)
        if isinstance(game.state, Match):
            await interaction.say(log_scene(game.record, game.state))

    async def _rule(self, interaction: Interaction, kind: Kind, player: discord.User | None) -> None:
        game = await self._match(interaction, player)
        if kind is Kind.REPLAY and game.state.ending:
            self.parts.lobby.check_seats(interaction.place.channel_id, game.record.players)
        ruling = Action(kind, interaction.at, game.record.seat_of(player.id) if player and kind is Kind.AWARD else None)
        request = Request([ruling], source_id=interaction.raw.id, reply=interaction, referee_id=interaction.user_id)
        if refusal := (await self.parts.games.act(game, request)).refusal:
            raise PlayerError(why_refused(refusal))

    async def _match(self, interaction: Interaction, player: discord.User | None) -> LiveGame:
        """The match in play here, or else the last one that was."""
        check_user(interaction.raw, _NEEDED)
        games, user_id = self.parts.games, player.id if player else None
        here = (
            games.live.own_in(interaction.place.channel_id, user_id)
            if user_id
            else games.live.in_channel(interaction.place.channel_id)
        )
        matches = [game for game in here if game.format.is_match]
        if len(matches) > 1:
            raise PlayerError("Several matches are going here. Name one of the players with `player`.")
        last = None if matches else await self.parts.db.read(stored.last_match_in, interaction.place, user_id)
        if not (game := games.adopt(last) if last else next(iter(matches), None)):
            raise PlayerError(
                "That person has no match here." if player else "There is no match here. Use this in its thread."
            )
        if game.record.seat_of(interaction.user_id) is not None:
            raise PlayerError(_NOT_YOUR_OWN)
        return game


async def setup(bot: TriadBot) -> None:
    await bot.add_cog(Referee(bot))
