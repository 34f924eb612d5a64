"""The state that all of the demo's windows share: the server, its people, and what they have done in the page."""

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
        """The first window to open sets this. The bot waits for it, so that no game's clock runs unseen."""
        self.ready = asyncio.Event()
        self.taken: set[str] = set()
        """Actions with these keys are done already. A window that reconnects may send one of them again."""
        self.forms: dict[tuple[int, str], Modal] = {}
        """The open forms are kept here, by the person's id and the form's id."""
        self.causes: dict[str, dict[str, str]] = {}
        """This records who used which command, by the interaction's id, for the heading of the bot's answer."""
        self.dismissed: set[int] = set()
        """Their readers have dismissed these private messages. As on Discord, the bot is not told."""
        self._listeners: set[asyncio.Event] = set()
        discord.watchers.append(self.changed)

    def changed(self, _change: Change | None = None) -> None:
        for listener in self._listeners:
            listener.set()

    @contextmanager
    def listening(self) -> Iterator[asyncio.Event]:
        """Gives an event that is set whenever anything in the chat changes, until the block ends."""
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
