"""What the gateway says of messages, read from its raw events: the newest in each channel, echoes and deletions."""

from __future__ import annotations

from collections.abc import Callable

import discord

from triadbot.ui.ids import time_of, time_of_raw_edit
from triadbot.ui.internals import Json
from triadbot.ui.permissions import TO_REMOVE_POSTS, bot_lacks

_EPHEMERAL = discord.MessageFlags.ephemeral.flag
_CHANNELS_KEPT = 10_000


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
