"""All that Discord holds: the directory, and the messages, files and interactions in it."""

from collections.abc import Callable
from urllib.parse import quote
from weakref import WeakValueDictionary

from triadbot.standin import mentions
from triadbot.standin.accounts import User
from triadbot.standin.changes import Changed
from triadbot.standin.directory import Directory
from triadbot.standin.expiring import Expiring
from triadbot.standin.gateway import Event, Gateway, Intent
from triadbot.standin.interaction import Interaction
from triadbot.standin.message import Attachment, Message
from triadbot.standin.wire import Json


class World(Directory):
    def __init__(self, gateway: Gateway, *, history: int | None, keep_files: bool) -> None:
        super().__init__(gateway, history)
        self.keep_files = keep_files
        self.files_url = ""
        self.files: WeakValueDictionary[int, Attachment] = WeakValueDictionary()
        """A file lasts as long as its message or interaction."""
        self.drops_unnamed_files = False
        """Whether an edit with no `attachments` loses the message's files, as Discord's documentation allows."""
        self.interaction_deadline = 3.0
        self.interactions: Expiring[Interaction] = Expiring(15 * 60, capacity=None if history is None else 10_000)
        self.nonces: Expiring[Message | None] = Expiring(120)
        self.deprecated: set[str] = set()
        """What the bot has done that Discord still takes, but has said it will stop taking."""
        self.listeners: list[Callable[[Message], None]] = []
        """Each is called with every message that the bot sends or edits."""

    def shares_a_server(self, user: User) -> bool:
        return any(user in server.members and self.bot in server.members for server in self.servers.values())

    def attach(self, filename: str, data: bytes, alt: str | None = None) -> Attachment:
        file_id = next(self.ids)
        url = f"{self.files_url}/{file_id}/{quote(filename, safe='')}"
        file = self.files[file_id] = Attachment(
            file_id, filename, alt, len(data), data if self.keep_files else None, url
        )
        return file

    def mentioned_in(self, content: str) -> tuple[User, ...]:
        ids = dict.fromkeys(map(int, mentions.USER.findall(content)))
        return tuple(self.users[user_id] for user_id in ids if user_id in self.users)

    def post(self, message: Message) -> None:
        channel = message.channel
        if channel.archived and not message.ephemeral:
            channel.archived = False
            self.channel_changed(channel)
        channel.messages[message.id] = message
        if not message.ephemeral:
            channel.last_message_id = message.id
        if self.history is not None and len(channel.messages) > self.history:
            del channel.messages[next(iter(channel.messages))]
        self._publish("MESSAGE_CREATE", message, new=True)
        self.changed(Changed.POSTED, message)

    def revise(self, message: Message) -> None:
        before, message.channel.messages[message.id] = message.channel.messages[message.id], message
        # To a reader, the answer that replaces "thinking" is a new message.
        self._publish("MESSAGE_UPDATE", message, new=before.loading)
        self.changed(Changed.EDITED, message)

    def delete_message(self, message: Message) -> None:
        del message.channel.messages[message.id]
        if message.nonce:
            self.nonces.put(message.nonce, None)
        self._announce_message("MESSAGE_DELETE", message, message.channel.address() | {"id": str(message.id)})
        self.changed(Changed.DELETED, message)

    def _publish(self, name: str, message: Message, *, new: bool) -> None:
        data = message.payload() | ({"nonce": message.nonce} if new else {})
        if server := message.channel.server:
            data["member"] = server.member_payload(message.author)
        blanked = None if message.open_to(self.bot) else data | message.payload(blank=True)
        self._announce_message(name, message, data, blanked)
        if message.author is self.bot and not message.loading:
            (message.channel.posts if new else message.channel.edits).put(message)
            for listener in self.listeners:
                listener(message)

    def _announce_message(self, name: str, message: Message, data: Json, blanked: Json | None = None) -> None:
        channel = message.channel
        if not message.ephemeral and channel.visible_to(self.bot):
            intent = Intent.GUILD_MESSAGES if channel.server else Intent.DIRECT_MESSAGES
            self.gateway.dispatch(Event(name, data, channel.server, intent, blanked))
