"""Holds the simulated Discord's state: servers, roles, members, channels, messages, files and interactions.

Every change is made through `World`, which sends it to the bot on the gateway and calls each of `World.watchers`.
"""

import itertools
import time
from collections import OrderedDict
from collections.abc import Callable
from enum import StrEnum, auto
from typing import Generic, NamedTuple, TypeVar
from urllib.parse import quote
from weakref import WeakValueDictionary

from triadbot.standin import mentions
from triadbot.standin.accounts import Application, User
from triadbot.standin.gateway import Event, Gateway, Intent
from triadbot.standin.interaction import Interaction
from triadbot.standin.permissions import BOT, EVERYONE, Overwrite, Permission
from triadbot.standin.places import Attachment, Channel, ChannelType, Message, Role, Server
from triadbot.standin.wire import MILLISECOND, Json, snowflakes

T = TypeVar("T")

DAY = 86_400_000 * MILLISECOND
# These are positions in a server's list of roles.
BELOW_BOT, AT_BOT, ABOVE_BOT = 1, 2, 3


class Changed(StrEnum):
    """The kinds of change to the simulated Discord that are reported to the callbacks in `World.watchers`."""

    POSTED = auto()
    EDITED = auto()
    DELETED = auto()
    CHANNEL = auto()
    """A channel or thread is new, or its overwrites, members or state have changed."""
    CHANNEL_DELETED = auto()
    MEMBERS = auto()
    """A server's roles or members have changed."""
    ANSWERED = auto()
    """The bot has given its first response to an interaction, which may be a form or choices."""
    COMMANDS = auto()


Subject = Message | Channel | Server | Interaction | Application


class Change(NamedTuple):
    kind: Changed
    subject: Subject


class Expiring(Generic[T]):
    """A mapping that forgets each entry after `lifetime` seconds, and its oldest entry when it is over `capacity`."""

    def __init__(self, lifetime: float, capacity: int | None = None) -> None:
        self.lifetime = lifetime
        self._capacity = capacity
        self._entries: OrderedDict[str, tuple[float, T]] = OrderedDict()

    def put(self, key: str, value: T) -> None:
        self._entries[key] = time.monotonic(), value
        self._entries.move_to_end(key)
        if self._capacity is not None and len(self._entries) > self._capacity:
            self._entries.popitem(last=False)
        while self._entries and next(iter(self._entries)) not in self:
            self._entries.popitem(last=False)

    def clear(self) -> None:
        self._entries.clear()

    def __contains__(self, key: str) -> bool:
        return key in self._entries and time.monotonic() - self._entries[key][0] < self.lifetime

    def __getitem__(self, key: str) -> T:
        return self._entries[key][1]


class World:
    def __init__(self, gateway: Gateway, *, history: int | None, keep_files: bool) -> None:
        self.gateway = gateway
        self.history = history
        self.ids = snowflakes()
        self.application: Application = gateway.application
        self.bot = self.application.user
        self.users = {self.bot.id: self.bot}
        self.servers = gateway.servers
        self.channels: dict[int, Channel] = {}
        self.keep_files = keep_files
        self.files_url = ""
        self.files: WeakValueDictionary[int, Attachment] = WeakValueDictionary()
        """A file lasts as long as its message or interaction."""
        self.drops_unnamed_files = False
        """If set, an edit with no `attachments` loses the message's files, as Discord's documentation allows."""
        self.interaction_deadline = 3.0
        self.interactions: Expiring[Interaction] = Expiring(15 * 60, capacity=None if history is None else 10_000)
        self.nonces: Expiring[Message | None] = Expiring(120)
        self.deprecated: set[str] = set()
        """This lists what the bot has done that Discord still accepts but has deprecated."""
        self.listeners: list[Callable[[Message], None]] = []
        """Each listener is called with every message that the bot sends or edits."""
        self.watchers: list[Callable[[Change], None]] = []
        """Each watcher is called after every change, whoever made it."""
        self._dms: dict[frozenset[User], Channel] = {}
        # Servers made in one millisecond would share a shard, so they are dated yesterday, a millisecond apart.
        self._server_ids = itertools.count(next(self.ids) - DAY, MILLISECOND)

    def changed(self, kind: Changed, subject: Subject) -> None:
        for watcher in self.watchers:
            watcher(Change(kind, subject))

    # Servers.

    def add_server(
        self,
        name: str = "server",
        *,
        shard: int | None = None,
        with_bot: bool = True,
        locale: str = "en-US",
        id: int | None = None,
    ) -> Server:
        """Adds a server. Unless a shard or an id is named, servers go to the shards in turn."""
        count = self.application.shard_count
        if shard is not None and not 0 <= shard < count:
            raise ValueError(f"there is no shard {shard} of {count}")
        server_id = id or next(each for each in self._server_ids if shard in (None, each // MILLISECOND % count))
        server = self.servers[server_id] = Server(server_id, name, locale=locale)
        server.roles[server.id] = Role(server.id, "@everyone", int(EVERYONE))
        if with_bot:
            self.add_bot(server)
        return server

    def add_bot(self, server: Server, permissions: Permission = BOT) -> None:
        role = Role(next(self.ids), self.bot.name, int(permissions), AT_BOT, managed=True)
        server.roles[role.id], server.members[self.bot] = role, [role]
        self._roles_changed("GUILD_CREATE", server.payload(self.bot), server)

    def remove_bot(self, server: Server) -> None:
        self._announce("GUILD_DELETE", {"id": str(server.id)}, server)
        self.remove_member(server, self.bot)

    # Roles and members. Without the members intent, the bot hears of no member but itself.

    def add_role(
        self,
        server: Server,
        name: str,
        permissions: Permission = Permission.NONE,
        *,
        above_bot: bool = False,
        id: int | None = None,
    ) -> Role:
        role = Role(id or next(self.ids), name, int(permissions), ABOVE_BOT if above_bot else BELOW_BOT)
        server.roles[role.id] = role
        self._roles_changed("GUILD_ROLE_CREATE", {"role": role.payload()}, server)
        return role

    def edit_role(self, server: Server, role: Role, permissions: Permission) -> None:
        role.permissions = int(permissions)
        self._roles_changed("GUILD_ROLE_UPDATE", {"role": role.payload()}, server)

    def set_bot_permissions(self, server: Server, permissions: Permission) -> None:
        """Changes the bot's own role. The bot still has what @everyone has."""
        self.edit_role(server, server.members[self.bot][0], permissions)

    def delete_role(self, server: Server, role: Role) -> None:
        del server.roles[role.id]
        for user in server.members:
            self.take_role(server, user, role)
        self._roles_changed("GUILD_ROLE_DELETE", {"role_id": str(role.id)}, server)

    def give_role(self, server: Server, user: User, role: Role) -> None:
        if role not in server.members[user]:
            server.members[user].append(role)
            self._member_changed(server, user)

    def take_role(self, server: Server, user: User, role: Role) -> None:
        if role in server.members[user]:
            server.members[user].remove(role)
            self._member_changed(server, user)

    def add_member(self, server: Server, user: User, permissions: Permission = Permission.NONE) -> None:
        """Adds a member. Any `permissions` are given through a new role that only this member has."""
        server.members[user] = [self.add_role(server, user.name, permissions)] if permissions else []
        self.changed(Changed.MEMBERS, server)

    def remove_member(self, server: Server, user: User) -> None:
        del server.members[user]
        for channel in server.channels.values():
            channel.members.discard(user)
        self.changed(Changed.MEMBERS, server)

    # Channels.

    def add_category(self, server: Server, name: str = "category", *, id: int | None = None) -> Channel:
        return self._open(Channel(id or next(self.ids), name, ChannelType.CATEGORY, self.history, server))

    def add_channel(
        self,
        server: Server,
        name: str = "general",
        *,
        forum: bool = False,
        voice: bool = False,
        category: Channel | None = None,
        overwrites: dict[int, Overwrite] | None = None,
        id: int | None = None,
    ) -> Channel:
        """Adds a channel. Without `overwrites`, a channel in a category copies the category's permission overwrites."""
        kind = ChannelType.FORUM if forum else ChannelType.VOICE if voice else ChannelType.TEXT
        channel = Channel(id or next(self.ids), name, kind, self.history, server, category=category)
        channel.overwrites.update(overwrites or (category.overwrites if category else {}))
        return self._open(channel)

    def add_thread(
        self,
        parent: Channel,
        name: str = "thread",
        *,
        private: bool = False,
        invitable: bool = True,
        owner: User | None = None,
        id: int | None = None,
    ) -> Channel:
        """Adds a thread. To begin it at a message, pass that message's id as `id`."""
        kind = ChannelType.PRIVATE_THREAD if private else ChannelType.PUBLIC_THREAD
        thread = Channel(id or next(self.ids), name, kind, self.history, parent.server, parent, owner)
        thread.invitable = invitable
        if owner:
            thread.members.add(owner)
        if owner is self.bot:
            parent.threads.put(thread)
        return self._open(thread)

    def dm(self, user: User, *, id: int | None = None) -> Channel:
        """Returns a person's direct messages with the bot."""
        return self.group_dm(user, id=id)

    def group_dm(self, *users: User, id: int | None = None) -> Channel:
        """Returns the DM that these people share, without the bot. For one person, it is their DM with the bot."""
        if (key := frozenset(users)) not in self._dms:
            kind = ChannelType.GROUP_DM if len(key) > 2 else ChannelType.DM
            name = "-".join(["dm", *(user.name for user in users)])
            self._dms[key] = Channel(id or next(self.ids), name, kind, self.history, members=set(users))
            self._open(self._dms[key])
        return self._dms[key]

    def delete_channel(self, channel: Channel) -> None:
        """Deletes a thread, or a channel together with its threads, which get no events of their own."""
        if (server := channel.server) is None:
            raise ValueError("a DM cannot be deleted")
        for deleted in [channel, *(other for other in server.channels.values() if other.parent is channel)]:
            del self.channels[deleted.id], server.channels[deleted.id]
            self.changed(Changed.CHANNEL_DELETED, deleted)
        self._announce_channel("DELETE", channel)

    def channel_changed(self, channel: Channel) -> None:
        self._announce_channel("UPDATE", channel)
        self.changed(Changed.CHANNEL, channel)

    def archive(self, thread: Channel, *, locked: bool = False) -> None:
        """Archives a thread as Discord does when it is idle, or with `locked` as a moderator does."""
        thread.archived, thread.locked = True, locked
        self.channel_changed(thread)

    def set_overwrite(self, channel: Channel, target_id: int, overwrite: Overwrite | None) -> None:
        if overwrite is None:
            channel.overwrites.pop(target_id, None)
        else:
            channel.overwrites[target_id] = overwrite
        self.channel_changed(channel)

    def _open(self, channel: Channel) -> Channel:
        self.channels[channel.id] = channel
        if channel.server:
            channel.server.channels[channel.id] = channel
        self._announce_channel("CREATE", channel)
        self.changed(Changed.CHANNEL, channel)
        return channel

    def _announce_channel(self, what: str, channel: Channel) -> None:
        if channel.parent is None:
            self._announce(f"CHANNEL_{what}", channel.payload(), channel.server)
        elif channel.visible_to(self.bot):
            self._announce(f"THREAD_{what}", channel.payload() | {"newly_created": what == "CREATE"}, channel.server)

    def _member_changed(self, server: Server, user: User) -> None:
        if user is self.bot:
            self._announce("GUILD_MEMBER_UPDATE", server.member_payload(user), server)
        self.changed(Changed.MEMBERS, server)

    def _roles_changed(self, name: str, data: Json, server: Server) -> None:
        self._announce(name, data, server)
        self.changed(Changed.MEMBERS, server)

    def _announce(self, name: str, data: Json, server: Server | None) -> None:
        if server and self.bot in server.members:
            self.gateway.dispatch(Event(name, data | {"guild_id": str(server.id)}, server))

    # Messages.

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
