"""Starting a match: against the AI, by challenge, or as a rematch."""

from __future__ import annotations

import discord
from discord import app_commands

from triadbot.errors import PlayerError
from triadbot.game.ai import Level
from triadbot.game.formats.deathmatch import DEATHMATCH, DeathMatchRules
from triadbot.game.formats.finale import FINALE
from triadbot.game.formats.options import QUICK_ROUNDS
from triadbot.game.formats.registry import FORMATS
from triadbot.game.formats.show import SHOW
from triadbot.game.formats.turns import TurnRules
from triadbot.play.challenges import Challenge
from triadbot.store import games as stored
from triadbot.ui.bot import TriadBot
from triadbot.ui.cog import Feature, choices, on_route
from triadbot.ui.formats.opening import challenge_over
from triadbot.ui.inbound.interaction import Interaction
from triadbot.ui.matchmaker import member_of

_LEVELS = [
    app_commands.Choice(name=level.capitalize(), value=level.value) for level in (Level.NORMAL, Level.EASY, Level.HARD)
]


class Matches(Feature):
    @app_commands.command(description="A match against the AI")
    @app_commands.rename(format_="format")
    @app_commands.describe(
        level="Normal unless you choose", format_="Show rules unless you choose", quick="Three rounds"
    )
    @app_commands.choices(level=_LEVELS, format_=choices([SHOW, FINALE]))
    async def play(
        self, raw: discord.Interaction, level: str = "normal", format_: str = "show", quick: bool = False
    ) -> None:
        await self.parts.matchmaker.play_ai(Interaction.of(raw), FORMATS[format_], level, quick=quick)

    @app_commands.command(description="Challenge someone to a match")
    @app_commands.guild_only()
    @app_commands.rename(format_="format")
    @app_commands.describe(
        opponent="Who to play",
        format_="Show rules unless you choose",
        quick="Three rounds, under show rules or in the Finale",
        seconds="The length of a turn. Any but the standard one makes the match unrated",
        prep="Minutes to prepare for a Death Match: 30 unless you choose",
    )
    @app_commands.choices(format_=choices([SHOW, FINALE, DEATHMATCH]))
    async def challenge(
        self,
        raw: discord.Interaction,
        opponent: discord.User,
        format_: str = "show",
        quick: bool = False,
        seconds: app_commands.Range[int, 3, 600] | None = None,
        prep: app_commands.Range[int, 0, 1440] | None = None,
    ) -> None:
        interaction = Interaction.of(raw)
        challenge = Challenge(interaction.user_id, opponent.id, FORMATS[format_], quick, seconds, prep)
        await self.parts.matchmaker.challenge(interaction, challenge, opponent)

    @on_route("play")
    async def press_play(self, interaction: Interaction, format_: str, level: str, quick: str) -> None:
        await self.parts.matchmaker.play_ai(interaction, FORMATS[format_], level, quick=quick == "1")

    @on_route("accept")
    async def accept(self, interaction: Interaction, *words: str) -> None:
        await self.parts.matchmaker.accept(interaction, _put_to(interaction, Challenge.read(words)))

    @on_route("decline")
    async def decline(self, interaction: Interaction, *words: str) -> None:
        challenge = _put_to(interaction, Challenge.read(words))
        if await self.parts.matchmaker.settle(interaction, challenge):
            await interaction.update(challenge_over(challenge, "Declined."))

    @on_route("withdraw")
    async def withdraw(self, interaction: Interaction, *words: str) -> None:
        challenge = Challenge.read(words)
        if interaction.user_id != challenge.challenger:
            raise PlayerError("Only the challenger can withdraw a challenge.")
        if await self.parts.matchmaker.settle(interaction, challenge):
            await interaction.update(challenge_over(challenge, "Withdrawn."))

    @on_route("rematch")
    async def rematch(self, interaction: Interaction, game_id: str) -> None:
        record = await self.parts.db.read(stored.load, int(game_id))
        seat = record.seat_of(interaction.user_id) if record else None
        if not record or seat is None or not isinstance(rules := record.rules, TurnRules | DeathMatchRules):
            raise PlayerError("Only that match's players can ask for a rematch. Start your own with `/challenge`.")
        if isinstance(rules, TurnRules) and rules.level:
            await self.parts.matchmaker.play_ai(
                interaction, record.format, rules.level, quick=rules.rounds == QUICK_ROUNDS
            )
            return
        opponent = await member_of(interaction, record.players[1 - seat].user_id)
        challenge = Challenge.rematch(interaction.user_id, opponent.id, record.format, rules)
        await self.parts.matchmaker.challenge(interaction, challenge, opponent)


def _put_to(interaction: Interaction, challenge: Challenge) -> Challenge:
    if interaction.user_id != challenge.opponent:
        raise PlayerError("Only the person challenged can accept or decline.")
    return challenge


async def setup(bot: TriadBot) -> None:
    await bot.add_cog(Matches(bot))
