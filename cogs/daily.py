"""The Daily: playing it, and sharing a result."""

from __future__ import annotations

import discord
from discord import app_commands

from triadbot.errors import PlayerError
from triadbot.game.solo import Run
from triadbot.store import dailies, once
from triadbot.store.records import NO_SERVER
from triadbot.ui.answer import Answer
from triadbot.ui.bot import TriadBot
from triadbot.ui.cog import Feature, on_route
from triadbot.ui.scenes.daily import old_post
from triadbot.ui.scenes.parts import Cue


class Daily(Feature):
    @app_commands.command(description="Today's grid, the same for everyone. One attempt, and only you see it")
    async def daily(self, interaction: discord.Interaction) -> None:
        await self._play(Answer.to(interaction))

    @on_route("daily")
    async def press_play(self, answer: Answer, day: str, _post_date: str) -> None:
        today = self.parts.clock.today()
        if int(day) == today or await self.parts.lobby.daily_in_play(answer.user_id):
            await self._play(answer)
        else:
            await answer.say(old_post(int(day), today, self.parts.director.closing(today)))

    @on_route("share")
    async def share(self, answer: Answer, game_id: str) -> None:
        parts, place = self.parts, answer.place
        game = await parts.games.fetch(int(game_id))
        if not game or not isinstance(game.state, Run) or game.record.seat_of(answer.user_id) is None:
            raise PlayerError("That result is no longer stored.")
        await parts.db.write(dailies.share, place.guild_id, game.record.day or 0, answer.player)
        post = await parts.director.shared_daily(game.record, game.state, place, answer.player.name)
        if not await parts.db.write(once.claim, f"share:{game.id}:{place.channel_id}", answer.at):
            raise PlayerError("You have shared that result here already.")
        await parts.sender.send(place.channel_id, post, answer=answer)

    async def _play(self, answer: Answer) -> None:
        finished = await self.parts.lobby.daily(answer.user_id, answer.player.name, answer.place, answer)
        if finished and isinstance(finished.state, Run):
            cue = Cue(finished.record, (), None, marks=False, typing=False)
            shareable = answer.place.guild_id != NO_SERVER
            await answer.say(
                await self.parts.director.daily_result(cue, finished.state, answer.place, shareable=shareable)
            )


async def setup(bot: TriadBot) -> None:
    await bot.add_cog(Daily(bot))
