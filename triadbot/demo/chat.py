"""The state that all of the demo's windows share: the server, its people, and what they have done in the page."""

from __future__ import annotations

import asyncio
import json
import logging
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from triadbot.demo.server import CHANNELS, GAMES, HOST, make_server
from triadbot.standin import Attachment, Change, ChannelType, Message, Modal, Overwrite, Person, StandIn
from triadbot.standin.wire import Json

log = logging.getLogger(__name__)

_SAVE_EVERY_SECONDS = 0.5
# A person counts as played by a visitor for this long after their window closes, so a reload does not hand them over.
_SECONDS_KEPT = 60
_PLAIN_FIELDS = ("id", "content", "components", "flags", "reply_to", "interaction_metadata", "edited")


class Chat:
    def __init__(self, discord: StandIn) -> None:
        self.discord = discord
        self.server, self.people = make_server(discord)
        self.wanted = asyncio.Event()
        """This is set when the first window opens. The bot starts only then, so no game's clock runs unseen."""
        self.ready = asyncio.Event()
        self.taken: set[str] = set()
        """These are the keys of the actions already done, since a window that reconnects may send an action again."""
        self.forms: dict[tuple[int, str], Modal] = {}
        """The open forms are kept here, by the person's id and the form's id."""
        self.causes: dict[str, dict[str, str]] = {}
        """This records who used which command, by the interaction's id, for the heading of the bot's answer."""
        self.dismissed: set[int] = set()
        """These are the ids of the private messages that were dismissed. As on Discord, the bot is not told."""
        self.chatter_language: str | None = None
        """The members whom no visitor is playing chat in this language. None keeps them silent."""
        self.last_used = discord.channels[GAMES]
        """This is the channel in which a visitor last did something."""
        self._windows: Counter[Person] = Counter()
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

    @contextmanager
    def playing(self, person: Person) -> Iterator[None]:
        """Marks a person as a visitor's, during the block and a while after, so that the demo won't play them."""
        self._windows[person] += 1
        try:
            yield
        finally:
            asyncio.get_running_loop().call_later(_SECONDS_KEPT, self._windows.subtract, [person])

    def unplayed(self) -> list[Person]:
        """Returns the members whom no visitor is playing. The host is never among them."""
        return [person for name, person in self.people.items() if name != HOST and not self._windows[person]]

    def messages(self) -> list[Message]:
        everything = (message for channel in self.discord.channels.values() for message in channel.messages.values())
        return [message for message in everything if message.id not in self.dismissed]

    def files(self) -> dict[int, Attachment]:
        return {file.id: file for message in self.messages() for file in message.attachments}


class History:
    """Saves the chat in a folder, as `chat.json` and a file for each attachment, and restores it from there."""

    def __init__(self, folder: Path, chat: Chat) -> None:
        self._folder, self._chat, self._index = folder, chat, folder / "chat.json"
        self.port: int | None = None

    def restore(self) -> None:
        try:
            self._restore(json.loads(self._index.read_bytes()))
        except FileNotFoundError:
            pass
        except (OSError, ValueError, LookupError, TypeError) as error:
            log.warning("Some old messages in %s can't be read (%r). The games are not affected.", self._folder, error)

    async def keep_saving(self) -> None:
        with self._chat.listening() as changed:
            while True:
                await changed.wait()
                changed.clear()
                self.save()
                await asyncio.sleep(_SAVE_EVERY_SECONDS)

    def save(self) -> None:
        files = {str(file.id): file for file in self._chat.files().values()}
        try:
            self._folder.mkdir(exist_ok=True)
            self._folder.chmod(0o700)
            there = {path.name for path in self._folder.iterdir() if path.name.isdigit()}
            for name in files.keys() - there:
                (self._folder / name).write_bytes(files[name].data or b"")
            draft = self._index.with_suffix(".new")
            draft.write_text(json.dumps(self._snapshot()), "utf-8")
            draft.replace(self._index)
            for name in there - files.keys():
                (self._folder / name).unlink()
        except OSError as error:
            log.warning("The messages could not be saved in %s: %s", self._folder, error.strerror)

    def _snapshot(self) -> Json:
        server = self._chat.server
        # A channel that the bot makes for a moment, as in `/setup check`, is not kept, and nor is anything in it.
        channels = [server.channels[channel_id] for channel_id in CHANNELS]
        threads = [channel for channel in server.channels.values() if channel.parent in channels]
        kept = {*channels, *threads, *(person.dm for person in self._chat.people.values())}
        return {
            "port": self.port,
            "roles": {person.id: [role.id for role in server.members[person]] for person in self._chat.people.values()},
            "overwrites": {channel.id: channel.overwrites for channel in channels},
            "threads": [each.payload() | {"members": [user.id for user in each.members]} for each in threads],
            "messages": [_saved(each) for each in self._chat.messages() if each.channel in kept and not each.loading],
        }

    def _restore(self, saved: Json) -> None:
        discord, server = self._chat.discord, self._chat.server
        self.port = saved["port"]
        for user_id, role_ids in saved["roles"].items():
            server.members[discord.users[int(user_id)]] = [server.roles[role_id] for role_id in role_ids]
        for channel_id, overwrites in saved["overwrites"].items():
            for target, bits in overwrites.items():
                discord.set_overwrite(discord.channels[int(channel_id)], int(target), Overwrite(*bits))
        for each in saved["threads"]:
            parent, private = discord.channels[int(each["parent_id"])], each["type"] == ChannelType.PRIVATE_THREAD
            thread = discord.add_thread(parent, each["name"], private=private, owner=discord.bot, id=int(each["id"]))
            thread.members = {discord.users[user_id] for user_id in each["members"]}
            thread.archived, thread.locked = each["thread_metadata"]["archived"], each["thread_metadata"]["locked"]
        for each in saved["messages"]:
            message = self._restored(each)
            message.channel.messages[message.id] = message

    def _restored(self, saved: Json) -> Message:
        discord = self._chat.discord
        files = [
            (file_id, name, alt, (self._folder / str(file_id)).read_bytes()) for file_id, name, alt in saved["files"]
        ]
        return Message(
            channel=discord.channels[saved["channel"]],
            author=discord.users[saved["author"]],
            viewer=discord.users.get(saved["viewer"]),
            mentions=discord.mentioned_in(saved["content"]),
            attachments=tuple(Attachment(file_id, name, alt, len(data), data) for file_id, name, alt, data in files),
            **{field: saved[field] for field in _PLAIN_FIELDS},
        )


def _saved(message: Message) -> Json:
    return {field: getattr(message, field) for field in _PLAIN_FIELDS} | {
        "channel": message.channel.id,
        "author": message.author.id,
        "viewer": message.viewer and message.viewer.id,
        "files": [(file.id, file.filename, file.alt) for file in message.attachments],
    }
