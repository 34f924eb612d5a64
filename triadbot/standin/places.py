"""Servers, their roles and their channels."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import InitVar, dataclass, field
from enum import IntEnum
from typing import TYPE_CHECKING

from triadbot.standin.accounts import User
from triadbot.standin.permissions import EVERYTHING, Overwrite, Permission
from triadbot.standin.waiting import PATIENCE, Inbox
from triadbot.standin.wire import MILLISECOND, Json, timestamp

if TYPE_CHECKING:
    from triadbot.standin.message import Message


class ChannelType(IntEnum):
    TEXT = 0
    DM = 1
    PUBLIC_THREAD = 11
    PRIVATE_THREAD = 12
    FORUM = 15


@dataclass(frozen=True)
class Role:
    id: int
    name: str
    permissions: int

    def payload(self) -> Json:
        return {"id": str(self.id), "name": self.name, "permissions": str(self.permissions), "mentionable": True}


@dataclass(eq=False, repr=False)
class Server:
    id: int
    name: str
    roles: dict[int, Role] = field(default_factory=dict)
    members: dict[User, list[Role]] = field(default_factory=dict)
    channels: dict[int, Channel] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"<Server {self.name}>"

    def shard(self, shard_count: int) -> int:
        return self.id // MILLISECOND % shard_count

    def member_payload(self, user: User) -> Json:
        roles = [str(role.id) for role in self.members.get(user, ())]
        return {"user": user.payload(), "roles": roles, "joined_at": timestamp(self.id), "flags": 0}

    def payload(self, bot: User) -> Json:
        channels = self.channels.values()
        return {
            "id": str(self.id),
            "name": self.name,
            "owner_id": "1",
            "member_count": len(self.members),
            "roles": [role.payload() for role in self.roles.values()],
            # Without the privileged intents for members and presences, a bot is told only of itself.
            "members": [self.member_payload(bot)],
            "channels": [channel.payload() for channel in channels if not channel.parent],
            "threads": [channel.payload() for channel in channels if channel.parent and not channel.archived],
        }


@dataclass(eq=False, repr=False)
class Channel:
    """A text channel, forum, thread or DM. `members` are those added to a thread, or a DM's one person."""

    id: int
    name: str
    type: ChannelType
    history: InitVar[int | None]
    server: Server | None = None
    parent: Channel | None = None
    owner: User | None = None
    members: set[User] = field(default_factory=set)
    overwrites: dict[int, Overwrite] = field(default_factory=dict)
    messages: dict[int, Message] = field(default_factory=dict)
    archived: bool = False
    locked: bool = False

    def __post_init__(self, history: int | None) -> None:
        self.posts: Inbox[Message] = Inbox(f"a message from the bot in {self}", history)
        self.edits: Inbox[Message] = Inbox(f"an edit by the bot in {self}", history)
        self.threads: Inbox[Channel] = Inbox(f"a thread under {self}", history)

    def __repr__(self) -> str:
        return f"#{self.name}"

    async def next_message(
        self, where: Callable[[Message], object] | None = None, *, within: float = PATIENCE
    ) -> Message:
        """The bot's oldest unread message here, ephemeral or not."""
        return await self.posts.take(where, within)

    async def next_edit(self, where: Callable[[Message], object] | None = None, *, within: float = PATIENCE) -> Message:
        return await self.edits.take(where, within)

    async def next_thread(self, *, within: float = PATIENCE) -> Channel:
        return await self.threads.take(None, within)

    def mark_read(self) -> None:
        for inbox in (self.posts, self.edits, self.threads):
            inbox.unread.clear()

    def permissions_for(self, user: User) -> int:
        if self.server is None:
            return EVERYTHING
        if user not in self.server.members:
            return 0
        roles = self.server.members[user]
        overwrites = (self.parent or self).overwrites
        bits, allow, deny = self.server.roles[self.server.id].permissions, 0, 0
        for role in roles:
            bits |= role.permissions
            if overwrite := overwrites.get(role.id):
                allow, deny = allow | overwrite.allow, deny | overwrite.deny
        if bits & Permission.ADMINISTRATOR.value:
            return EVERYTHING
        # Later wins: @everyone, then the member's roles together, then the member.
        for overwrite in (overwrites.get(self.server.id), Overwrite(allow, deny), overwrites.get(user.id)):
            if overwrite:
                bits = overwrite.apply(bits)
        outsider = self.type is ChannelType.PRIVATE_THREAD and user not in self.members
        if outsider and not bits & Permission.MANAGE_THREADS.value:
            return 0
        return bits if bits & Permission.VIEW_CHANNEL.value else 0

    def allows(self, user: User, needed: Permission) -> bool:
        return self.permissions_for(user) & needed.value == needed.value

    @property
    def permission_to_send(self) -> Permission:
        return Permission.SEND_MESSAGES_IN_THREADS if self.parent else Permission.SEND_MESSAGES

    def address(self) -> Json:
        """The fields by which an event says where it happened."""
        return {"channel_id": str(self.id)} | ({"guild_id": str(self.server.id)} if self.server else {})

    def payload(self) -> Json:
        payload: Json = {"id": str(self.id), "type": self.type}
        if self.server is None:
            return payload | {"recipients": [user.payload() for user in self.members]}
        payload |= {"guild_id": str(self.server.id), "name": self.name}
        if self.parent is None:
            overwrites = [
                {"id": str(target), "type": int(target not in self.server.roles), "allow": str(on), "deny": str(off)}
                for target, (on, off) in self.overwrites.items()
            ]
            return payload | {"position": 0, "permission_overwrites": overwrites}
        return payload | {
            "parent_id": str(self.parent.id),
            "owner_id": str(self.owner.id if self.owner else 1),
            "message_count": len(self.messages),
            "member_count": len(self.members),
            "thread_metadata": {
                "archived": self.archived,
                "locked": self.locked,
                "auto_archive_duration": 1440,
                "archive_timestamp": timestamp(self.id),
            },
        }
