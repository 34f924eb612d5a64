"""Discord's objects as the plain values that games keep."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import datetime
from typing import Any

import discord

from triadbot.store.records import Player


def time_of(discord_id: int) -> int:
    """Discord's own timestamp on a message or an interaction."""
    return (discord_id >> 22) + discord.utils.DISCORD_EPOCH


def time_of_edit(message: discord.Message) -> int:
    """Discord's timestamp on a message's last change."""
    return round(message.edited_at.timestamp() * 1000) if message.edited_at else time_of(message.id)


def time_of_raw_edit(message: Mapping[str, Any]) -> int | None:
    """The same from a message's JSON. None if it has never been edited."""
    edited = message.get("edited_timestamp")
    return round(datetime.fromisoformat(edited).timestamp() * 1000) if edited else None


def host_time() -> int:
    return round(discord.utils.utcnow().timestamp() * 1000)


def player_of(user: discord.abc.User) -> Player:
    return Player(user.id, user.display_name, username=user.name)


class Recent:
    """Discord may deliver an event twice. This remembers the last few thousand."""

    def __init__(self, size: int = 4096) -> None:
        self._size = size
        self._newer: set[int] = set()
        self._older: set[int] = set()

    def is_new(self, discord_id: int) -> bool:
        if discord_id in self._newer or discord_id in self._older:
            return False
        if len(self._newer) == self._size:
            self._older, self._newer = self._newer, set()
        self._newer.add(discord_id)
        return True
