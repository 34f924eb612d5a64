"""One version of a message. An edit makes a new one, so what a test holds never changes under it."""

import mimetypes
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from triadbot.standin.accounts import User
from triadbot.standin.places import Channel, Role
from triadbot.standin.wire import Json, flatten, timestamp

SUPPRESS_EMBEDS = 1 << 2
EPHEMERAL = 1 << 6
LOADING = 1 << 7
SOME_ROLES_NOT_MENTIONED = 1 << 8
SILENT = 1 << 12
FILE_LIMIT = 10 << 20

BUTTON = 2
TEXT_DISPLAY = 10


class Upload(NamedTuple):
    """A file on a person's device."""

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
        """The alt text, under discord.py's name for it."""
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
    """The one person who sees an ephemeral message."""
    notifies: tuple[User | Role, ...] = ()
    """Whom this version alerts by a mention: nobody, if it is silent or an edit."""
    at: float = field(default_factory=time.perf_counter, init=False)
    """When this version reached the stand-in, by `time.perf_counter`."""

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
        """Whether this is the "thinking" placeholder of a deferred interaction."""
        return bool(self.flags & LOADING)

    @property
    def embed_text(self) -> str:
        return "\n".join(text for embed in self.embeds for text, _ in embed_parts(embed) if text)

    @property
    def text(self) -> str:
        """All the words that a reader sees, apart from buttons and pictures."""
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
        """Whether the bot may read this without the message content intent."""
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
    """Each text of an embed from top to bottom, with the length that Discord allows it."""
    yield embed.get("author", {}).get("name", ""), 256
    yield embed.get("title", ""), 256
    yield embed.get("description", ""), 4096
    for entry in embed.get("fields", ()):
        yield entry["name"], 256
        yield entry["value"], 1024
    yield embed.get("footer", {}).get("text", ""), 2048
