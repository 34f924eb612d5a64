"""Wraps one REST request from the bot: reads its body, and looks up the objects that its URL names."""

import json
import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from aiohttp import web

from triadbot.standin.accounts import User
from triadbot.standin.interaction import Interaction
from triadbot.standin.mentions import notified, without_large_roles
from triadbot.standin.permissions import MODERATION, Permission
from triadbot.standin.places import (
    COMPONENTS_V2,
    EPHEMERAL,
    LOADING,
    SUPPRESS_EMBEDS,
    Attachment,
    Channel,
    Message,
    Server,
)
from triadbot.standin.validation import validate
from triadbot.standin.wire import ApiError, Json, Problem, timestamp
from triadbot.standin.world import World

EDITABLE_FLAGS = SUPPRESS_EMBEDS | COMPONENTS_V2
PART_NAME = re.compile(rb'; name="(?:payload_json|files\[(\d+)\])"(?:; filename="([^"]*)")?')


class Call:
    def __init__(self, world: World, request: web.Request, body: bytes) -> None:
        self.world = world
        self.line = f"{request.method} {request.path}"
        self.path = request.match_info
        self.query = request.query
        self.json: Any = {}
        self.files: dict[int, tuple[str, bytes]] = {}
        # request.content_type uses an e-mail parser, which costs more than all the rest of a send.
        if boundary := request.headers.get("Content-Type", "").partition("boundary=")[2]:
            self._read_form(body, boundary.strip('"'))
        elif body:
            self.json = json.loads(body)

    def _read_form(self, body: bytes, boundary: str) -> None:
        # The body is already in memory, and splitting it is far cheaper than aiohttp's streaming reader.
        for part in body.split(f"--{boundary}".encode())[1:-1]:
            head, _, content = part.removesuffix(b"\r\n").partition(b"\r\n\r\n")
            if name := PART_NAME.search(head):
                if name[1] is None:
                    self.json = json.loads(content)
                else:
                    self.files[int(name[1])] = name[2].decode(), content

    def flag(self, name: str) -> bool:
        return self.query.get(name, "").lower() in ("1", "true")

    def server(self) -> Server:
        server = self.world.servers.get(int(self.path["server"]))
        if server is None or self.world.bot not in server.members:
            raise ApiError(Problem.UNKNOWN_GUILD)
        if not server.available:
            raise ApiError(Problem.SERVICE_UNAVAILABLE)
        return server

    def member(self, server: Server | None) -> User:
        user = self.user(self.path["user"])
        if server is None or user not in server.members:
            raise ApiError(Problem.UNKNOWN_MEMBER)
        return user

    def channel(self) -> Channel:
        """Returns the channel that the path names, and refuses the request if the bot cannot see it."""
        channel = self.world.channels.get(int(self.path["channel"]))
        if channel is None:
            raise ApiError(Problem.UNKNOWN_CHANNEL)
        if channel.server and not channel.server.available:
            raise ApiError(Problem.SERVICE_UNAVAILABLE)
        if not channel.visible_to(self.world.bot):
            raise ApiError(Problem.MISSING_ACCESS)
        return channel

    def user(self, user_id: str | int) -> User:
        user = self.world.bot if user_id == "@me" else self.world.users.get(int(user_id))
        if user is None:
            raise ApiError(Problem.UNKNOWN_USER)
        return user

    def need(self, place: Channel | Server, permission: Permission) -> None:
        if place.permissions_for(self.world.bot) & permission.value != permission.value:
            raise ApiError(Problem.MISSING_PERMISSIONS)
        server = place.server if isinstance(place, Channel) else place
        if server and server.two_factor and permission & MODERATION and not self.world.application.owner_has_two_factor:
            raise ApiError(Problem.TWO_FACTOR_IS_REQUIRED)

    def need_to_show(self, channel: Channel, data: Json) -> None:
        if self.files:
            self.need(channel, Permission.ATTACH_FILES)
        if data.get("embeds"):
            self.need(channel, Permission.EMBED_LINKS)

    def compose(self, channel: Channel, data: Json, answering: Interaction | None = None) -> Message:
        """Builds and checks a new message by the bot, but does not post it."""
        reference = data.get("message_reference")
        flags = data.get("flags") or 0
        blank = Message(
            next(self.world.ids),
            channel,
            self.world.bot,
            flags=flags if answering else flags & ~EPHEMERAL,
            nonce=str(data["nonce"]) if "nonce" in data else None,
            reply_to=int(reference["message_id"]) if reference else None,
            interaction_metadata=answering.metadata() if answering else None,
            viewer=answering.user if answering and flags & EPHEMERAL else None,
        )
        message = self._fill(blank, data)
        notifies = notified(message, data.get("allowed_mentions"))
        return without_large_roles(replace(message, notifies=notifies)) if notifies else message

    def edit(self, message: Message, data: Json) -> Message:
        """Edits the message's fields that `data` names, and returns the result. An edit can't change who sees it."""
        if message.channel.archived:
            raise ApiError(Problem.THREAD_IS_ARCHIVED)
        now = None if message.loading else timestamp(next(self.world.ids))
        flags = (message.flags | (data.get("flags") or 0) & EDITABLE_FLAGS) & ~LOADING
        edited = self._fill(replace(message, flags=flags, edited=now, notifies=()), data)
        self.world.revise(edited)
        return edited

    def _fill(self, message: Message, data: Json) -> Message:
        content = data.get("content", message.content) or ""
        filled = replace(
            message,
            content=content,
            mentions=self.world.mentioned_in(content),
            embeds=tuple(data.get("embeds", message.embeds) or ()),
            components=tuple(data.get("components", message.components) or ()),
            attachments=self._attachments(message.attachments, data.get("attachments")),
        )
        validate(filled)
        return filled

    def _attachments(self, old: tuple[Attachment, ...], listed: list[Json] | None) -> tuple[Attachment, ...]:
        # The list names old files to keep by their ids, and describes new ones by their place in the form.
        entries = {int(entry["id"]): entry for entry in listed or ()}
        keeps_all = listed is None and not self.world.drops_unnamed_files
        attachments = [file for file in old if keeps_all or file.id in entries]
        for index, (filename, content) in self.files.items():
            attachments.append(self.world.attach(filename, content, entries.get(index, {}).get("description")))
        return tuple(attachments)


def stored(channel: Channel, message_id: str | int | None) -> Message:
    if message := channel.messages.get(int(message_id or 0)):
        return message
    raise ApiError(Problem.UNKNOWN_MESSAGE)


Handler = Callable[[Call], Json | list[Json] | None]
