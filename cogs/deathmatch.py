"""What only a Death Match has: the form for a list, and the rule against edits and deletes."""

from __future__ import annotations

from dataclasses import dataclass

import discord
from discord.ext import commands

from triadbot.chat.boards import Boards
from triadbot.chat.bot import TriadBot
from triadbot.chat.calls import CallTaker
from triadbot.chat.causes import explain
from triadbot.chat.cog import on_route
from triadbot.chat.interaction import Interaction
from triadbot.chat.post import Box, form_of, route
from triadbot.chat.words import lines
from triadbot.errors import PlayerError
from triadbot.features.matches import MatchesFeature
from triadbot.features.matches.deathmatch import Edits
from triadbot.game.calls import Unclear, read_calls
from triadbot.game.posts import read_post
from triadbot.language import tr
from triadbot.play.routing import CallRouter


@dataclass(eq=False)
class DeathMatchEvents(commands.Cog):
    bot: TriadBot
    router: CallRouter
    boards: Boards
    calls: CallTaker
    edits: Edits

    @on_route("list")
    async def open_form(self, interaction: Interaction, game_id: str, deal: str) -> None:
        game = await self.router.pressed(interaction.place, interaction.user_id, int(game_id))
        draft = self.boards[game].drafts.get((interaction.user_id, deal), "")
        box = Box(tr("Every Hap of the grid"), tr("Like 4 7 12, 2 5 12"), draft, required=True)
        await interaction.open_form(form_of(tr("Your list"), route("listed", game_id, deal), [box]))

    @on_route("listed")
    async def submit_form(self, interaction: Interaction, game_id: str, deal: str) -> None:
        game = await self.router.pressed(interaction.place, interaction.user_id, int(game_id))
        (text,) = interaction.boxes
        self.boards[game].drafts[interaction.user_id, deal] = text
        try:
            size = game.state.deck.grid_size
            reading = read_post(text, size, may_list=True) or read_calls(text, size, expected=True)
            if isinstance(reading, Unclear):
                raise PlayerError(explain(reading.cause))
            await self.calls.take_interaction(game, interaction, *reading.calls, deal=int(deal))
        except PlayerError as error:
            raise PlayerError(lines(str(error), tr("What you wrote is still behind **Answer**."))) from error

    @commands.Cog.listener()
    async def on_raw_message_edit(self, event: discord.RawMessageUpdateEvent) -> None:
        await self.edits.edited(event.message)

    @commands.Cog.listener()
    async def on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        await self.edits.deleted(self.bot.get_guild(event.guild_id or 0), event.channel_id, event.message_id)


async def setup(bot: TriadBot) -> None:
    parts = bot.parts
    await bot.add_cogs(
        DeathMatchEvents(bot, parts.router, parts.boards, parts.calls, parts.feature(MatchesFeature).edits)
    )
