"""What the gateway says of messages: the newest in each channel, echoes, deletions, and the loss of the intent."""

from __future__ import annotations

import asyncio
import math
from collections.abc import Callable

import discord

from triadbot.chat.failures import if_possible
from triadbot.chat.ids import time_of, time_of_raw_edit
from triadbot.chat.internals import Json
from triadbot.chat.permissions import TO_REMOVE_POSTS, bot_lacks

_EPHEMERAL = discord.MessageFlags.ephemeral.flag
_CHANNELS_KEPT = 10_000

_ASK_EVERY_SECONDS = 60


class ChannelEvents:
    def __init__(self, client: discord.Client, heard: Callable[[int, int], None]) -> None:
        """`heard` gets the server and the time of each message and edit."""
        self._client, self._heard = client, heard
        self._newest: dict[int, int] = {}
        self._newest_before: dict[int, int] = {}
        self.has_a_game: Callable[[int], bool] = lambda _channel_id: True
        self.on_delete: list[Callable[[int, int], None]] = []
        """Each is called with the channel and the id of every message that is deleted, singly or in bulk."""

    def newest(self, channel_id: int) -> int:
        """The id of the newest public message that has been heard there, or 0. Quiet channels are forgotten first."""
        return self._newest.get(channel_id) or self._newest_before.get(channel_id, 0)

    def may_remove_in(self, channel_id: int) -> bool:
        """Whether the bot has the permission to remove people's messages there."""
        channel = self._client.get_channel(channel_id)
        in_a_server = discord.abc.GuildChannel | discord.Thread
        return isinstance(channel, in_a_server) and not bot_lacks(channel, TO_REMOVE_POSTS)

    def filters(self) -> dict[str, Callable[[Json], bool]]:
        """The bot's own messages, and talk where no game is, are noted and go no further. Parsing them is a waste."""
        return {
            "MESSAGE_CREATE": self._created,
            "MESSAGE_UPDATE": self._edited,
            "MESSAGE_DELETE": self._deleted,
            "MESSAGE_DELETE_BULK": self._deleted,
        }

    def _created(self, data: Json) -> bool:
        channel_id, message_id = int(data["channel_id"]), int(data["id"])
        self._heard(int(data.get("guild_id") or 0), time_of(message_id))
        if not data.get("flags", 0) & _EPHEMERAL:
            if len(self._newest) >= _CHANNELS_KEPT:
                self._newest_before, self._newest = self._newest, {}
            self._newest[channel_id] = max(message_id, self.newest(channel_id))
        # A DM may be for a game that is elsewhere, and a blank message may show that the intent is lost.
        is_talk = data.get("guild_id") and data.get("content") and not self.has_a_game(channel_id)
        return not is_talk and not self._is_own(data)

    def _edited(self, data: Json) -> bool:
        if edited := time_of_raw_edit(data):
            self._heard(int(data.get("guild_id") or 0), edited)
        return not self._is_own(data)

    def _deleted(self, data: Json) -> bool:
        for message_id in data["ids"] if "ids" in data else [data["id"]]:
            for listener in self.on_delete:
                listener(int(data["channel_id"]), int(message_id))
        return True

    def _is_own(self, data: Json) -> bool:
        user = self._client.user
        return user is not None and int(data.get("author", {}).get("id", 0)) == user.id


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
