"""Sends, edits and removes public messages.

A message goes as a command's response if it can, or else to the channel.
"""

from __future__ import annotations

import hashlib
import logging
import secrets
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime

import discord

from triadbot.chat.failures import UNKNOWN_MESSAGE, if_possible, reaching_discord
from triadbot.chat.ids import Recent, time_of_edit
from triadbot.chat.interaction import Interaction
from triadbot.chat.limiter import waiting_at_most
from triadbot.chat.post import KeptPictures, Post
from triadbot.chat.words import in_parts, plain
from triadbot.language import tr
from triadbot.play.display import Gone, GoneError
from triadbot.play.limits import NOTICES_A_MINUTE, Allowance
from triadbot.play.tasks import Clock, Tasks
from triadbot.store.records import Player

log = logging.getLogger(__name__)

_EDIT_WAITS_SECONDS = 5
_MOST_MESSAGES_OF_NOTICES = 2
_LOST_CHANNELS_KEPT = 20_000


@dataclass(frozen=True, slots=True)
class _Notice:
    text: str
    sent: Callable[[int], None]


class Sender:
    def __init__(self, client: discord.Client, clock: Clock, tasks: Tasks) -> None:
        self._client, self._clock, self.tasks = client, clock, tasks
        self.database_id = ""
        """The database's id is part of every nonce. It is set once the database is open."""
        self.pictures = KeptPictures()
        self._notices: dict[int, list[_Notice]] = {}
        self._notices_a_minute = Allowance(clock, NOTICES_A_MINUTE)
        self._lost_channels: Recent[int, int] = Recent(_LOST_CHANNELS_KEPT)
        """This maps each channel of a server that the bot has left to that server."""

    def note_left(self, guild: discord.Guild) -> None:
        """Stops all sends and edits in a server that the bot has left, until the bot is added to it again."""
        for channel in (*guild.channels, *guild.threads):
            self._lost_channels[channel.id] = guild.id

    async def send(
        self, channel_id: int, post: Post, nonce: str | None = None, interaction: Interaction | None = None
    ) -> int:
        """Sends a message and returns its id. Raises UndeliveredError or GoneError.

        `nonce` is any text that names this message in its channel. Another try with it is safe, even after a restart.
        """
        post = await post.drawn()
        if interaction and interaction.is_fresh:
            try:
                return await interaction.say(post, public=True)
            except GoneError:
                interaction.drop()
        channel = self._channel(channel_id)
        with reaching_discord():
            try:
                message = await channel.send(**post.arguments(), nonce=self._nonce(channel_id, nonce))
            except discord.NotFound as error:
                if error.code != UNKNOWN_MESSAGE:
                    raise
                # An earlier try got through, and someone has deleted it.
                return discord.utils.time_snowflake(datetime.fromtimestamp(self._clock.now() / 1000, UTC))
        self.note_sent(message, post)
        return message.id

    def note_sent(self, message: discord.Message, post: Post) -> None:
        """Remembers a new message's attachments for later edits, and repeats a role's mention that Discord dropped."""
        self.pictures.note(message)
        if message.flags.failed_to_mention_some_roles_in_thread and post.notify:
            self.tasks.start(self._mention_again(message, post.notify), f"A mention in thread {message.channel.id}")

    async def edit(self, channel_id: int, message_id: int, post: Post, *, same_pictures: bool = False) -> int:
        """Edits a message and returns the edit's timestamp. Raises GoneError if the message can't be edited."""
        post, keep = await post.drawn(), self.pictures.on(message_id) if same_pictures else ()
        message = self._channel(channel_id).get_partial_message(message_id)
        with reaching_discord(), waiting_at_most(_EDIT_WAITS_SECONDS):
            try:
                edited = await self.pictures.edit(message_id, keep, lambda kept: message.edit(**post.changes(kept)))
            except discord.RateLimited as error:
                # Edits of a message over an hour old have a limit of their own.
                raise GoneError("Discord takes no more edits of that message for now") from error
        return time_of_edit(edited)

    def notice(self, channel_id: int, to: Player, text: str, sent: Callable[[int], None] = lambda _id: None) -> None:
        """Sends a short reply to something typed, and calls `sent` with its id.

        Waiting replies are joined into one message. A person who is over their limit of replies gets no reply.
        """
        if self.may_notice(to.user_id or 0):
            if channel_id not in self._notices:
                self.tasks.start(self._send_notices(channel_id), f"A notice in channel {channel_id}")
            self._notices.setdefault(channel_id, []).append(_Notice(f"**{plain(to.name)}**: {text}", sent))

    def may_notice(self, user_id: int) -> bool:
        return self._notices_a_minute.allows(user_id)

    def remove(self, message: discord.Message, then: Callable[[bool], None] = lambda _stays: None) -> None:
        """Removes a message in the background.

        Afterwards, `then` is called with True if Discord forbade the removal, or with False if the message was removed.
        """
        self.tasks.start(self._remove(message, then), f"Removing a post in channel {message.channel.id}")

    def _channel(self, channel_id: int) -> discord.PartialMessageable:
        # Discord would refuse the request, and count the refusal toward a ban.
        if (guild_id := self._lost_channels.get(channel_id)) and not self._client.get_guild(guild_id):
            raise GoneError(Gone.NOT_IN_THE_SERVER)
        return self._client.get_partial_messageable(channel_id)

    def _nonce(self, channel_id: int, name: str | None) -> str:
        # Discord compares nonces over all that the bot has sent, and a new database numbers its games from 1 again.
        whole = f"{self.database_id} {channel_id} {name or secrets.token_hex()}"
        return hashlib.blake2s(whole.encode(), digest_size=12).hexdigest()

    async def _remove(self, message: discord.Message, then: Callable[[bool], None]) -> None:
        with if_possible():
            try:
                with reaching_discord():
                    await message.delete()
            except GoneError as error:
                if isinstance(error.__cause__, discord.Forbidden):
                    then(True)
            else:
                then(False)

    async def _mention_again(self, message: discord.Message, notify: discord.AllowedMentions) -> None:
        """Mentions a role in the thread's parent channel, since the role was too large to notify in the thread.

        If the bot can't do that, it says in the thread that not everyone was notified.
        """
        thread, nonce = self._client.get_channel(message.channel.id), f"mention {message.id}"
        roles = " ".join(f"<@&{each}>" for each in message.raw_role_mentions) or "@everyone"
        log.warning("Discord did not notify all of a role in thread %s, as the role is too large", message.channel.id)
        # A private thread is not to be announced, and a forum takes no plain message.
        parent = thread.parent if isinstance(thread, discord.Thread) and not thread.is_private() else None
        with if_possible():
            if isinstance(parent, discord.TextChannel) and parent.permissions_for(parent.guild.me).send_messages:
                text = tr("{roles} There is a new post in {thread}.", roles=roles, thread=f"<#{message.channel.id}>")
                await self.send(parent.id, Post(text, notify=notify), nonce)
            else:
                text = tr(
                    "-# {roles} is too large for Discord to notify in a thread or a forum. "
                    "To reach everyone who has it, use a text channel.",
                    roles=roles,
                )
                await self.send(message.channel.id, Post(text, silent=True), nonce)

    async def _send_notices(self, channel_id: int) -> None:
        try:
            while notices := self._notices[channel_id]:
                self._notices[channel_id] = []
                with if_possible():
                    for part in in_parts((each.text for each in notices), 1900)[:_MOST_MESSAGES_OF_NOTICES]:
                        message_id = await self.send(channel_id, Post(part, silent=True))
                        for sent in {each.sent for each in notices}:
                            sent(message_id)
        finally:
            del self._notices[channel_id]
