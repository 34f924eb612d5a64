"""Builds the JSON that tells the page what one person can see. Ids are text, since JavaScript would round them."""

from __future__ import annotations

import re
import struct
from urllib.parse import quote

from discord import ComponentType, TextStyle

from triadbot.demo.chat import Chat
from triadbot.demo.markdown import local_link, to_html
from triadbot.demo.server import TOPICS, roles_given_by
from triadbot.language import tr
from triadbot.standin import Attachment, Channel, ChannelType, Message, Modal, Person
from triadbot.standin.wire import Json, flatten, timestamp

_PNG = b"\x89PNG\r\n\x1a\n"
_KINDS = {ChannelType.TEXT: "text", ChannelType.FORUM: "forum", ChannelType.DM: "dm"}


class View:
    def __init__(self, chat: Chat, person: Person) -> None:
        self._chat, self._person = chat, person
        self._shown: dict[int, Message] | None = None

    def news(self) -> Json:
        """Returns an update for the page: all people and channels, and the messages changed since the last update."""
        chat, person, shown = self._chat, self._person, self._shown or {}
        channels = [channel for channel in chat.discord.channels.values() if channel.visible_to(person)]
        names = {each.id: each.name for each in channels}
        names |= {each.id: each.name for each in chat.server.members}
        names |= {each.id: each.name.removeprefix("@") for each in chat.server.roles.values()}
        messages = {
            each.id: each for each in chat.messages() if each.channel.id in names and each.viewer in (None, person)
        }
        whole, self._shown = self._shown is None, messages
        return {
            "type": "view",
            "whole": whole,
            "ready": chat.ready.is_set(),
            "chatter": bool(chat.chatter_language),
            "rolesToGive": [role.name for role in roles_given_by(person, chat.server)],
            "people": self._people(),
            "channels": [self._channel(channel) for channel in channels],
            "messages": [self._message(each, names) for each in messages.values() if shown.get(each.id) is not each],
            "gone": [str(message_id) for message_id in shown.keys() - messages.keys()],
        }

    def _people(self) -> list[Json]:
        bot, members = self._chat.discord.bot, self._chat.server.members
        people = [
            {"id": str(each.id), "name": each.name, "colour": colour, "roles": [role.name for role in members[each]]}
            for colour, each in enumerate(self._chat.people.values())
        ]
        return [*people, {"id": str(bot.id), "name": bot.name, "bot": True}]

    def _channel(self, channel: Channel) -> Json:
        return {
            "id": str(channel.id),
            "name": channel.name if channel.server else self._chat.discord.bot.name,
            "kind": _KINDS.get(channel.type, "thread"),
            "parent": channel.parent and str(channel.parent.id),
            "topic": tr(TOPICS[channel.id]) if channel.id in TOPICS else None,
            "private": channel.type is ChannelType.PRIVATE_THREAD,
            "archived": channel.archived,
            "writable": channel.takes_posts_from(self._person),
        }

    def _message(self, message: Message, names: dict[int, str]) -> Json:
        me = {self._person, *self._chat.server.members[self._person]}
        return {
            "id": str(message.id),
            "channel": str(message.channel.id),
            "author": str(message.author.id),
            "at": timestamp(message.id),
            "cause": self._chat.causes.get((message.interaction_metadata or {}).get("id", "")),
            "html": to_html(message.text, names),
            "text": _as_typed(message.content, names) if message.author is self._person else None,
            "files": [_file(file) for file in message.attachments],
            "buttons": [_buttons(row) for row in message.components],
            "private": message.ephemeral,
            "thinking": message.loading,
            # The bot edits a board at every move, which is not worth a mark.
            "edited": bool(message.edited) and not message.author.bot,
            "mentioned": self._person in message.mentions,
            "notifies": bool(me & {*message.notifies})
            or not (message.channel.server or message.silent or message.ephemeral),
        }


def picture_size(file: Attachment) -> tuple[int, ...] | None:
    """Returns a PNG's width and height, or None for any other file. The page reserves that space while it loads."""
    return struct.unpack(">II", file.data[16:24]) if file.data and file.data.startswith(_PNG) else None


def form_event(form: Modal) -> Json:
    boxes = [
        {
            "id": box["custom_id"],
            "label": label,
            "description": holder.get("description"),
            "placeholder": box.get("placeholder"),
            "text": box.get("value") or "",
            "long": box["style"] == TextStyle.paragraph.value,
            "required": box.get("required", True),
            "shortest": box.get("min_length"),
            "longest": box.get("max_length") or 4000,
        }
        for label, holder, box in form.boxes()
    ]
    return {"type": "form", "id": form.custom_id, "title": form.title, "boxes": boxes}


def _as_typed(content: str, names: dict[int, str]) -> str:
    def named(found: re.Match[str]) -> str:
        return f"{found[1]}{names[int(found[2])]}" if int(found[2]) in names else found[0]

    return re.sub(r"<([@#])&?(\d{1,20})>", named, content)


def _file(file: Attachment) -> Json:
    width, height = picture_size(file) or (None, None)
    url = f"/files/{file.id}/{quote(file.filename, safe='')}"
    return {"url": url, "name": file.filename, "alt": file.alt, "size": file.size, "width": width, "height": height}


def _buttons(row: Json) -> list[Json]:
    return [
        {
            "id": part.get("custom_id"),
            "link": "url" in part and local_link(part["url"]),
            "label": f"{part.get('emoji', {}).get('name', '')} {part.get('label', '')}".strip(),
            "style": part["style"],
            "disabled": part.get("disabled", False),
        }
        for part in flatten([row])
        if part["type"] == ComponentType.button.value
    ]
