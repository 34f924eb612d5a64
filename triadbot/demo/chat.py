"""What all the windows share."""

from __future__ import annotations

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

from triadbot.demo.furniture import furnish
from triadbot.standin import Attachment, Change, Message, Modal, StandIn


class Chat:
    def __init__(self, discord: StandIn) -> None:
        self.discord = discord
        self.server, self.people = furnish(discord)
        self.wanted = asyncio.Event()
        """Set by the first window. The bot starts no sooner, so that no clock runs unseen."""
        self.ready = asyncio.Event()
        self.taken: set[str] = set()
        """The keys of the actions done. A window that reconnects may send one again."""
        self.forms: dict[tuple[int, str], Modal] = {}
        """Those that are open, by person and id."""
        self.causes: dict[str, dict[str, str]] = {}
        """Who used which command, by the interaction's id."""
        self.dismissed: set[int] = set()
        """Private messages that their readers have closed. As on Discord, the bot is not told."""
        self._listeners: set[asyncio.Event] = set()
        discord.watchers.append(self.changed)

    def changed(self, _change: Change | None = None) -> None:
        for listener in self._listeners:
            listener.set()

    @contextmanager
    def listening(self) -> Iterator[asyncio.Event]:
        """An event that each change sets."""
        listener = asyncio.Event()
        self._listeners.add(listener)
        try:
            yield listener
        finally:
            self._listeners.remove(listener)

    def messages(self) -> list[Message]:
        everything = (message for channel in self.discord.channels.values() for message in channel.messages.values())
        return [message for message in everything if message.id not in self.dismissed]

    def files(self) -> dict[int, Attachment]:
        return {file.id: file for message in self.messages() for file in message.attachments}
