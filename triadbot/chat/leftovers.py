"""Deletes or shortens a public game's old messages, so that its channel has one live board however much people talk.

The ids of a board's messages are stored, so an old board goes after a restart too. A message is changed through the
token of an interaction where there is one, since that spends none of the bot's requests. Tidying runs in the
background, and no game depends on it.
"""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import discord

from triadbot.chat.failures import reaching_discord
from triadbot.chat.interaction import Interaction
from triadbot.chat.lookups import is_bots_thread
from triadbot.chat.post import Post
from triadbot.chat.sender import Sender
from triadbot.chat.words import lines
from triadbot.play.display import GoneError, UndeliveredError
from triadbot.play.tasks import Clock, Urgency, with_urgency
from triadbot.retries import Tries
from triadbot.store import games
from triadbot.store.database import Database
from triadbot.store.engines import StoreError
from triadbot.store.records import Record

_MOST_TRIES = 5
_MOST_REPLIES_REMOVED = 50


@dataclass(slots=True)
class _Message:
    id: int
    token: Interaction | None = None
    """This is an interaction that made or updated the message, whose token can therefore edit or delete it."""
    post: Post | None = None
    """This is the content of an opening post, if it is known."""


class Leftovers:
    """Tracks one game's messages, and removes or trims those that are out of date.

    It holds no reference to the game, so that both can be freed from memory.
    """

    def __init__(self, record: Record, client: discord.Client, db: Database, clock: Clock, sender: Sender) -> None:
        self._game_id, self._place = record.id, record.place
        self._client, self._db, self._clock, self._sender = client, db, clock, sender
        self._board = [_Message(each) for each in record.board_ids]
        self._opening = _Message(record.opening_id) if record.opening_id else None
        self._replies: list[_Message] = []
        self._leaving: set[int] = set()
        self._stored = set(record.board_ids), record.opening_id

    def in_own_thread(self) -> bool:
        """Says whether the game is in a thread that the bot made.

        A channel that is not in the cache counts as such a thread, since archived threads are not cached.
        """
        if not self._place.guild_id:
            return False
        channel = self._client.get_channel(self._place.channel_id)
        return not channel or is_bots_thread(channel)

    def note_opening(self, message_id: int, token: Interaction | None, post: Post) -> None:
        self._opening = _Message(message_id, token, post)
        self._run([])

    async def note_press(self, press: Interaction) -> None:
        """Keeps a press on the opening post for editing that post later, if no earlier token can still do so.

        It also acknowledges the press, since a token whose first response is a new message can't edit the post.
        """
        opening = self._opening
        if opening and press.pressed and press.pressed.id == opening.id and not self._token_for(opening):
            await press.acknowledge()
            opening.token = press

    def note_reply(self, message_id: int) -> None:
        """Remembers the bot's reply to a typed message, so that the reply is removed when the game ends."""
        if not self.in_own_thread():
            self._replies = [*self._replies, _Message(message_id)][-_MOST_REPLIES_REMOVED:]

    def note_deletion(self, message_id: int) -> None:
        self._board = [each for each in self._board if each.id != message_id]

    def keep_board(self) -> None:
        """Forgets the present board's messages, so that they are never removed or shortened."""
        self._board = []

    def note_board(
        self, ids: Sequence[int], token: Interaction | None, *, fold_to: str, begun: bool, over: bool
    ) -> None:
        """Notes that the messages `ids` are the board now, and cleans up the game's older messages in the background.

        The old board is removed, or is cut down to the text `fold_to` if there is any. Once a match has `begun`, its
        opening post loses its buttons. A board that shows a game as `over` stays for good.
        """
        old = [each for each in self._board if each.id not in ids]
        self._board = [] if over else [_Message(each, token) for each in ids]
        jobs = [partial(self._edit, old.pop(), Post(fold_to))] if old and fold_to else []
        if over:
            old, self._replies = old + self._replies, []
        self._leaving |= {each.id for each in old}
        jobs += [partial(self._remove, each) for each in old]
        if self._opening and (begun or over):
            jobs.append(partial(self._close_opening, self._opening))
            self._opening = None
        self._run(jobs)

    def _run(self, jobs: Sequence[Callable[[], Awaitable[None]]]) -> None:
        if jobs or self._to_store() != self._stored:
            self._sender.tasks.start(self._tidy(jobs), f"Tidying game {self._game_id}")

    async def _tidy(self, jobs: Sequence[Callable[[], Awaitable[None]]]) -> None:
        await self._store()
        for job in jobs:
            async for _ in Tries(most=_MOST_TRIES):
                with suppress(UndeliveredError), with_urgency(Urgency.AGENDA):
                    with suppress(GoneError):
                        await job()
                    break
        await self._store()

    def _to_store(self) -> tuple[set[int], int | None]:
        return self._leaving | {each.id for each in self._board}, self._opening.id if self._opening else None

    async def _store(self) -> None:
        if (ids := self._to_store()) != self._stored:
            self._stored = ids
            # If this is lost and the bot restarts, an old board stays.
            with suppress(StoreError):
                await self._db.write(games.note_messages, self._game_id, *ids)

    def _token_for(self, message: _Message) -> Interaction | None:
        return message.token if message.token and message.token.is_usable_at(self._clock.now()) else None

    def _by_bot(self, message: _Message) -> discord.PartialMessage:
        if self._place.without_bot:
            raise GoneError("the bot is not in that chat")
        return self._client.get_partial_messageable(self._place.channel_id).get_partial_message(message.id)

    async def _remove(self, message: _Message) -> None:
        try:
            if token := self._token_for(message):
                with suppress(GoneError):
                    await token.delete(message.id)
                    return
            with reaching_discord():
                await self._by_bot(message).delete()
        finally:
            self._leaving.discard(message.id)

    async def _edit(self, message: _Message, post: Post, *, same_pictures: bool = False) -> None:
        if token := self._token_for(message):
            with suppress(GoneError):
                await token.edit(message.id, post, same_pictures=same_pictures)
                return
        if not self._place.without_bot:
            await self._sender.edit(self._place.channel_id, message.id, post, same_pictures=same_pictures)

    async def _close_opening(self, opening: _Message) -> None:
        """Removes an opening post's buttons and its lines with a Discord timestamp, such as the deadline for Ready."""
        if not (post := opening.post):
            with reaching_discord():
                message = (opening.token and opening.token.raw.message) or await self._by_bot(opening).fetch()
            self._sender.pictures.note(message)
            post = Post(message.content)
        text = lines(*(line for line in post.text.splitlines() if "<t:" not in line))
        await self._edit(opening, replace(post, text=text, buttons=()), same_pictures=True)
