"""Servers, their roles, members and channels. Every change goes through here, so that the gateway hears of it."""

import itertools
from collections.abc import Callable

from triadbot.standin.accounts import Application, User
from triadbot.standin.changes import Change, Changed, Subject
from triadbot.standin.gateway import Event, Gateway
from triadbot.standin.permissions import BOT, EVERYONE, Overwrite, Permission
from triadbot.standin.places import Channel, ChannelType, Role, Server
from triadbot.standin.wire import MILLISECOND, Json, snowflakes

DAY = 86_400_000 * MILLISECOND
# Places in a server's list of roles.
BELOW_BOT, AT_BOT, ABOVE_BOT = 1, 2, 3


class Directory:
    def __init__(self, gateway: Gateway, history: int | None) -> None:
        self.gateway = gateway
        self.history = history
        self.ids = snowflakes()
        self.application: Application = gateway.application
        self.bot = self.application.user
        self.users = {self.bot.id: self.bot}
        self.servers = gateway.servers
        self.channels: dict[int, Channel] = {}
        self.watchers: list[Callable[[Change], None]] = []
        """Each is called after every change, whoever made it."""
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
        """A new server. Unless a shard or an id is named, servers go to the shards in turn."""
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
        self._members_changed("GUILD_CREATE", server.payload(self.bot), server)

    def remove_bot(self, server: Server) -> None:
        self._announce("GUILD_DELETE", {"id": str(server.id)}, server)
        self.remove_member(server, self.bot)

    def set_locale(self, server: Server, locale: str) -> None:
        server.locale = locale
        self._announce("GUILD_UPDATE", server.summary(), server)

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
        self._members_changed("GUILD_ROLE_CREATE", {"role": role.payload()}, server)
        return role

    def edit_role(self, server: Server, role: Role, permissions: Permission) -> None:
        role.permissions = int(permissions)
        self._members_changed("GUILD_ROLE_UPDATE", {"role": role.payload()}, server)

    def set_bot_permissions(self, server: Server, permissions: Permission) -> None:
        """Change the bot's own role. It still has what @everyone has."""
        self.edit_role(server, server.members[self.bot][0], permissions)

    def delete_role(self, server: Server, role: Role) -> None:
        del server.roles[role.id]
        for user in server.members:
            self.take_role(server, user, role)
        self._members_changed("GUILD_ROLE_DELETE", {"role_id": str(role.id)}, server)

    def give_role(self, server: Server, user: User, role: Role) -> None:
        if role not in server.members[user]:
            server.members[user].append(role)
            self._member_changed(server, user)

    def take_role(self, server: Server, user: User, role: Role) -> None:
        if role in server.members[user]:
            server.members[user].remove(role)
            self._member_changed(server, user)

    def add_member(self, server: Server, user: User, permissions: Permission = Permission.NONE) -> None:
        """Any permissions come through a role of the member's own."""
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
        id: int | None = None,
    ) -> Channel:
        """In a category, it begins with a copy of the category's overwrites."""
        kind = ChannelType.FORUM if forum else ChannelType.VOICE if voice else ChannelType.TEXT
        channel = Channel(id or next(self.ids), name, kind, self.history, server, category=category)
        if category:
            channel.overwrites.update(category.overwrites)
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
        """A thread that begins at a message has that message's id."""
        kind = ChannelType.PRIVATE_THREAD if private else ChannelType.PUBLIC_THREAD
        thread = Channel(id or next(self.ids), name, kind, self.history, parent.server, parent, owner)
        thread.invitable = invitable
        if owner:
            thread.members.add(owner)
        if owner is self.bot:
            parent.threads.put(thread)
        return self._open(thread)

    def dm(self, user: User, *, id: int | None = None) -> Channel:
        """A person's direct messages with the bot."""
        return self.group_dm(user, id=id)

    def group_dm(self, *users: User, id: int | None = None) -> Channel:
        """The DM between two people, or the group DM of more. The bot is in neither."""
        if (key := frozenset(users)) not in self._dms:
            kind = ChannelType.GROUP_DM if len(key) > 2 else ChannelType.DM
            name = "-".join(["dm", *(user.name for user in users)])
            self._dms[key] = Channel(id or next(self.ids), name, kind, self.history, members=set(users))
            self._open(self._dms[key])
        return self._dms[key]

    def delete_channel(self, channel: Channel) -> None:
        """Delete a thread, or a channel together with its threads, which get no events of their own."""
        if (server := channel.server) is None:
            raise ValueError("a DM cannot be deleted")
        for doomed in [channel, *(other for other in server.channels.values() if other.parent is channel)]:
            del self.channels[doomed.id], server.channels[doomed.id]
            self.changed(Changed.CHANNEL_DELETED, doomed)
        self._announce_channel("DELETE", channel)

    def channel_changed(self, channel: Channel) -> None:
        self._announce_channel("UPDATE", channel)
        self.changed(Changed.CHANNEL, channel)

    def archive(self, thread: Channel, *, locked: bool = False) -> None:
        """As a quiet spell does, or with `locked` a moderator."""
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

    def _members_changed(self, name: str, data: Json, server: Server) -> None:
        self._announce(name, data, server)
        self.changed(Changed.MEMBERS, server)

    def _announce(self, name: str, data: Json, server: Server | None) -> None:
        if server and self.bot in server.members:
            self.gateway.dispatch(Event(name, data | {"guild_id": str(server.id)}, server))
