"""What only a Death Match has: the form for a list, and the rule against edits and deletes."""

from __future__ import annotations

import discord
from discord.ext import commands

from triadbot.errors import PlayerError
from triadbot.game.actions import SECOND, Action, Kind
from triadbot.game.calls import Unclear, read_calls
from triadbot.game.formats.deathmatch import DEATHMATCH
from triadbot.game.posts import read_post
from triadbot.language import tr
from triadbot.play.judging import Request
from triadbot.store.records import Player
from triadbot.ui.bot import TriadBot
from triadbot.ui.causes import explain
from triadbot.ui.cog import Feature, on_route
from triadbot.ui.ids import time_of
from triadbot.ui.inbound.interaction import Interaction
from triadbot.ui.outbound.post import Box, form_of, route
from triadbot.ui.words import lines

# A post's own actions count up from 0, so its deletion is told from them.
_DELETION = -1


class DeathMatches(Feature):
    @on_route("list")
    async def open_form(self, interaction: Interaction, game_id: str, deal: str) -> None:
        game = await self.parts.router.pressed(interaction.place, interaction.user_id, int(game_id))
        draft = self.parts.boards[game].drafts.get((interaction.user_id, deal), "")
        box = Box(tr("Every Hap of the grid"), tr("Like 4 7 12, 2 5 12"), draft, required=True)
        await interaction.open_form(form_of(tr("Your list"), route("listed", game_id, deal), [box]))

    @on_route("listed")
    async def submit_form(self, interaction: Interaction, game_id: str, deal: str) -> None:
        game, (text,) = (
            await self.parts.router.pressed(interaction.place, interaction.user_id, int(game_id)),
            interaction.boxes,
        )
        self.parts.boards[game].drafts[interaction.user_id, deal] = text
        try:
            size = game.state.deck.grid_size
            reading = read_post(text, size, may_list=True) or read_calls(text, size, expected=True)
            if isinstance(reading, Unclear):
                raise PlayerError(explain(reading.cause))
            await self.parts.calls.take_interaction(game, interaction, *reading.calls, deal=int(deal))
        except PlayerError as error:
            raise PlayerError(lines(str(error), tr("What you wrote is still behind **Answer**."))) from error

    @commands.Cog.listener()
    async def on_raw_message_edit(self, event: discord.RawMessageUpdateEvent) -> None:
        message = event.message
        # A link preview or a pin leaves the time of the last edit as it was.
        if not message.edited_at or message.author.bot:
            return
        own = self.parts.games.live.own_in(event.channel_id, message.author.id)
        for game in own:
            if game.state.watches_posts and time_of(message.id) >= game.record.started_at:
                edit = Action(Kind.EDIT, round(message.edited_at.timestamp() * SECOND), number=message.id)
                await self.parts.games.act(game, Request([edit], Player(message.author.id)))
        if not own:
            self.parts.typed.shush(message)

    @commands.Cog.listener()
    async def on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        for game in self.parts.games.live.in_channel(event.channel_id, DEATHMATCH):
            delete = Action(Kind.DELETE, self.parts.clock.now(), number=event.message_id)
            # The post itself may still be on its way into the log.
            async with game.lock:
                seat = game.author_of(event.message_id)
            if seat is not None:
                await self.parts.games.act(
                    game, Request([delete], game.record.players[seat], event.message_id, _DELETION)
                )


async def setup(bot: TriadBot) -> None:
    await bot.add_cog(DeathMatches(bot))
