"""Public messages: as the answer to a command where that is possible, and otherwise straight to the channel."""

from __future__ import annotations

import discord

from triadbot.play.budget import Budget
from triadbot.play.clock import Clock
from triadbot.play.display import GoneError
from triadbot.play.limits import NOTICES_A_MINUTE, PerMinute
from triadbot.play.tasks import Tasks
from triadbot.store.records import Player
from triadbot.ui import transport
from triadbot.ui.inbound.interaction import Interaction
from triadbot.ui.outbound.failures import UNKNOWN_MESSAGE, if_possible, reaching_discord
from triadbot.ui.outbound.post import Post
from triadbot.ui.words import fitted, plain


class Sender:
    def __init__(self, client: discord.Client, clock: Clock, budget: Budget, tasks: Tasks) -> None:
        self._client, self._budget, self._tasks = client, budget, tasks
        self._notices: dict[int, list[str]] = {}
        self._notices_a_minute = PerMinute(clock, NOTICES_A_MINUTE, "notices")

    async def send(
        self, channel_id: int, post: Post, nonce: str | None = None, interaction: Interaction | None = None
    ) -> int:
        """Returns the message's id. Raises UndeliveredError or GoneError; another try with that nonce is safe."""
        post = await post.drawn()
        if interaction and interaction.is_fresh:
            try:
                return await interaction.say(post, public=True)
            except GoneError:
                interaction.drop()
        self._budget.note_request()
        with reaching_discord():
            try:
                return await transport.send(self._client, channel_id, post, nonce)
            except discord.NotFound as error:
                if error.code != UNKNOWN_MESSAGE:
                    raise
                # An earlier try got through, and someone has deleted it.
                return discord.utils.time_snowflake(discord.utils.utcnow())

    def notice(self, channel_id: int, to: Player, text: str) -> None:
        """A short reply to something typed. Replies that pile up go out together, and a flood gets none."""
        if self.may_notice(to.user_id or 0):
            if channel_id not in self._notices:
                self._tasks.start(self._send_notices(channel_id), f"A notice in channel {channel_id}")
            self._notices.setdefault(channel_id, []).append(f"**{plain(to.name)}**: {text}")

    def may_notice(self, user_id: int) -> bool:
        return self._notices_a_minute.allows(user_id)

    def remove(self, message: discord.Message) -> None:
        self._tasks.start(self._remove(message), f"Removing a post in channel {message.channel.id}")

    async def _remove(self, message: discord.Message) -> None:
        self._budget.note_request()
        with if_possible():
            await message.delete()

    async def _send_notices(self, channel_id: int) -> None:
        try:
            while notices := self._notices[channel_id]:
                self._notices[channel_id] = []
                with if_possible():
                    await self.send(channel_id, Post(fitted(notices, 1900, "-# And {} more.")))
        finally:
            del self._notices[channel_id]
