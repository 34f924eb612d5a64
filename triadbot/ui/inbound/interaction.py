"""The answer that a command, a button or a form is owed within Discord's three seconds."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Sequence
from typing import Any

import discord

from triadbot.game.actions import MINUTE
from triadbot.play.tasks import Tasks
from triadbot.store.records import NO_SERVER, Place
from triadbot.ui.ids import player_of, time_of
from triadbot.ui.outbound.failures import ALREADY_ACKNOWLEDGED, if_possible, reaching_discord
from triadbot.ui.outbound.post import Button, Buttons, Post

DEFER_AFTER_SECONDS = 2.0
TOKEN_LASTS = 14 * MINUTE


class Interaction:
    """If nothing has been said when time runs short, it defers by itself, and later messages follow up."""

    def __init__(self, raw: discord.Interaction, tasks: Tasks) -> None:
        self.raw = raw
        self.at = time_of(raw.id)
        self.place = Place(raw.guild_id or NO_SERVER, raw.channel_id or 0)
        self.user_id, self.player = raw.user.id, player_of(raw.user)
        self.pressed = raw.message if raw.type is discord.InteractionType.component else None
        self._lock = asyncio.Lock()
        self._responded = self._thinking = False
        self._watchdog = asyncio.get_running_loop().call_later(
            DEFER_AFTER_SECONDS, lambda: tasks.start(self._defer(), "Deferring an answer")
        )
        raw.extras["answer"] = self

    @staticmethod
    def of(raw: discord.Interaction) -> Interaction:
        interaction: Interaction = raw.extras["answer"]
        return interaction

    @property
    def is_fresh(self) -> bool:
        """Whether it can still be answered in public."""
        return not self._responded and not self._lock.locked()

    @property
    def boxes(self) -> list[str]:
        """What was written in a form."""
        data: Any = self.raw.data
        return [each["component"].get("value") or "" for each in data["components"]]

    async def say(self, post: Post | str, *, public: bool = False) -> int:
        """Sends a new message, and returns its id. Raises UndeliveredError or GoneError, as does `update`."""
        post = Post(post) if isinstance(post, str) else await post.drawn()
        async with self._lock:
            with reaching_discord():
                if self._responded:
                    message = await self.raw.followup.send(**post.arguments(), ephemeral=not public, wait=True)
                    self._thinking = False
                    return message.id
                sent = await self._respond(self.raw.response.send_message(**post.arguments(), ephemeral=not public))
                return sent or (await self.raw.original_response()).id

    async def update(self, post: Post, *, same_pictures: bool = False) -> None:
        """Changes the message whose button was pressed."""
        arguments = (await post.drawn()).arguments(editing=True)
        if same_pictures:
            del arguments["attachments"]
        await self._edit(arguments)

    async def update_buttons(self, rows: Sequence[Sequence[Button]]) -> None:
        await self._edit({"view": Buttons(rows)})

    async def open_form(self, form: discord.ui.Modal) -> None:
        async with self._lock:
            with reaching_discord():
                await self._respond(self.raw.response.send_modal(form))

    async def acknowledge(self) -> None:
        """Answers with as little as can be, unless it has been answered. Never raises."""
        with if_possible():
            if self.pressed:
                await self._defer()
            elif self._thinking or not self._responded:
                await self.say("Done.")

    def drop(self) -> None:
        """Discord no longer takes an answer to it."""
        self._watchdog.cancel()
        self._responded, self._thinking = True, False

    async def _edit(self, arguments: dict[str, Any]) -> None:
        async with self._lock:
            with reaching_discord():
                if self._responded:
                    await self.raw.edit_original_response(**arguments)
                else:
                    await self._respond(self.raw.response.edit_message(**arguments))

    async def _defer(self) -> None:
        async with self._lock:
            if not self._responded:
                with if_possible():
                    # Private, since nothing says yet that the answer may be seen.
                    await self._respond(self.raw.response.defer(thinking=not self.pressed, ephemeral=True))
                    self._thinking = not self.pressed

    async def _respond(self, response: Awaitable[discord.InteractionCallbackResponse[Any] | None]) -> int | None:
        self._watchdog.cancel()
        try:
            receipt = await response
        except discord.HTTPException as error:
            # An earlier try got through, and only Discord's receipt for it was lost.
            if error.code != ALREADY_ACKNOWLEDGED:
                raise
            receipt = None
        self._responded = True
        return receipt.message_id if receipt else None
