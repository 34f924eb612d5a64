"""Discord as the stage of live games: each piece of news becomes one message."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace

from triadbot.game.actions import Ending, Kind
from triadbot.play.clock import Clock
from triadbot.play.display import Delivery, GoneError, News
from triadbot.play.live import LiveGame
from triadbot.store.records import NO_SERVER
from triadbot.ui.formats.scenes import Scenes
from triadbot.ui.ids import time_of
from triadbot.ui.inbound.gateway import GatewayCheck
from triadbot.ui.inbound.interaction import Interaction
from triadbot.ui.outbound.boards import Board, Boards
from triadbot.ui.outbound.post import Post
from triadbot.ui.outbound.private import PrivateReplies
from triadbot.ui.outbound.rooms import RoomLocks
from triadbot.ui.outbound.sender import Sender
from triadbot.ui.words import fitted, lines


@dataclass(frozen=True, slots=True)
class Opening:
    """A match's first post, which is written before the match exists, as a forum demands."""

    post: Post
    interaction: Interaction | None = None
    sent_as: int | None = None

    async def acknowledge(self) -> None:
        if self.interaction:
            await self.interaction.acknowledge()


@dataclass(frozen=True, slots=True)
class DiscordDisplay:
    clock: Clock
    scenes: Scenes
    boards: Boards
    sender: Sender
    private: PrivateReplies
    gateway: GatewayCheck
    rooms: RoomLocks

    async def tell(self, game: LiveGame, news: News) -> Delivery:
        board, reply = self.boards[game], news.reply
        if isinstance(reply, Opening):
            sent = reply.sent_as or await self.sender.send(
                news.place.channel_id, reply.post, news.nonce, reply.interaction
            )
            return Delivery(time_of(sent), sent)
        if news.state.rooms_locked and not board.rooms_locked:
            notes, board.rooms_locked = await self.rooms.lock(game), True
            # After a restart the players have heard them already.
            board.notes += [] if any(entry.action.kind is Kind.AFRESH for entry in news.entries) else notes
        interaction = reply if isinstance(reply, Interaction) else None
        post = await self.scenes.scene(game, news)
        same_pictures = post.drawings == board.drawings
        asides = fitted(board.notes, 600, "⚠️ {} more rooms stay open: `/setup show` says why.")
        post = replace(await board.draw(post), text=lines(asides, post.text))
        if game.format.is_solo and interaction and await _update_in_place(board, interaction, post, same_pictures):
            delivery = Delivery(interaction.at)
        elif game.format.private:
            delivery = await self._whisper(game, news, post, interaction)
        else:
            board.newest = await self.sender.send(game.record.place.channel_id, post, news.nonce, interaction)
            delivery = Delivery(time_of(board.newest), board.newest)
        board.notes = []
        return delivery

    async def clear(self, game: LiveGame) -> None:
        if game.state.watches_posts:
            self.boards[game].rooms_locked = False
            await self.rooms.restore(game.record.place.guild_id)

    def hears(self, game: LiveGame) -> bool:
        guild_id = game.record.place.guild_id
        if game.format.private and not self.gateway.session(guild_id):
            # It belongs to another process. Its timer here only finds out whether it has ended.
            return True
        return self.gateway.hears(guild_id, time_of(game.last_message_id or 0) if game.format.is_match else 0)

    async def has_heard_all(self, game: LiveGame) -> bool:
        return await self.gateway.confirm(game.record.place.guild_id, game.timer.closes or 0 if game.timer else 0)

    def session(self, game: LiveGame) -> int:
        return self.gateway.session(game.record.place.guild_id)

    async def _whisper(self, game: LiveGame, news: News, post: Post, interaction: Interaction | None) -> Delivery:
        board = self.boards[game]
        board.private = interaction or board.private
        # Nobody asked for this one, and Discord's policy forbids a DM out of the blue.
        if news.state.ending is not Ending.IDLE or news.place.guild_id == NO_SERVER:
            board.newest = await self.private.send(game, news.place, post, news.nonce, interaction)
        return Delivery(time_of(board.newest) if board.newest else self.clock.now())


async def _update_in_place(board: Board, interaction: Interaction, post: Post, same_pictures: bool) -> bool:
    """A run's keypad stays under the player's thumb, as long as its message is the run's newest."""
    if interaction.pressed and interaction.pressed.id == board.newest:
        with suppress(GoneError):
            await interaction.update(post, same_pictures=same_pictures)
            return True
    return False
