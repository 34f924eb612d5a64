"""Keeps each game's board, the one message that shows it, up to date on Discord.

A board is reached in one of two ways, which is chosen once for each game. A `ChannelBoard` is public and stays in its
channel. A `PrivateBoard` is seen only by its player, and follows them from place to place.

Either is edited while it is the last message where it is, and is otherwise posted again. The old message of a
public board then goes: see `leftovers.py`. An interaction's token is used where it can be, since that spends none of
the bot's requests. Nothing here is stored, so a restart loses it.
"""

from __future__ import annotations

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

import discord

from triadbot.chat.failures import if_possible, reaching_discord
from triadbot.chat.gateway import GatewayCheck
from triadbot.chat.ids import time_of
from triadbot.chat.interaction import Interaction, Pressed
from triadbot.chat.leftovers import Leftovers
from triadbot.chat.permissions import may_remove_in
from triadbot.chat.post import Attachment, Drawing, Post
from triadbot.chat.presenter import Keys, Presenter, ShownRefusal
from triadbot.chat.sender import Sender
from triadbot.game.actions import SECOND, Ending, Entry, Refusal
from triadbot.game.formats.format import AnyFormat
from triadbot.play.display import Delivery, GoneError, News, OutOfReachError, UndeliveredError
from triadbot.play.live import LiveGame
from triadbot.play.settings import Languages
from triadbot.play.tasks import Clock, Urgency, with_urgency
from triadbot.store.database import Database
from triadbot.store.records import Place, Player, Record

_LOOKED_THROUGH = 30
# discord.py waits at least this long before it sends a follow-up again.
_MAY_HAVE_BEEN_RESENT = SECOND


@dataclass(eq=False)
class Boards:
    """Holds a `Board` for each live game. It is made on the first `boards[game]`, and is freed with the game."""

    client: discord.Client
    db: Database
    clock: Clock
    languages: Languages
    sender: Sender
    gateway: GatewayCheck
    presenters: dict[AnyFormat, Presenter[Any]] = field(default_factory=dict)
    _boards: WeakKeyDictionary[LiveGame, Board] = field(default_factory=WeakKeyDictionary)

    def __getitem__(self, game: LiveGame) -> Board:
        if game not in self._boards:
            kind: type[Board] = PrivateBoard if game.format.audience.follows_player else ChannelBoard
            self._boards[game] = kind(self, game.record)
        return self._boards[game]


@dataclass(frozen=True, slots=True)
class BoardChange:
    post: Post
    anew: bool = False
    """If true, the board needs a new message, even if nothing has been posted below it."""
    same_pictures: bool = False


class Board(ABC):
    """Remembers what one game's board shows, and changes it.

    A board holds no reference to its game, so that both can be freed from memory.
    """

    _is_public = False
    """This is true if the board is an ordinary channel message, which the bot's own token can edit."""

    def __init__(self, boards: Boards, record: Record) -> None:
        self._client, self._clock, self._languages = boards.client, boards.clock, boards.languages
        self._sender, self._gateway = boards.sender, boards.gateway
        self.presenter = boards.presenters[record.format]
        self.leftovers = Leftovers(record, boards.client, boards.db, boards.clock, boards.sender)
        self.message_id: int | None = None
        self.is_opening = False
        """This is true while the message is a match's opening post, which lists the rules and never shows a grid."""
        self.pictures: Sequence[Drawing] | None = None
        """These are the drawings on the board now, or None if they are not known, as after a restart."""
        self.verdicts: Sequence[Entry] = ()
        """These are the calls whose verdicts are on the board now."""
        self.news: str | None = None
        """This is the text of the news on the board now. It is reused when only the pressed keys change."""
        self.refusals: dict[int, ShownRefusal] = {}
        """This maps each person's id to their latest refused press that the board shows."""
        self.notes: list[str] = []
        """These remarks go above the next board."""
        self.keys: dict[int, Keys] = {}
        """This maps each person's id to the number keys that they have pressed toward a call."""
        self.lapse_timer: asyncio.TimerHandle | None = None
        self.shown: Post | None = None
        """This is the post in the board's message now, or None if it is not known, as after a restart."""
        self._changing = asyncio.Lock()
        self._token: Interaction | None = None
        self._sent_before: dict[str, int] = {}
        self._ids_before: list[int] = []
        self._refused: dict[tuple[int, Refusal | None], int] = {}
        self._drawn: tuple[Sequence[Drawing], Sequence[Attachment]] = ((), ())
        self._ahead: tuple[Sequence[Drawing], asyncio.Task[Post]] | None = None

    @property
    def token(self) -> Interaction | None:
        """Returns the newest interaction that made or updated the board, for as long as its token can be used."""
        return self._token if self._token and self._token.is_usable_at(self._clock.now()) else None

    @property
    def message_ids(self) -> list[int]:
        """Returns the ids of the board's messages. A game with several grids has one for each."""
        return [*self._ids_before, self.message_id] if self.message_id else []

    def note_refusal(self, user_id: int, turn: int, refusal: Refusal | None) -> bool:
        """Returns whether this is the person's first refused call for this reason in this turn, and remembers it.

        It lets the bot explain each refusal only once. Pass None as `refusal` for a spectator.
        """
        is_new = self._refused.get((user_id, refusal)) != turn
        self._refused[user_id, refusal] = turn
        return is_new

    async def draw(self, post: Post) -> Post:
        """Returns the post with its pictures drawn. A grid is drawn only once for as long as it stays on show."""
        if post.drawings != self._drawn[0]:
            drawn = self._ahead[1] if self._ahead and self._ahead[0] == post.drawings else post.drawn()
            self._drawn = post.drawings, (await drawn).attachments
        return replace(post, drawings=(), attachments=self._drawn[1])

    def draw_ahead(self, post: Post) -> None:
        """Starts to draw the pictures that the next board is likely to have."""
        if post.upcoming and not (self._ahead and self._ahead[0] == post.upcoming):
            self._ahead = post.upcoming, asyncio.create_task(Post("", post.upcoming).drawn())

    async def send(self, game: LiveGame, news: News, change: BoardChange) -> Delivery:
        """Sends a change of the board to Discord, after any messages that must come before it.

        If this fails and is called again, the messages that were already sent are skipped.
        """
        async with self._changing:
            post = replace(change.post, before=(), same_buttons=self._has_the_buttons_of(game, news, change.post))
            self.shown = None
            for number, earlier in enumerate(change.post.before):
                if (nonce := f"{news.nonce}.before.{number}") not in self._sent_before:
                    part = BoardChange(as_silent(await earlier.drawn()), anew=True)
                    await self._send_one(game, replace(news, nonce=nonce), part)
                    self._sent_before[nonce] = self.message_id or 0
            delivery = await self._send_one(game, news, replace(change, post=post))
            self.shown, self._ids_before, self._sent_before = post, list(self._sent_before.values()), {}
        return delivery

    def _has_the_buttons_of(self, game: LiveGame, news: News, post: Post) -> bool:
        """Says whether the news comes from a press on the board, and the board has this post's buttons already."""
        # Another process may have changed a private board.
        press = self._interaction(game, news) if self._is_public else None
        is_on_the_board = press and press.pressed and press.pressed.id == self.message_id
        return bool(is_on_the_board and self.shown and self.shown.buttons == post.buttons and not post.before)

    async def recent(self, game: LiveGame, news: News, among: int = _LOOKED_THROUGH) -> list[discord.Message]:
        """Returns the bot's messages among the last `among` in the game's channel, newest first.

        The list is empty if the bot can't read the channel.
        """
        place = game.record.place
        if not place.without_bot and not game.is_secret_in(news.place):
            with if_possible():
                history = self._client.get_partial_messageable(place.channel_id).history(limit=among)
                return [message async for message in history if message.author == self._client.user]
        return []

    async def has_heard(self, game: LiveGame, until: int) -> bool:
        """Returns whether the bot has received everything that the players did before the time `until`."""
        return await self._gateway.confirm(game.record.place.guild_id, until, partial(self._edit_unchanged, game))

    async def _edit_unchanged(self, game: LiveGame) -> bool:
        """Edits a public board without changing it, and returns whether the edit was made.

        Discord then sends the bot an event for the edit, which proves that the server's events are arriving.
        """
        async with self._changing:
            if self._is_public and self.message_id and self.shown:
                with suppress(GoneError, UndeliveredError), with_urgency(Urgency.TURN):
                    await self._edit_in_place(game.record.place, self.message_id, self.shown, same_pictures=True)
                    return True
        return False

    def may_tell(self, news: News) -> bool:
        return True

    def allows_typed_calls(self, channel_id: int) -> bool:
        """Returns whether a call may be typed in this channel of a server."""
        return True

    @abstractmethod
    def follow(self, interaction: Interaction) -> None:
        """Notes a player's newest command or press, so that a private board can be shown where the player now is."""

    @abstractmethod
    def tidy(self, news: News, ids: Sequence[int], fold_to: str = "") -> None:
        """Removes a public game's old board, now that the messages `ids` show the game.

        If `fold_to` is given, the old board is edited down to that text instead.
        """

    @abstractmethod
    def note_deletion(self, message_id: int) -> bool:
        """Notes that a message was deleted, and returns whether the board must be posted again."""

    @abstractmethod
    async def notice(self, game: LiveGame, place: Place, to: Player, text: str) -> None:
        """Sends a player a short reply to what they typed. The reply is private if the board is private."""

    @abstractmethod
    def _may_become_the_board(self, game: LiveGame, news: News, pressed_id: int) -> bool:
        """Returns whether to show the news on the game's message that was pressed, and make that the board."""

    @abstractmethod
    def _place(self, game: LiveGame, news: News) -> Place:
        """Returns where to show the board: the game's channel, or for a private game wherever the news came from."""

    @abstractmethod
    def _interaction(self, game: LiveGame, news: News) -> Interaction | None:
        """Returns the command or press that caused the news, if the board may be sent as its response."""

    @abstractmethod
    async def _find(self, game: LiveGame, news: News, post: Post) -> bool:
        """Returns whether to try editing the board before posting a new one.

        A public board whose message id was lost in a restart first looks for that message.
        """

    @abstractmethod
    async def _post(self, game: LiveGame, news: News, post: Post) -> int:
        """Sends the board as a new message, and returns its id."""

    async def _send_one(self, game: LiveGame, news: News, change: BoardChange) -> Delivery:
        interaction = self._interaction(game, news)
        if news.keys_only:
            return await self._show_keys(game, news, interaction, change)
        # Follow-ups are few where the bot is no member, so a new grid is an edit there, unless it must notify.
        is_edit = not change.anew or (game.record.place.without_bot and change.post.silent)
        if is_edit and not self.is_opening and await self._find(game, news, change.post):
            # A board that is deleted, archived or too old takes no edit, and is posted again.
            with suppress(GoneError):
                if (at := await self._edit(game, news, interaction, change)) is not None:
                    return Delivery(at, self._is_public)
        self.message_id, self.is_opening = await self._post(game, news, change.post), False
        return Delivery(time_of(self.message_id), self._is_public)

    async def _show_keys(self, game: LiveGame, news: News, press: Interaction | None, change: BoardChange) -> Delivery:
        """Shows which keys are pressed, by editing the keypad's message where it is.

        A new message would move the keypad in the middle of a call.
        """
        if not press or not press.pressed:
            if not self.is_opening and (at := await self._edit(game, news, None, change)) is not None:
                return Delivery(at, self._is_public)
        elif press.pressed.id == self.message_id:
            await press.update(change.post, same_pictures=change.same_pictures)
            self._token = press
        elif self._is_public and self.message_id:
            # The keypad that was pressed is on its way out, so the keys are shown on the one that has replaced it.
            await press.acknowledge()
            await self._edit(game, news, None, change)
        elif _has_the_keypad_of(press.pressed, change.post):
            await press.update(change.post, same_pictures=True)
            self.follow(press)
        return Delivery(self._clock.now())

    async def _edit(self, game: LiveGame, news: News, press: Interaction | None, change: BoardChange) -> int | None:
        """Edits the board and returns the edit's timestamp. Returns None if the board must be posted again instead."""
        post, same_pictures, place = change.post, change.same_pictures, self._place(game, news)
        if press:
            pressed = press.pressed
            if not pressed or not (pressed.id == self.message_id or _is_a_keypad_of(game, pressed)):
                return None
            if self._may_become_the_board(game, news, pressed.id):
                at = await press.update(post, same_pictures=same_pictures and pressed.id == self.message_id)
                self.message_id, self._token = pressed.id, press
                return at
        if not self.message_id or self._must_move(place, news, self.message_id):
            return None
        return await self._edit_in_place(place, self.message_id, post, same_pictures=same_pictures)

    async def _edit_in_place(self, place: Place, message_id: int, post: Post, *, same_pictures: bool) -> int | None:
        if token := self.token:
            with suppress(GoneError):
                return await token.edit(message_id, post, same_pictures=same_pictures)
        if not self._is_public:
            return None
        return await self._sender.edit(place.channel_id, message_id, post, same_pictures=same_pictures)

    def _must_move(self, place: Place, news: News, message_id: int) -> bool:
        if place.without_bot or (self.presenter.stays and not news.entries):
            return False
        return self._gateway.channels.newest(place.channel_id) > message_id


class ChannelBoard(Board):
    """A board that everyone in the game's channel sees."""

    def __init__(self, boards: Boards, record: Record) -> None:
        super().__init__(boards, record)
        self._is_public = not record.place.without_bot

    def follow(self, interaction: Interaction) -> None:
        pass

    def tidy(self, news: News, ids: Sequence[int], fold_to: str = "") -> None:
        if self._keeps_old_board(news):
            self.leftovers.keep_board()
        begun, over = not news.state.is_waiting, news.state.ending is not None
        self.leftovers.note_board(ids, self.token, fold_to=fold_to, begun=begun, over=over)

    def _keeps_old_board(self, news: News) -> bool:
        """Says whether to leave the previous board whole in a match's own thread, so the match can be read later.

        Each round's last board is left. In a format that posts each change as a new message, so is the board that first
        showed the grid, and the others are cut down to their news.
        """
        if news.deals_before <= 0 or not self.leftovers.in_own_thread():
            return False
        return news.state.deals > news.deals_before or not (self.presenter.edits or self.news)

    def note_deletion(self, message_id: int) -> bool:
        self.leftovers.note_deletion(message_id)
        if message_id != self.message_id:
            return False
        self.message_id = self._token = None
        return True

    async def notice(self, game: LiveGame, place: Place, to: Player, text: str) -> None:
        self._sender.notice(place.channel_id, to, text, self.leftovers.note_reply)

    def _may_become_the_board(self, game: LiveGame, news: News, pressed_id: int) -> bool:
        # After a restart the board is not known, so any of the game's keypads will do.
        return pressed_id == (self.message_id or pressed_id) and not self._must_move(
            game.record.place, news, pressed_id
        )

    def _place(self, game: LiveGame, news: News) -> Place:
        return game.record.place

    def _interaction(self, game: LiveGame, news: News) -> Interaction | None:
        reply, channel_id = news.reply, game.record.place.channel_id
        return reply if isinstance(reply, Interaction) and reply.place.channel_id == channel_id else None

    async def _find(self, game: LiveGame, news: News, post: Post) -> bool:
        if self.presenter.stays and not self.message_id and game.record.board_ids:
            self.message_id = max(game.record.board_ids)
            return True
        # After a restart the channel's last message may still be the board, unless someone has just typed or pressed.
        is_prompted = self._interaction(game, news) or _was_typed(game, news)
        if self.news is None and self._is_public and not is_prompted:
            last = next((each for each in await self.recent(game, news, among=1) if post.looks_like(each)), None)
            self.message_id = last.id if last else None
            if last:
                self._sender.pictures.note(last)
        return True

    async def _post(self, game: LiveGame, news: News, post: Post) -> int:
        place, interaction = game.record.place, self._interaction(game, news)
        if interaction and interaction.is_fresh:
            try:
                message_id = await interaction.say(post, public=True)
                self._token = interaction
                return message_id
            except GoneError:
                interaction.drop()
                interaction = None
        # Discord can't drop a repeated follow-up, so follow-ups are used only in keypad games, where they save a
        # request.
        by_keypad = not news.state.watches_posts and not _was_typed(game, news)
        token = interaction or self.token
        if token and (place.without_bot or (by_keypad and not news.retry)):
            with suppress(GoneError):
                return await self._follow_up(game, news, token, post)
        if token and by_keypad and (copies := await self._copies(game, news, post)):
            self._sender.pictures.note(copies[0])
            await self._sender.edit(place.channel_id, copies[0].id, post, same_pictures=True)
            return copies[0].id
        self._token = None
        if place.without_bot:
            raise OutOfReachError
        return await self._sender.send(place.channel_id, post, news.nonce)

    async def _follow_up(self, game: LiveGame, news: News, token: Interaction, post: Post) -> int:
        began = self._clock.now()
        message_id = await token.say(post, public=True)
        if self._clock.now() - began >= _MAY_HAVE_BEEN_RESENT:
            for copy in await self._copies(game, news, post):
                if copy.id != message_id:
                    self._sender.remove(copy)
        self._token = token
        return message_id

    async def _copies(self, game: LiveGame, news: News, post: Post) -> list[discord.Message]:
        """Returns the bot's messages that look like this post and are newer than the board.

        A send that seemed to fail may have left such a copy.
        """
        newer = (each for each in await self.recent(game, news) if each.id > (self.message_id or 0))
        return [each for each in newer if post.looks_like(each)]


class PrivateBoard(Board):
    """A board that only its player sees.

    It is sent as a private reply to their last command or press, and by DM once that interaction's token has expired.
    """

    def may_tell(self, news: News) -> bool:
        # Nobody asked to hear that an idle game has ended, and Discord's policy forbids a DM that is not asked for.
        return news.state.ending is not Ending.IDLE or news.place.is_dm

    def allows_typed_calls(self, channel_id: int) -> bool:
        return may_remove_in(self._client.get_channel(channel_id))

    async def has_heard(self, game: LiveGame, until: int) -> bool:
        # This process gets no events from another process's server. Its timer only checks whether that game has ended.
        return not self._gateway.session(game.record.place.guild_id) or await super().has_heard(game, until)

    def follow(self, interaction: Interaction) -> None:
        self._token = interaction

    def tidy(self, news: News, ids: Sequence[int], fold_to: str = "") -> None:
        pass

    def note_deletion(self, message_id: int) -> bool:
        return False

    async def notice(self, game: LiveGame, place: Place, to: Player, text: str) -> None:
        if place.is_dm:
            self._sender.notice(place.channel_id, to, text)
        elif self._sender.may_notice(to.user_id or 0):
            with suppress(UndeliveredError, OutOfReachError):
                await self._send_privately(game, place, Post(text))

    def _may_become_the_board(self, game: LiveGame, news: News, pressed_id: int) -> bool:
        # Old private boards stay, and the player is looking at the one that they pressed.
        return True

    def _place(self, game: LiveGame, news: News) -> Place:
        return news.place

    def _interaction(self, game: LiveGame, news: News) -> Interaction | None:
        return news.reply if isinstance(news.reply, Interaction) else None

    async def _find(self, game: LiveGame, news: News, post: Post) -> bool:
        # A player who has typed somewhere else looks for the board there.
        return bool(self._interaction(game, news)) or not self._token or self._token.place == news.place

    async def _post(self, game: LiveGame, news: News, post: Post) -> int:
        self._token = self._interaction(game, news) or self._token
        return await self._send_privately(game, news.place, post, news.nonce)

    async def _send_privately(self, game: LiveGame, place: Place, post: Post, nonce: str | None = None) -> int:
        """Sends a post that only the player can see, and returns its id.

        Raises UndeliveredError, or OutOfReachError if the player can't be reached in private.
        """
        player, token = game.record.players[0], self.token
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
                if unreachable := self.presenter.unreachable_notice():
                    self._sender.notice(place.channel_id, player, unreachable)
        raise OutOfReachError


def as_silent(post: Post) -> Post:
    """Returns a copy of the post that makes no sound or push notification, unless it is meant to notify someone."""
    return replace(post, silent=post.notify is None)


def _was_typed(game: LiveGame, news: News) -> bool:
    return not news.reply and bool(news.entries) and game.record.lines[news.lines - 1].source is not None


def _is_a_keypad_of(game: LiveGame, message: Pressed) -> bool:
    routes = (route.split(":")[:2] for route in message.routes())
    return any(route in (["key", str(game.id)], ["go_on", str(game.id)]) for route in routes)


def _has_the_keypad_of(message: Pressed, post: Post) -> bool:
    first_key = next((button.route for row in post.buttons for button in row), None)
    return first_key in message.routes()
