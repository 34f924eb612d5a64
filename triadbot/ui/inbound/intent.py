"""The message intent, which Discord or the portal's switch can take away at any time."""

from __future__ import annotations

import asyncio
import math

import discord

from triadbot.ui.outbound.failures import if_possible

_ASK_EVERY_SECONDS = 60


def is_granted(flags: discord.ApplicationFlags) -> bool:
    return flags.gateway_message_content or flags.gateway_message_content_limited


class MessageIntent:
    def __init__(self, client: discord.Client) -> None:
        self._client = client
        self._asked_at = -math.inf
        self.lost = asyncio.Event()
        """Set when it turns out that a session which has the intent no longer gets what people type."""
        self.withdrawn = False
        """Whether the bot runs without the intent although its operator asked for it."""

    async def check_if_blank(self, message: discord.Message) -> None:
        """Discord may leave the session open and empty its messages. Nobody can send an empty one."""
        shown = message.content or message.attachments or message.embeds or message.stickers or message.poll
        if shown or message.message_snapshots or message.author.bot or message.is_system():
            return
        now = asyncio.get_running_loop().time()
        if self._client.intents.message_content and now - self._asked_at >= _ASK_EVERY_SECONDS:
            self._asked_at = now
            with if_possible():
                if not is_granted((await self._client.application_info()).flags):
                    self.lost.set()
