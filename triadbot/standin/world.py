"""All that Discord holds. Every change goes through here, so that the gateway always hears of it."""

import itertools
import re
from collections.abc import Callable

from triadbot.standin.accounts import Application, User
from triadbot.standin.expiring import Expiring
from triadbot.standin.gateway import Event, Gateway, Intent
from triadbot.standin.interaction import Interaction
from triadbot.standin.message import Message
from triadbot.standin.permissions import BOT, EVERYONE, Overwrite, Permission
from triadbot.standin.places import Channel, ChannelType, Role, Server
from triadbot.standin.wire import MILLISECOND, Json, snowflakes

MENTION = re.compile(r"<@!?(\d+)>")
DAY = 86_400_000 * MILLISECOND


class World:
    def __init__(
        self,
        *,
        shard_count: int,
        message_content: bool,
        heartbeat_interval: float,
        history: int | None,
        keep_files: bool,
    ) -> None:
        self.history = history
        self.keep_files = keep_files
        self.interaction_deadline = 3.0
        self.ids = snowflakes()
        self.bot = User(next(self.ids), "Triad Hunt", bot=True)
        self.application = Application(self.bot, message_content, shard_count)
        self.users = {self.bot.id: self.bot}
        self.servers: dict[int, Server] = {}
        self.channels: dict[int, Channel] = {}
        self.interactions: Expiring[Interaction] = Expiring(15 * 60, capacity=None if history is None else 10_000)
        self.nonces: Expiring[Message | None] = Expiring(120)
        self.gateway = Gateway(self.application, self.servers, heartbeat_interval)
        self.listeners: list[Callable[[Message], None]] = []
        """Each is called with every message that the bot sends or edits."""
        self._dms: dict[User, Channel] = {}
        # Servers made in one millisecond would share a shard, so they are dated yesterday, a millisecond apart.
        self._server_ids = itertools.count(self.bot.id - DAY, MILLISECOND)

    # Servers.

    def add_server(self, name: str = "server", *, shard: int | None = None, with_bot: bool = True) -> Server:
        """A new server. Unless one is named, servers go to the shards in turn."""
        count = self.application.shard_count
        if shard is not None and not 0 <= shard < count:
            raise ValueError(f"there is no shard {shard} of {count}")
        candidates = (Server(server_id, name) for server_id in self._server_ids)
        server = next(server for server in candidates if shard in (None, server.shard(count)))
        server.roles[server.id] = Role(server.id, "@everyone", int(EVERYONE))
        self.servers[server.id] = server
        if with_bot:
            self.add_bot(server)
        return server

    def add_role(self, server: Server, name: str, permissions: Permission = Permission.NONE) -> Role:
        role = Role(next(self.ids), name, int(permissions))
        server.roles[role.id] = role
        self._announce("GUILD_ROLE_CREATE", {"guild_id": str(server.id), "role": role.payload()}, server)
        return role

    def add_member(self, server: Server, user: User, permissions: Permission = Permission.NONE) -> None:
        """Any permissions come through a role of the member's own."""
        server.members[user] = [self.add_role(server, user.name, permissions)] if permissions else []

    def add_bot(self, server: Server, permissions: Permission = BOT) -> None:
        self.add_member(server, self.bot, permissions)
        self._announce("GUILD_CREATE", server.payload(self.bot), server)

    def remove_bot(self, server: Server) -> None:
        self._announce("GUILD_DELETE", {"id": str(server.id)}, server)
        del server.members[self.bot]

    # Channels.

    def add_channel(self, server: Server, name: str = "general", *, forum: bool = False) -> Channel:
        channel = Channel(next(self.ids), name, ChannelType.FORUM if forum else ChannelType.TEXT, self.history, server)
        self._register(channel)
        self._announce("CHANNEL_CREATE", channel.payload(), server)
        return channel

    def add_thread(
        self,
        parent: Channel,
        name: str = "thread",
        *,
        private: bool = False,
        owner: User | None = None,
        starter_id: int | None = None,
    ) -> Channel:
        """A thread that begins at a message shares that message's id."""
        kind = ChannelType.PRIVATE_THREAD if private else ChannelType.PUBLIC_THREAD
        thread = Channel(starter_id or next(self.ids), name, kind, self.history, parent.server, parent, owner)
        if owner:
            thread.members.add(owner)
        self._register(thread)
        self._announce("THREAD_CREATE", thread.payload() | {"newly_created": True}, parent.server)
        if owner is self.bot:
            parent.threads.put(thread)
        return thread

    def dm(self, user: User) -> Channel:
        if user not in self._dms:
            self._dms[user] = Channel(next(self.ids), f"dm-{user.name}", ChannelType.DM, self.history, members={user})
            self._register(self._dms[user])
        return self._dms[user]

    def delete_channel(self, channel: Channel) -> None:
        """Delete a thread, or a channel together with its threads, which get no events of their own."""
        if (server := channel.server) is None:
            raise ValueError("a DM cannot be deleted")
        for doomed in [channel, *(other for other in server.channels.values() if other.parent is channel)]:
            del self.channels[doomed.id], server.channels[doomed.id]
        self._announce("THREAD_DELETE" if channel.parent else "CHANNEL_DELETE", channel.payload(), server)

    def channel_changed(self, channel: Channel) -> None:
        self._announce("THREAD_UPDATE" if channel.parent else "CHANNEL_UPDATE", channel.payload(), channel.server)

    def set_overwrite(self, channel: Channel, target_id: int, overwrite: Overwrite | None) -> None:
        if overwrite is None:
            channel.overwrites.pop(target_id, None)
        else:
            channel.overwrites[target_id] = overwrite
        self.channel_changed(channel)

    def deny_bot(
        self, channel: Channel, permissions: Permission = Permission.SEND_MESSAGES | Permission.SEND_MESSAGES_IN_THREADS
    ) -> None:
        """Take permissions from the bot. A thread has none of its own, so there its parent's change."""
        self.set_overwrite(channel.parent or channel, self.bot.id, Overwrite(deny=int(permissions)))

    def restore_bot(self, channel: Channel) -> None:
        self.set_overwrite(channel.parent or channel, self.bot.id, None)

    # Messages.

    def mentioned_in(self, content: str) -> tuple[User, ...]:
        ids = dict.fromkeys(map(int, MENTION.findall(content)))
        return tuple(self.users[user_id] for user_id in ids if user_id in self.users)

    def post(self, message: Message) -> None:
        channel = message.channel
        if channel.archived:
            channel.archived = False
            self.channel_changed(channel)
        channel.messages[message.id] = message
        if self.history is not None and len(channel.messages) > self.history:
            del channel.messages[next(iter(channel.messages))]
        self._publish("MESSAGE_CREATE", message, new=True)

    def revise(self, message: Message) -> None:
        before, message.channel.messages[message.id] = message.channel.messages[message.id], message
        # To a reader, the answer that replaces "thinking" is a new message.
        self._publish("MESSAGE_UPDATE", message, new=before.loading)

    def delete_message(self, message: Message) -> None:
        del message.channel.messages[message.id]
        if message.nonce:
            self.nonces.put(message.nonce, None)
        self._announce_message("MESSAGE_DELETE", message, message.channel.address() | {"id": str(message.id)})

    def _publish(self, name: str, message: Message, *, new: bool) -> None:
        data = message.payload()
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
        if not message.ephemeral and channel.allows(self.bot, Permission.VIEW_CHANNEL):
            intent = Intent.GUILD_MESSAGES if channel.server else Intent.DIRECT_MESSAGES
            self.gateway.dispatch(Event(name, data, channel.server, intent, blanked))

    def _announce(self, name: str, data: Json, server: Server | None) -> None:
        if server and self.bot in server.members:
            self.gateway.dispatch(Event(name, data, server))

    def _register(self, channel: Channel) -> None:
        self.channels[channel.id] = channel
        if channel.server:
            channel.server.channels[channel.id] = channel
