"""Reaches a private game's player unseen: through their last command or press while its token lasts, and then by DM."""

from __future__ import annotations

from contextlib import suppress

import discord

from triadbot.language import tr
from triadbot.play.clock import Clock
from triadbot.play.display import GoneError, OutOfReachError
from triadbot.play.live import LiveGame
from triadbot.play.settings import Languages
from triadbot.store.records import Place
from triadbot.ui.inbound.interaction import Interaction
from triadbot.ui.outbound.boards import Boards
from triadbot.ui.outbound.failures import reaching_discord
from triadbot.ui.outbound.post import Post
from triadbot.ui.outbound.sender import Sender


class PrivateReplies:
    def __init__(
        self, client: discord.Client, clock: Clock, languages: Languages, sender: Sender, boards: Boards
    ) -> None:
        self._languages = languages
        self._client, self._clock, self._sender, self._boards = client, clock, sender, boards

    async def send(
        self, game: LiveGame, place: Place, post: Post, nonce: str | None = None, interaction: Interaction | None = None
    ) -> int:
        """Returns the message's id. Raises UndeliveredError, or OutOfReachError if there is no way."""
        player, board = game.record.players[0], self._boards[game]
        board.token = interaction or board.token
        token = board.token_at(self._clock.now())
        token = token if token and token.place == place else None
        with suppress(GoneError):
            if place.is_dm:
                return await self._sender.send(place.channel_id, post, nonce, token)
            if token:
                return await token.say(post)
        if not place.without_bot:
            with suppress(GoneError):
                with reaching_discord():
                    dm = await self._client.create_dm(discord.Object(player.user_id or 0))
                return await self._sender.send(dm.id, post, nonce)
            with self._languages.in_channel(place.guild_id):
                unreachable = tr("I can't answer you privately just now. Use `/daily` to see how your run stands.")
            self._sender.notice(place.channel_id, player, unreachable)
        raise OutOfReachError
