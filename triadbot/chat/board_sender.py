"""Reaches a private game's player unseen: through their last command or press while its token lasts, and then by DM."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace

import discord

from triadbot.chat.boards import Board, Boards
from triadbot.chat.failures import if_possible, reaching_discord
from triadbot.chat.gateway import ChannelEvents
from triadbot.chat.ids import time_of
from triadbot.chat.interaction import Interaction, Pressed
from triadbot.chat.post import Post
from triadbot.chat.sender import Sender
from triadbot.game.actions import SECOND
from triadbot.language import tr
from triadbot.play.clock import Clock
from triadbot.play.display import Delivery, GoneError, News, OutOfReachError
from triadbot.play.live import LiveGame
from triadbot.play.settings import Languages
from triadbot.store.records import Place

_LOOKED_THROUGH = 30
# discord.py waits at least this long before it sends a follow-up again.
_MAY_HAVE_BEEN_RESENT = SECOND


class PrivateReplies:
    def __init__(
        self, client: discord.Client, clock: Clock, languages: Languages, sender: Sender, boards: Boards
    ) -> None:
        self._languages = languages
        self._client, self._clock, self._sender, self._boards = client, clock, sender, boards

    async def send(
        self, game: LiveGame, place: Place, post: Post, nonce: str | None = None, interaction: Interaction | None = None
    ) -> int:
        """Returns the message's id. Raises UndeliveredError, or OutOfReachError if there is no way."""
        player, board = game.record.players[0], self._boards[game]
        board.token = interaction or board.token
        token = board.token_at(self._clock.now())
        token = token if token and token.place == place else None
        with suppress(GoneError):
            if place.is_dm:
                return await self._sender.send(place.channel_id, post, nonce, token)
            if token:
                return await token.say(post)
        if not place.without_bot:
            with suppress(GoneError):
                with reaching_discord():
                    dm = await self._client.create_dm(discord.Object(player.user_id or 0))
                return await self._sender.send(dm.id, post, nonce)
            with self._languages.in_channel(place.guild_id):
                unreachable = tr("I can't answer you privately just now. Use `/daily` to see how your run stands.")
            self._sender.notice(place.channel_id, player, unreachable)
        raise OutOfReachError


@dataclass(frozen=True, slots=True)
class BoardChange:
    """What a board is to become."""

    post: Post
    anew: bool = False
    """Whether it needs a new message, even if nothing has been posted below the board."""
    same_pictures: bool = False


@dataclass(frozen=True, slots=True)
class BoardSender:
    client: discord.Client
    clock: Clock
    sender: Sender
    private: PrivateReplies
    channels: ChannelEvents

    async def send(self, game: LiveGame, board: Board, news: News, change: BoardChange) -> Delivery:
        for number, earlier in enumerate(change.post.before):
            if (nonce := f"{news.nonce}.before.{number}") not in board.sent_before:
                part = BoardChange(as_silent(await earlier.drawn()), anew=True)
                await self._send_one(game, board, replace(news, nonce=nonce), part)
                board.sent_before.add(nonce)
        delivery = await self._send_one(game, board, news, replace(change, post=replace(change.post, before=())))
        board.sent_before.clear()
        return delivery

    async def _send_one(self, game: LiveGame, board: Board, news: News, change: BoardChange) -> Delivery:
        interaction = news.reply if isinstance(news.reply, Interaction) else None
        if interaction and not game.format.private and interaction.place.channel_id != game.record.place.channel_id:
            interaction = None
        if news.keys_only:
            return await self._show_keys(game, board, news, interaction, change)
        # A private game can be played from anywhere, and its player looks where they have just typed.
        has_moved = game.format.private and not interaction and board.token and board.token.place != news.place
        # Follow-ups are few where the bot is no member, so a new grid is an edit there, unless it must notify.
        is_edit = not change.anew or (game.record.place.without_bot and change.post.silent)
        if is_edit and not board.is_opening and not has_moved:
            if board.news is None and not interaction and _is_echoed(game) and not _was_typed(game, news):
                board.message_id = await self._board_from_before_a_restart(game, change.post)
            # A board that is deleted, archived or too old takes no edit, and is posted again.
            with suppress(GoneError):
                if delivery := await self._edit(game, board, news, interaction, change):
                    return delivery
        if game.format.private:
            message_id = await self.private.send(game, news.place, change.post, news.nonce, interaction)
        else:
            message_id = await self._post(game, board, news, interaction, change.post)
        board.message_id, board.is_opening = message_id, False
        return Delivery(time_of(message_id), _is_echoed(game))

    async def recent(self, game: LiveGame, among: int = _LOOKED_THROUGH) -> list[discord.Message]:
        """The bot's own among the newest messages of a game's channel, the newest first, if it may read them."""
        place = game.record.place
        if not place.without_bot:
            with if_possible():
                history = self.client.get_partial_messageable(place.channel_id).history(limit=among)
                return [message async for message in history if message.author == self.client.user]
        return []

    async def _board_from_before_a_restart(self, game: LiveGame, post: Post) -> int | None:
        """Its id, if it is still the channel's last message."""
        for message in await self.recent(game, among=1):
            if post.looks_like(message):
                self.sender.pictures.note(message)
                return message.id
        return None

    async def _show_keys(
        self, game: LiveGame, board: Board, news: News, press: Interaction | None, change: BoardChange
    ) -> Delivery:
        """On the keypad that is being used, wherever it is: it must not move in the middle of a call."""
        if not press or not press.pressed:
            delivery = None if board.is_opening else await self._edit(game, board, news, None, change)
            return delivery or Delivery(self.clock.now())
        is_board = press.pressed.id == board.message_id
        if not is_board and not _has_the_keypad_of(press.pressed, change.post):
            return Delivery(self.clock.now())
        await press.update(change.post, same_pictures=change.same_pictures or not is_board)
        board.token = press if is_board or game.format.private else board.token
        return Delivery(self.clock.now())

    async def _edit(
        self, game: LiveGame, board: Board, news: News, interaction: Interaction | None, change: BoardChange
    ) -> Delivery | None:
        """None if only a new message will do."""
        post, same_pictures, place = change.post, change.same_pictures, game.record.place
        if interaction:
            pressed = interaction.pressed
            if not pressed or not (pressed.id == board.message_id or _is_a_keypad_of(game, pressed)):
                return None
            # The keypad that is pressed becomes the board after a restart, and where the bot sees no posts below it.
            is_board = pressed.id == (board.message_id or pressed.id) and not self._is_buried(place, pressed.id)
            if is_board or not _is_echoed(game):
                same_pictures &= pressed.id == board.message_id
                at = await interaction.update(post, same_pictures=same_pictures)
                board.message_id, board.token = pressed.id, interaction
                return Delivery(at, _is_echoed(game))
        if not board.message_id or self._is_buried(news.place if game.format.private else place, board.message_id):
            return None
        if token := board.token_at(self.clock.now()):
            with suppress(GoneError):
                return Delivery(await token.edit(board.message_id, post, same_pictures=same_pictures), _is_echoed(game))
        if not _is_echoed(game):
            return None
        at = await self.sender.edit(place.channel_id, board.message_id, post, same_pictures=same_pictures)
        return Delivery(at, echoed=True)

    async def _post(self, game: LiveGame, board: Board, news: News, interaction: Interaction | None, post: Post) -> int:
        place = game.record.place
        if interaction and interaction.is_fresh:
            try:
                message_id = await interaction.say(post, public=True)
                board.token = interaction
                return message_id
            except GoneError:
                interaction.drop()
                interaction = None
        # A follow-up has no nonce, so it is kept for where it saves a request: the games that are played by keypad.
        by_keypad = not news.state.watches_posts and not _was_typed(game, news)
        token = interaction or board.token_at(self.clock.now())
        if token and (place.without_bot or (by_keypad and not news.retry)):
            with suppress(GoneError):
                message_id = await self._follow_up(game, board, token, post)
                board.token = token
                return message_id
        if place.without_bot:
            board.token = None
            raise OutOfReachError
        if token and by_keypad and (copies := await self._copies(game, board, post)):
            self.sender.pictures.note(copies[0])
            await self.sender.edit(place.channel_id, copies[0].id, post, same_pictures=True)
            return copies[0].id
        board.token = None
        return await self.sender.send(place.channel_id, post, news.nonce)

    async def _follow_up(self, game: LiveGame, board: Board, token: Interaction, post: Post) -> int:
        began = self.clock.now()
        message_id = await token.say(post, public=True)
        if self.clock.now() - began >= _MAY_HAVE_BEEN_RESENT:
            for copy in await self._copies(game, board, post):
                if copy.id != message_id:
                    self.sender.remove(copy)
        return message_id

    async def _copies(self, game: LiveGame, board: Board, post: Post) -> list[discord.Message]:
        """Follow-ups that got through, though Discord's receipt for them did not."""
        newer = (each for each in await self.recent(game) if each.id > (board.message_id or 0))
        return [each for each in newer if post.looks_like(each)]

    def _is_buried(self, place: Place, message_id: int) -> bool:
        return not place.without_bot and self.channels.newest(place.channel_id) > message_id


def _is_echoed(game: LiveGame) -> bool:
    return not game.format.private and not game.record.place.without_bot


def _was_typed(game: LiveGame, news: News) -> bool:
    return not news.reply and bool(news.entries) and game.record.lines[news.lines - 1].source is not None


def _is_a_keypad_of(game: LiveGame, message: Pressed) -> bool:
    routes = (route.split(":")[:2] for route in message.routes())
    return any(route in (["key", str(game.id)], ["go_on", str(game.id)]) for route in routes)


def _has_the_keypad_of(message: Pressed, post: Post) -> bool:
    first_key = next((button.route for row in post.buttons for button in row), None)
    return first_key in message.routes()


def as_silent(post: Post) -> Post:
    """A game's message is silent unless it is meant to notify someone."""
    return replace(post, silent=post.notify is None)
