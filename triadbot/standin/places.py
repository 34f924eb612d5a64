"""Servers, their roles and channels, and the messages in those channels.

Each `payload` method returns Discord's JSON for its object. Changes go through `World`, which tells the bot of them.
"""

from __future__ import annotations

import mimetypes
import time
from collections.abc import Callable, Iterator
from dataclasses import InitVar, dataclass, field
from enum import IntEnum
from typing import NamedTuple

from triadbot.standin.accounts import User
from triadbot.standin.permissions import EVERYTHING, Overwrite, Permission
from triadbot.standin.waiting import PATIENCE, Inbox
from triadbot.standin.wire import MILLISECOND, Json, flatten, timestamp

# The flag of a forum whose posts must have a tag.
REQUIRE_TAG = 1 << 4
# The flags of a message.
SUPPRESS_EMBEDS = 1 << 2
EPHEMERAL = 1 << 6
LOADING = 1 << 7
SOME_ROLES_NOT_MENTIONED = 1 << 8
SILENT = 1 << 12
COMPONENTS_V2 = 1 << 15
# The types of components.
BUTTON = 2
TEXT_DISPLAY = 10

FILE_LIMIT = 10 << 20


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
    """If set, moderators must have two-factor authentication."""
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
        """Returns the permissions that the user's roles give, before any channel's overwrites."""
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
    """This is the id of the newest public message, even if that message has been deleted."""
    category: Channel | None = None
    required_tag: int | None = None
    """If set, every post in this forum must have the tag with this id."""

    def __post_init__(self, history: int | None) -> None:
        self.posts: Inbox[Message] = Inbox(f"a message from the bot in {self}", history)
        self.edits: Inbox[Message] = Inbox(f"an edit by the bot in {self}", history)
        self.threads: Inbox[Channel] = Inbox(f"a thread under {self}", history)

    def __repr__(self) -> str:
        return f"#{self.name}"

    async def next_message(
        self, where: Callable[[Message], object] | None = None, *, within: float = PATIENCE
    ) -> Message:
        """Waits for the bot's oldest unread message here, whether or not it is ephemeral."""
        return await self.posts.take(where, within)

    async def next_edit(self, where: Callable[[Message], object] | None = None, *, within: float = PATIENCE) -> Message:
        return await self.edits.take(where, within)

    async def next_thread(self, *, within: float = PATIENCE) -> Channel:
        return await self.threads.take(None, within)

    @property
    def is_bot_dm(self) -> bool:
        return self.type is ChannelType.DM and len(self.members) == 1

    def includes(self, bot: User) -> bool:
        """Says whether the bot is in this channel's server, or takes part in this DM."""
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
        # Each overrides the one before: @everyone, then the member's roles together, then the member.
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

    def takes_posts_from(self, user: User) -> bool:
        return self.allows(user, self.permission_to_post)

    @property
    def permission_to_post(self) -> Permission:
        """Returns the permission that a person needs to post here, which is Manage Threads in a locked thread."""
        return Permission.MANAGE_THREADS if self.locked else self.permission_to_send

    def address(self) -> Json:
        """Returns the `channel_id` and, in a server, the `guild_id` that an event in this channel carries."""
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


class Upload(NamedTuple):
    """The name and bytes of a file that a simulated person attaches to a slash command."""

    filename: str
    data: bytes


@dataclass(frozen=True, slots=True, weakref_slot=True)
class Attachment:
    id: int
    filename: str
    alt: str | None
    size: int
    data: bytes | None = field(repr=False)
    url: str = ""

    @property
    def description(self) -> str | None:
        """Returns the alt text. discord.py uses this name, so tests can read its attachments and ours alike."""
        return self.alt

    def payload(self) -> Json:
        return {
            "id": str(self.id),
            "filename": self.filename,
            "description": self.alt,
            "size": self.size,
            "content_type": mimetypes.guess_type(self.filename)[0],
            "url": self.url,
            "proxy_url": self.url,
        }


@dataclass(frozen=True, slots=True)
class Button:
    label: str
    custom_id: str | None
    style: int
    disabled: bool


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Message:
    """One version of a message. An edit makes a new object, so a message that a test holds never changes."""

    id: int
    channel: Channel
    author: User
    content: str = ""
    embeds: tuple[Json, ...] = ()
    components: tuple[Json, ...] = ()
    attachments: tuple[Attachment, ...] = ()
    mentions: tuple[User, ...] = ()
    flags: int = 0
    nonce: str | None = None
    reply_to: int | None = None
    interaction_metadata: Json | None = None
    edited: str | None = None
    viewer: User | None = None
    """If the message is ephemeral, only this person sees it."""
    notifies: tuple[User | Role, ...] = ()
    """These people and roles are alerted by a mention. A silent message or an edit alerts nobody."""
    at: float = field(default_factory=time.perf_counter, init=False)
    """When the stand-in received this post or edit, by `time.perf_counter`."""

    def __repr__(self) -> str:
        return f"<Message by {self.author.name} in {self.channel}: {self.text!r}>"

    @property
    def ephemeral(self) -> bool:
        return bool(self.flags & EPHEMERAL)

    @property
    def silent(self) -> bool:
        return bool(self.flags & SILENT)

    def visible_to(self, user: User) -> bool:
        return self.viewer in (None, user) and self.channel.visible_to(user)

    @property
    def loading(self) -> bool:
        """Says whether this is the "thinking" placeholder of a deferred interaction."""
        return bool(self.flags & LOADING)

    @property
    def embed_text(self) -> str:
        return "\n".join(text for embed in self.embeds for text, _ in embed_parts(embed) if text)

    @property
    def text(self) -> str:
        """Returns all the words that a reader sees, apart from buttons and pictures."""
        displays = [part["content"] for part in flatten(self.components) if part["type"] == TEXT_DISPLAY]
        return "\n".join(filter(None, [self.content, self.embed_text, *displays]))

    @property
    def buttons(self) -> list[Button]:
        return [
            Button(part.get("label", ""), part.get("custom_id"), part["style"], part.get("disabled", False))
            for part in flatten(self.components)
            if part["type"] == BUTTON
        ]

    def button(self, label: str) -> Button:
        for button in self.buttons:
            if button.label == label:
                return button
        raise LookupError(f"no button {label!r} among {[button.label for button in self.buttons]}")

    def open_to(self, bot: User) -> bool:
        """Says whether the bot may read this message without the message content intent."""
        return self.author is bot or self.channel.server is None or bot in self.mentions

    def payload(self, *, blank: bool = False) -> Json:
        payload = self.channel.address() | {
            "id": str(self.id),
            "type": 19 if self.reply_to else 0,
            "author": self.author.payload(),
            "timestamp": timestamp(self.id),
            "edited_timestamp": self.edited,
            "content": "" if blank else self.content,
            "embeds": () if blank else self.embeds,
            "components": () if blank else self.components,
            "attachments": () if blank else [attachment.payload() for attachment in self.attachments],
            "mentions": [user.payload() for user in self.mentions],
            "mention_roles": [str(each.id) for each in self.notifies if isinstance(each, Role)],
            "flags": self.flags,
        }
        if self.reply_to:
            payload["message_reference"] = self.channel.address() | {"message_id": str(self.reply_to)}
        if self.interaction_metadata:
            payload["interaction_metadata"] = self.interaction_metadata
            payload["webhook_id"] = payload["application_id"] = str(self.author.id)
        return payload


def embed_parts(embed: Json) -> Iterator[tuple[str, int]]:
    """Yields each text of an embed from top to bottom, with the length that Discord allows it."""
    yield embed.get("author", {}).get("name", ""), 256
    yield embed.get("title", ""), 256
    yield embed.get("description", ""), 4096
    for entry in embed.get("fields", ()):
        yield entry["name"], 256
        yield entry["value"], 1024
    yield embed.get("footer", {}).get("text", ""), 2048
