"""Reaches a Daily's player unseen: through their last command or press while its token lasts, and then by DM."""

from __future__ import annotations

from contextlib import suppress

import discord

from triadbot.play.clock import Clock
from triadbot.play.display import GoneError
from triadbot.play.live import LiveGame
from triadbot.store.records import NO_SERVER, Place
from triadbot.ui.inbound.interaction import TOKEN_LASTS, Interaction
from triadbot.ui.outbound.boards import Boards
from triadbot.ui.outbound.failures import reaching_discord
from triadbot.ui.outbound.post import Post
from triadbot.ui.outbound.sender import Sender

_UNREACHABLE = "I can't answer you privately just now. Use `/daily` to see how your run stands."


class PrivateReplies:
    def __init__(self, client: discord.Client, clock: Clock, sender: Sender, boards: Boards) -> None:
        self._client, self._clock, self._sender, self._boards = client, clock, sender, boards

    async def send(
        self, game: LiveGame, place: Place, post: Post, nonce: str | None = None, interaction: Interaction | None = None
    ) -> int | None:
        """Returns the message's id, or None if there was no way. Raises UndeliveredError."""
        player, interaction = game.record.players[0], interaction or self._boards[game].private
        if interaction and (interaction.place != place or self._clock.now() - interaction.at >= TOKEN_LASTS):
            interaction = None
        with suppress(GoneError):
            if place.guild_id == NO_SERVER:
                return await self._sender.send(place.channel_id, post, nonce, interaction)
            if interaction:
                return await interaction.say(post)
        with suppress(GoneError):
            with reaching_discord():
                dm = await self._client.create_dm(discord.Object(player.user_id or 0))
            return await self._sender.send(dm.id, post, nonce)
        self._sender.notice(place.channel_id, player, _UNREACHABLE)
        return None
