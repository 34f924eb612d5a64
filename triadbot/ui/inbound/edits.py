"""Edits and deletes. They never make or change a call, but they cost a Death Match's player the round."""

from __future__ import annotations

from dataclasses import replace

import discord

from triadbot.game.actions import SECOND, Action, Kind
from triadbot.play.clock import Clock
from triadbot.play.display import GoneError, UndeliveredError
from triadbot.play.games import Games
from triadbot.play.judging import Request
from triadbot.store.records import Player
from triadbot.ui.ids import time_of
from triadbot.ui.inbound.spoilers import Spoilers
from triadbot.ui.lookups import channel_in
from triadbot.ui.outbound.venues import member_in

# A post's own actions count up from 0, so its deletion is told from them.
_DELETION = -1


class Edits:
    def __init__(self, games: Games, clock: Clock, spoilers: Spoilers) -> None:
        self._games, self._clock, self._spoilers = games, clock, spoilers

    async def edited(self, message: discord.Message) -> None:
        # A link preview or a pin leaves the time of the last edit as it was.
        if not message.edited_at or message.author.bot:
            return
        self._spoilers.check(message)
        for game in self._games.live.own_in(message.channel.id, message.author.id):
            if game.state.watches_posts and time_of(message.id) >= game.record.started_at:
                edit = Action(Kind.EDIT, round(message.edited_at.timestamp() * SECOND), number=message.id)
                await self._games.act(game, Request([edit], Player(message.author.id)))

    async def deleted(self, guild: discord.Guild | None, channel_id: int, message_id: int) -> None:
        for game in self._games.live.in_channel(channel_id):
            if not game.state.watches_posts:
                continue
            delete = Action(Kind.DELETE, self._clock.now(), number=message_id)
            # The post itself may still be on its way into the log.
            async with game.lock:
                seat = game.author_of(message_id)
            if seat is None or not game.state.grids_in_play:
                continue
            if await _may_delete_posts(guild, channel_id, game.record.players[1 - seat]):
                delete = replace(delete, kind=Kind.REMOVAL)
            await self._games.act(game, Request([delete], game.record.players[seat], message_id, _DELETION))


async def _may_delete_posts(guild: discord.Guild | None, channel_id: int, player: Player) -> bool:
    """Whether a player may delete other people's posts there. If Discord can't say, nobody loses a round by it."""
    if not guild or not player.user_id:
        return True
    try:
        channel, member = await channel_in(guild, channel_id), await member_in(guild, player.user_id)
        return member is not None and channel.permissions_for(member).manage_messages
    except (GoneError, UndeliveredError, discord.ClientException):
        return True
