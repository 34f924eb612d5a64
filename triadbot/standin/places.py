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


REQUIRE_TAG = 1 << 4


class ChannelType(IntEnum):
    TEXT = 0
    DM = 1
    VOICE = 2
    GROUP_DM = 3
    CATEGORY = 4
    PUBLIC_THREAD = 11
    PRIVATE_THREAD = 12
    FORUM = 15


@dataclass(eq=False)
class Role:
    id: int
    name: str
    permissions: int
    position: int = 0
    managed: bool = False
    mentionable: bool = True

    def payload(self) -> Json:
        return {
            "id": str(self.id),
            "name": self.name,
            "permissions": str(self.permissions),
            "position": self.position,
            "managed": self.managed,
            "mentionable": self.mentionable,
        }


@dataclass(eq=False, repr=False)
class Server:
    id: int
    name: str
    roles: dict[int, Role] = field(default_factory=dict)
    members: dict[User, list[Role]] = field(default_factory=dict)
    channels: dict[int, Channel] = field(default_factory=dict)
    locale: str = "en-US"
    two_factor: bool = False
    """Whether moderators must have two-factor authentication."""
    available: bool = True
    thread_cap: int = 1000

    def __repr__(self) -> str:
        return f"<Server {self.name}>"

    def shard(self, shard_count: int) -> int:
        return self.id // MILLISECOND % shard_count

    def member_payload(self, user: User) -> Json:
        roles = [str(role.id) for role in self.members.get(user, ())]
        return {"user": user.payload(), "roles": roles, "joined_at": timestamp(self.id), "flags": 0}

    def permissions_for(self, user: User) -> int:
        """Before any channel's overwrites."""
        if user not in self.members:
            return 0
        bits = self.roles[self.id].permissions
        for role in self.members[user]:
            bits |= role.permissions
        return EVERYTHING if bits & Permission.ADMINISTRATOR.value else bits

    def active_threads(self) -> list[Channel]:
        return [channel for channel in self.channels.values() if channel.parent and not channel.archived]

    def summary(self) -> Json:
        return {
            "id": str(self.id),
            "name": self.name,
            "owner_id": "1",
            "preferred_locale": self.locale,
            "mfa_level": int(self.two_factor),
            "roles": [role.payload() for role in self.roles.values()],
        }

    def payload(self, bot: User) -> Json:
        return self.summary() | {
            "member_count": len(self.members),
            # Without the privileged intents for members and presences, a bot is told only of itself.
            "members": [self.member_payload(bot)],
            "channels": [channel.payload() for channel in self.channels.values() if not channel.parent],
            "threads": [thread.payload() for thread in self.active_threads() if thread.visible_to(bot)],
        }


@dataclass(eq=False, repr=False)
class Channel:
    """A channel, category, thread or DM. `members` are those added to a thread, or the people in a DM."""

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
    invitable: bool = True
    last_message_id: int | None = None
    """The newest public message, even if it has been deleted."""
    category: Channel | None = None
    required_tag: int | None = None
    """The id of a forum's one tag, if every post must have it."""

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

    @property
    def is_bot_dm(self) -> bool:
        return self.type is ChannelType.DM and len(self.members) == 1

    def includes(self, bot: User) -> bool:
        """Whether the bot is in this channel's server, or is a party to this DM."""
        return bot in self.server.members if self.server else self.is_bot_dm

    def permissions_for(self, user: User) -> int:
        if self.server is None:
            return EVERYTHING if user in self.members or (user.bot and self.is_bot_dm) else 0
        bits = self.server.permissions_for(user)
        if bits == EVERYTHING or user not in self.server.members:
            return bits
        overwrites = (self.parent or self).overwrites
        allow = deny = 0
        for role in self.server.members[user]:
            if overwrite := overwrites.get(role.id):
                allow, deny = allow | overwrite.allow, deny | overwrite.deny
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

    def visible_to(self, user: User) -> bool:
        return self.allows(user, Permission.VIEW_CHANNEL)

    @property
    def permission_to_send(self) -> Permission:
        if self.type is ChannelType.VOICE:
            return Permission.SEND_MESSAGES | Permission.CONNECT
        return Permission.SEND_MESSAGES_IN_THREADS if self.parent else Permission.SEND_MESSAGES

    def address(self) -> Json:
        """The fields by which an event says where it happened."""
        return {"channel_id": str(self.id)} | ({"guild_id": str(self.server.id)} if self.server else {})

    def payload(self) -> Json:
        last = str(self.last_message_id) if self.last_message_id else None
        payload: Json = {"id": str(self.id), "type": self.type, "last_message_id": last}
        if self.server is None:
            return payload | {"recipients": [user.payload() for user in self.members]}
        payload |= {"guild_id": str(self.server.id), "name": self.name}
        if self.parent is None:
            overwrites = [
                {"id": str(target), "type": int(target not in self.server.roles), "allow": str(on), "deny": str(off)}
                for target, (on, off) in self.overwrites.items()
            ]
            if self.type is ChannelType.VOICE:
                payload |= {"bitrate": 64_000, "user_limit": 0}
            if self.required_tag:
                tag = {"id": str(self.required_tag), "name": "tag", "moderated": False, "emoji_id": None}
                payload |= {"flags": REQUIRE_TAG, "available_tags": [tag | {"emoji_name": None}]}
            category = str(self.category.id) if self.category else None
            return payload | {"position": 0, "parent_id": category, "permission_overwrites": overwrites}
        return payload | {
            "parent_id": str(self.parent.id),
            "owner_id": str(self.owner.id if self.owner else 1),
            "message_count": len(self.messages),
            "member_count": len(self.members),
            "thread_metadata": {
                "archived": self.archived,
                "locked": self.locked,
                "invitable": self.invitable,
                "auto_archive_duration": 1440,
                "archive_timestamp": timestamp(self.id),
            },
        }
