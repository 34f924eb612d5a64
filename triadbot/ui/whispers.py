"""Reaches a Daily's player unseen: through their last command or press while its token lasts, and then by DM."""

from __future__ import annotations

from contextlib import suppress

import discord

from triadbot.play.clock import Clock
from triadbot.play.live import LiveGame
from triadbot.play.stage import GoneError
from triadbot.store.records import NO_SERVER, Place
from triadbot.ui.answer import TOKEN_LASTS, Answer
from triadbot.ui.failures import reaching_discord
from triadbot.ui.post import Post
from triadbot.ui.screens import Screens
from triadbot.ui.sender import Sender

_UNREACHABLE = "I can't answer you privately just now. Use `/daily` to see how your run stands."


class Whispers:
    def __init__(self, client: discord.Client, clock: Clock, sender: Sender, screens: Screens) -> None:
        self._client, self._clock, self._sender, self._screens = client, clock, sender, screens

    async def send(
        self, game: LiveGame, place: Place, post: Post, nonce: str | None = None, answer: Answer | None = None
    ) -> int | None:
        """Returns the message's id, or None if there was no way. Raises UndeliveredError."""
        player, answer = game.record.players[0], answer or self._screens[game].private
        if answer and (answer.place != place or self._clock.now() - answer.at >= TOKEN_LASTS):
            answer = None
        with suppress(GoneError):
            if place.guild_id == NO_SERVER:
                return await self._sender.send(place.channel_id, post, nonce, answer)
            if answer:
                return await answer.say(post)
        with suppress(GoneError):
            with reaching_discord():
                dm = await self._client.create_dm(discord.Object(player.user_id or 0))
            return await self._sender.send(dm.id, post, nonce)
        self._sender.notice(place.channel_id, player, _UNREACHABLE)
        return None
