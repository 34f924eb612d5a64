"""Reads times and players from Discord's objects, and provides a dictionary of limited size for recent ids."""

from __future__ import annotations

from collections import OrderedDict
from email.utils import mktime_tz, parsedate_tz
from typing import TypeVar

import aiohttp
import discord

from triadbot.store.records import Player

K = TypeVar("K")
V = TypeVar("V")


def time_of(discord_id: int) -> int:
    """Returns when Discord made the message or interaction with this id, in milliseconds since 1970."""
    return (discord_id >> 22) + discord.utils.DISCORD_EPOCH


def time_of_edit(message: discord.Message) -> int:
    """Returns when a message was last edited, or else when it was sent."""
    return round(message.edited_at.timestamp() * 1000) if message.edited_at else time_of(message.id)


def time_of_response(response: aiohttp.ClientResponse) -> int | None:
    """Returns the start of the second in which Discord sent a response, or None if the response has no date."""
    date = parsedate_tz(response.headers.get("Date", ""))
    return date and mktime_tz(date) * 1000


def host_time() -> int:
    return round(discord.utils.utcnow().timestamp() * 1000)


def player_of(user: discord.abc.User) -> Player:
    return Player(user.id, user.display_name, username=user.name)


class Recent(OrderedDict[K, V]):
    """A dictionary that keeps only the `size` keys that were set most recently."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self._size = size

    def __setitem__(self, key: K, value: V) -> None:
        super().__setitem__(key, value)
        self.move_to_end(key)
        if len(self) > self._size:
            self.popitem(last=False)


class SeenEvents:
    """Remembers the ids of the last few thousand events, since Discord may deliver one twice."""

    def __init__(self) -> None:
        self._seen: Recent[int, None] = Recent(8192)

    def is_new(self, discord_id: int) -> bool:
        is_new = discord_id not in self._seen
        self._seen[discord_id] = None
        return is_new
