"""Starting a match: against the AI, by challenge, or as a rematch."""

from __future__ import annotations

import discord
from discord import app_commands

from triadbot.errors import PlayerError
from triadbot.game.ai import Level
from triadbot.game.deathmatch import DeathNumbers
from triadbot.game.formats import Format
from triadbot.game.turns import QUICK_ROUNDS, TurnNumbers
from triadbot.play.challenges import Challenge
from triadbot.store import games as stored
from triadbot.ui.answer import Answer
from triadbot.ui.bot import TriadBot
from triadbot.ui.cog import Feature, choices, on_route
from triadbot.ui.matchmaker import member_of
from triadbot.ui.scenes.opening import challenge_over

_LEVELS = [
    app_commands.Choice(name=level.capitalize(), value=level.value) for level in (Level.NORMAL, Level.EASY, Level.HARD)
]


class Matches(Feature):
    @app_commands.command(description="A match against the AI")
    @app_commands.rename(format_="format")
    @app_commands.describe(
        level="Normal unless you choose", format_="Show rules unless you choose", quick="Three rounds"
    )
    @app_commands.choices(level=_LEVELS, format_=choices([Format.SHOW, Format.FINALE]))
    async def play(
        self, interaction: discord.Interaction, level: str = "normal", format_: str = "show", quick: bool = False
    ) -> None:
        await self.parts.matchmaker.play_ai(Answer.to(interaction), Format(format_), level, quick=quick)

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
    @app_commands.choices(format_=choices([Format.SHOW, Format.FINALE, Format.DEATHMATCH]))
    async def challenge(
        self,
        interaction: discord.Interaction,
        opponent: discord.User,
        format_: str = "show",
        quick: bool = False,
        seconds: app_commands.Range[int, 3, 600] | None = None,
        prep: app_commands.Range[int, 0, 1440] | None = None,
    ) -> None:
        answer = Answer.to(interaction)
        challenge = Challenge(answer.user_id, opponent.id, Format(format_), quick, seconds, prep)
        await self.parts.matchmaker.challenge(answer, challenge, opponent)

    @on_route("play")
    async def press_play(self, answer: Answer, format_: str, level: str, quick: str) -> None:
        await self.parts.matchmaker.play_ai(answer, Format(format_), level, quick=quick == "1")

    @on_route("accept")
    async def accept(self, answer: Answer, *words: str) -> None:
        await self.parts.matchmaker.accept(answer, _put_to(answer, Challenge.read(words)))

    @on_route("decline")
    async def decline(self, answer: Answer, *words: str) -> None:
        challenge = _put_to(answer, Challenge.read(words))
        if await self.parts.matchmaker.settle(answer, challenge):
            await answer.update(challenge_over(challenge, "Declined."))

    @on_route("withdraw")
    async def withdraw(self, answer: Answer, *words: str) -> None:
        challenge = Challenge.read(words)
        if answer.user_id != challenge.challenger:
            raise PlayerError("Only the challenger can withdraw a challenge.")
        if await self.parts.matchmaker.settle(answer, challenge):
            await answer.update(challenge_over(challenge, "Withdrawn."))

    @on_route("rematch")
    async def rematch(self, answer: Answer, game_id: str) -> None:
        record = await self.parts.db.read(stored.load, int(game_id))
        seat = record.seat_of(answer.user_id) if record else None
        if not record or seat is None or not isinstance(numbers := record.numbers, TurnNumbers | DeathNumbers):
            raise PlayerError("Only that match's players can ask for a rematch. Start your own with `/challenge`.")
        if isinstance(numbers, TurnNumbers) and numbers.level:
            await self.parts.matchmaker.play_ai(
                answer, record.format, numbers.level, quick=numbers.rounds == QUICK_ROUNDS
            )
            return
        opponent = await member_of(answer, record.players[1 - seat].user_id)
        challenge = Challenge.rematch(answer.user_id, opponent.id, record.format, numbers)
        await self.parts.matchmaker.challenge(answer, challenge, opponent)


def _put_to(answer: Answer, challenge: Challenge) -> Challenge:
    if answer.user_id != challenge.opponent:
        raise PlayerError("Only the person challenged can accept or decline.")
    return challenge


async def setup(bot: TriadBot) -> None:
    await bot.add_cog(Matches(bot))
