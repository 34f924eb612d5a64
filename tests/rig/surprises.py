"""Ways in which the real Discord might differ from what the bot assumes. Each lasts for a `with` block."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from typing import Literal
from unittest.mock import patch

from triadbot.standin import Channel, Message, Overwrite, StandIn
from triadbot.standin.routes.call import Call
from triadbot.standin.wire import MILLISECOND, Json

Way = Literal["/channels/", "/interactions/", "/webhooks/"]
"""An edit comes with the bot's token, as the response to a press, or with an interaction's token."""

_edit = Call.edit


def dropping_pictures(way: Way) -> AbstractContextManager[object]:
    """Makes an edit lose the files that it asks to keep."""

    def edit(call: Call, message: Message, data: Json) -> Message:
        return _edit(call, replace(message, attachments=()) if way in call.line else message, data)

    return patch.object(Call, "edit", edit)


def dropping_alt_text(way: Way) -> AbstractContextManager[object]:
    """Makes an edit keep the message's files but lose their alt text."""

    def edit(call: Call, message: Message, data: Json) -> Message:
        bare = tuple(replace(file, alt=None) for file in message.attachments)
        return _edit(call, replace(message, attachments=bare) if way in call.line else message, data)

    return patch.object(Call, "edit", edit)


def unstamped_edits() -> AbstractContextManager[object]:
    return patch.object(Call, "edit", lambda *arguments: replace(_edit(*arguments), edited=None))


def ignoring_nonces(discord: StandIn) -> AbstractContextManager[object]:
    return patch.object(discord.nonces, "lifetime", 0)


def blank_messages() -> AbstractContextManager[object]:
    """Makes people's messages reach the bot empty, although the bot has the message content intent."""
    payload = Message.payload
    return patch.object(Message, "payload", lambda message, **_: payload(message, blank=not message.author.bot))


def ignoring_overwrites(discord: StandIn, *, when_deleted: bool) -> AbstractContextManager[object]:
    """Makes Discord accept but ignore a new permission overwrite, or with `when_deleted` the deletion of one."""
    set_overwrite = discord.set_overwrite

    def set_some(channel: Channel, target_id: int, overwrite: Overwrite | None) -> None:
        if (overwrite is None) != when_deleted:
            set_overwrite(channel, target_id, overwrite)

    return patch.object(discord, "set_overwrite", set_some)


@contextmanager
def clock_ahead(discord: StandIn, seconds: int) -> Iterator[None]:
    ids = discord.ids
    with patch.object(discord, "ids", (each + seconds * 1000 * MILLISECOND for each in ids)):
        yield
