"""The Daily: playing it, and sharing a result."""

from __future__ import annotations

import discord
from discord import app_commands

from triadbot.errors import PlayerError
from triadbot.game.formats.solo import Run
from triadbot.store import dailies, once
from triadbot.ui.bot import TriadBot
from triadbot.ui.cog import Feature, on_route
from triadbot.ui.formats.daily import old_post
from triadbot.ui.inbound.interaction import Interaction


class Daily(Feature):
    @app_commands.command(description="Today's grid, the same for everyone. One attempt, and only you see it")
    async def daily(self, raw: discord.Interaction) -> None:
        await self._play(Interaction.of(raw))

    @on_route("daily")
    async def press_play(self, interaction: Interaction, day: str, _post_date: str) -> None:
        today = self.parts.clock.today()
        if int(day) == today or await self.parts.lobby.daily_in_play(interaction.user_id):
            await self._play(interaction)
        else:
            await interaction.say(old_post(int(day), today, self.parts.scenes.closing(today)))

    @on_route("share")
    async def share(self, interaction: Interaction, game_id: str) -> None:
        parts, place = self.parts, interaction.place
        game = await parts.games.fetch(int(game_id))
        if not game or not isinstance(game.state, Run) or game.record.seat_of(interaction.user_id) is None:
            raise PlayerError("That result is no longer stored.")
        await parts.db.write(dailies.share, place.guild_id, game.record.day or 0, interaction.player)
        post = await parts.scenes.shared_daily(game.record, game.state, place, interaction.player.name)
        if not await parts.db.write(once.claim, f"share:{game.id}:{place.channel_id}", interaction.at):
            raise PlayerError("You have shared that result here already.")
        await parts.sender.send(place.channel_id, post, interaction=interaction)

    async def _play(self, interaction: Interaction) -> None:
        finished = await self.parts.lobby.daily(interaction.user_id, interaction.player, interaction.place, interaction)
        for run in self.parts.games.live.of_person(interaction.user_id):
            if run.format.private:
                self.parts.router.note_asking(run, interaction.user_id, interaction.at, interaction.raw.id)
        if finished and isinstance(finished.state, Run):
            await interaction.say(
                await self.parts.scenes.daily_result(finished.record, finished.state, interaction.place)
            )


async def setup(bot: TriadBot) -> None:
    await bot.add_cog(Daily(bot))
