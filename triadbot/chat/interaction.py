"""Responds to a command, a button press or a form, and later edits the messages that it made.

Discord wants a first response within 3 seconds, and lets the interaction's token be used for 15 minutes after that.
"""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

import discord

from triadbot.chat.failures import ALREADY_ACKNOWLEDGED, if_possible, reaching_discord
from triadbot.chat.ids import player_of, time_of, time_of_edit
from triadbot.chat.post import KeptPictures, Post, buttons_of
from triadbot.game.actions import MINUTE
from triadbot.language import tr
from triadbot.play.tasks import Tasks
from triadbot.store.records import NO_SERVER, Place

DEFER_AFTER_SECONDS = 2.0
TOKEN_LASTS = 14 * MINUTE

Receipt = TypeVar("Receipt")


@dataclass(frozen=True, slots=True)
class Pressed:
    """The message whose button was pressed."""

    id: int
    is_private: bool
    styles: dict[str, discord.ButtonStyle]
    """This maps the route of each of the message's buttons to its style."""

    def routes(self, style: discord.ButtonStyle | None = None) -> list[str]:
        """Returns the routes of the message's buttons, or of only those in the given style."""
        return [route for route, own in self.styles.items() if not style or own == style]


def pressed_in(raw: discord.Interaction) -> Pressed | None:
    """Returns the message whose button was pressed, or None for a command or a form."""
    if raw.type is not discord.InteractionType.component or not (message := raw.message):
        return None
    return Pressed(
        message.id, message.flags.ephemeral, {each.custom_id or "": each.style for each in buttons_of(message)}
    )


def place_of(raw: discord.Interaction) -> Place:
    # In a server without the bot, whoever presses a button need not be the person who has installed it.
    not_a_member = raw.guild_id and not raw.is_guild_integration() and not raw.client.get_guild(raw.guild_id)
    if raw.context.private_channel or not_a_member:
        return Place(NO_SERVER, raw.channel_id or 0, without_bot=True)
    return Place(raw.guild_id or NO_SERVER, raw.channel_id or 0)


class Interaction:
    """Wraps a command, press or form for responding to it, and defers it after two seconds with no response."""

    def __init__(self, raw: discord.Interaction, tasks: Tasks, pictures: KeptPictures) -> None:
        self.raw, self.at, self.place = raw, time_of(raw.id), place_of(raw)
        self.user_id, self.player = raw.user.id, player_of(raw.user)
        self.pressed = pressed_in(raw)
        self.forced_private = False
        """This is true if Discord made a public response private, as it may where the bot is no member."""
        # `raw.response` would form a cycle with `raw`, and then only a full garbage collection could free a board's
        # old presses.
        self._response = discord.InteractionResponse(raw)
        self._pictures = pictures
        self._lock = asyncio.Lock()
        self._responded = self._thinking = False
        self._had_response = asyncio.Event()
        self._original_id: int | None = None
        self._watchdog = asyncio.get_running_loop().call_later(
            DEFER_AFTER_SECONDS, lambda: tasks.start(self._defer(), "Deferring a response")
        )

    def attach(self) -> None:
        """Makes `Interaction.of(raw)` return this object until the running task ends.

        The link is then cleared, or this object and `raw` would keep each other in memory.
        """
        extras = self.raw.extras
        extras["interaction"] = self
        if task := asyncio.current_task():
            task.add_done_callback(lambda _: extras.clear())

    @staticmethod
    def of(raw: discord.Interaction) -> Interaction:
        interaction: Interaction = raw.extras["interaction"]
        return interaction

    @property
    def is_fresh(self) -> bool:
        """Returns whether the interaction is still waiting for its first response."""
        return not self._responded and not self._lock.locked()

    def is_usable_at(self, now: int) -> bool:
        """Returns whether the token can still send, edit and delete."""
        return now - self.at < TOKEN_LASTS

    @property
    def boxes(self) -> list[str]:
        """Returns the text that was written in each box of a form."""
        data: Any = self.raw.data
        return [each["component"].get("value") or "" for each in data["components"]]

    async def say(self, post: Post | str, *, public: bool = False) -> int:
        """Sends a new message and returns its id.

        Like the methods that edit, it raises UndeliveredError or GoneError.
        """
        post = Post(post) if isinstance(post, str) else await post.drawn()
        for earlier in post.before:
            await self.say(earlier, public=public)
        async with self._lock:
            with reaching_discord():
                if not self._responded:
                    return await self._say_first(post, public)
                if self._thinking:
                    return await self._replace_thinking(post, public)
                return await self._follow_up(post, public)

    async def update(self, post: Post, *, same_pictures: bool = False) -> int:
        """Edits the message whose button was pressed, and returns the edit's timestamp."""
        return await self.edit(self.pressed.id if self.pressed else None, post, same_pictures=same_pictures)

    async def edit(self, message_id: int | None, post: Post, *, same_pictures: bool = False) -> int:
        """Changes a message that this interaction has made or updated. Returns the edit's timestamp."""
        post = await post.drawn()
        async with self._lock:
            keep = self._files_on(message_id) if message_id and same_pictures else ()
            with reaching_discord():
                edited = await self._pictures.edit(message_id or 0, keep, partial(self._edit, message_id, post))
        return time_of_edit(edited)

    async def delete(self, message_id: int) -> None:
        """Deletes a message that this interaction has made or updated."""
        with reaching_discord():
            if message_id == self._original_id:
                await self.raw.delete_original_response()
            else:
                await self.raw.followup.delete_message(message_id)

    async def responded(self) -> None:
        """Waits up to three seconds for another task to make the first response."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self._had_response.wait(), DEFER_AFTER_SECONDS + 1)

    async def open_form(self, form: discord.ui.Modal) -> None:
        async with self._lock:
            with reaching_discord():
                await self._respond(self._response.send_modal(form))

    async def acknowledge(self) -> None:
        """Responds to a press with no visible change, or to a command or form with "Done."

        It does nothing if the interaction has had its response, and it never raises.
        """
        if self._responded and not self._thinking:
            return
        with if_possible():
            if self.pressed:
                await self._defer()
            else:
                await self.say(tr("Done."))

    def drop(self) -> None:
        """Marks the interaction as responded to, so that nothing tries again after Discord has refused a response."""
        self._watchdog.cancel()
        self._responded, self._thinking = True, False

    def _files_on(self, message_id: int) -> Sequence[discord.Attachment]:
        # The remembered files are preferred, since the message that came with a press may be from before the last edit.
        pressed = self.raw.message
        return self._pictures.on(message_id) or (pressed.attachments if pressed and pressed.id == message_id else ())

    async def _edit(self, message_id: int | None, post: Post, keep: Sequence[discord.Attachment]) -> discord.Message:
        if not self._responded:
            receipt = await self._respond(self._response.edit_message(**post.changes(keep)), message_id)
            # If Discord's answer was lost, the edit is made again, so that its timestamp comes after all the retries.
            if receipt and isinstance(receipt.resource, discord.Message):
                return receipt.resource
        changes = post.changes(keep)
        if message_id is None or message_id == self._original_id:
            return await self.raw.edit_original_response(**changes)
        return await self.raw.followup.edit_message(message_id, **changes)

    async def _say_first(self, post: Post, public: bool) -> int:
        receipt = await self._respond(self._response.send_message(**post.arguments(), ephemeral=not public))
        self.forced_private = public and receipt is not None and receipt.is_ephemeral()
        sent = receipt.resource if receipt else None
        message = sent if isinstance(sent, discord.Message) else await self.raw.original_response()
        self._pictures.note(message)
        self._original_id = message.id
        return message.id

    async def _replace_thinking(self, post: Post, public: bool) -> int:
        """Replaces Discord's "thinking" message with the post, and returns the id of the post's message.

        The "thinking" message can't be made public, so a public post is sent separately and "thinking" is deleted.
        """
        original = await self.raw.edit_original_response(**(Post("…") if public else post).changes())
        self._thinking, self._original_id = False, original.id
        if not public:
            self._pictures.note(original)
            return original.id
        message_id = await self._follow_up(post, public)
        with if_possible():
            await self.raw.delete_original_response()
        return message_id

    async def _follow_up(self, post: Post, public: bool) -> int:
        message = await self.raw.followup.send(**post.arguments(), ephemeral=not public, wait=True)
        self.forced_private = public and message.flags.ephemeral
        self._pictures.note(message)
        return message.id

    async def _defer(self) -> None:
        async with self._lock:
            if not self._responded:
                with if_possible():
                    # The deferral is private, since it is not yet known whether the response may be seen.
                    deferral = self._response.defer(thinking=not self.pressed, ephemeral=True)
                    await self._respond(deferral, self.pressed.id if self.pressed else None)
                    self._thinking = not self.pressed

    async def _respond(self, response: Awaitable[Receipt], original_id: int | None = None) -> Receipt | None:
        self._watchdog.cancel()
        try:
            receipt = await response
        except discord.HTTPException as error:
            # An earlier try got through, and only Discord's receipt for it was lost.
            if error.code != ALREADY_ACKNOWLEDGED:
                raise
            receipt = None
        self._responded, self._original_id = True, original_id
        self._had_response.set()
        return receipt
