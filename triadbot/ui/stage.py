"""Discord as the stage of live games: each piece of news becomes one message."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace

from triadbot.game.actions import Ending, Kind
from triadbot.game.deathmatch import DeathMatch
from triadbot.game.formats import Format
from triadbot.game.solo import Run
from triadbot.play.clock import Clock
from triadbot.play.live import LiveGame
from triadbot.play.stage import Delivery, GoneError, News
from triadbot.store.records import NO_SERVER
from triadbot.ui.answer import Answer
from triadbot.ui.director import Director
from triadbot.ui.hearing import Hearing
from triadbot.ui.ids import time_of
from triadbot.ui.post import Post
from triadbot.ui.rooms import Rooms
from triadbot.ui.screens import Screen, Screens
from triadbot.ui.sender import Sender
from triadbot.ui.whispers import Whispers
from triadbot.ui.words import fitted, lines


@dataclass(frozen=True, slots=True)
class Opening:
    """A match's first post, which is written before the match exists, as a forum demands."""

    post: Post
    answer: Answer | None = None
    sent_as: int | None = None

    async def acknowledge(self) -> None:
        if self.answer:
            await self.answer.acknowledge()


@dataclass(frozen=True, slots=True)
class DiscordStage:
    clock: Clock
    director: Director
    screens: Screens
    sender: Sender
    whispers: Whispers
    hearing: Hearing
    rooms: Rooms

    async def tell(self, game: LiveGame, news: News) -> Delivery:
        screen, reply = self.screens[game], news.reply
        if isinstance(reply, Opening):
            sent = reply.sent_as or await self.sender.send(news.place.channel_id, reply.post, news.nonce, reply.answer)
            return Delivery(time_of(sent), sent)
        if isinstance(news.state, DeathMatch) and news.state.rooms_locked and not screen.rooms_locked:
            notes, screen.rooms_locked = await self.rooms.lock(game), True
            # After a restart the players have heard them already.
            screen.notes += [] if any(entry.action.kind is Kind.AFRESH for entry in news.entries) else notes
        answer = reply if isinstance(reply, Answer) else None
        post = await self.director.scene(game, news)
        same_pictures = post.drawings == screen.drawings
        asides = fitted(screen.notes, 600, "⚠️ {} more rooms stay open: `/setup show` says why.")
        post = replace(await screen.draw(post), text=lines(asides, post.text))
        if isinstance(news.state, Run) and answer and await _update_in_place(screen, answer, post, same_pictures):
            delivery = Delivery(answer.at)
        elif game.format is Format.DAILY:
            delivery = await self._whisper(game, news, post, answer)
        else:
            screen.newest = await self.sender.send(game.record.place.channel_id, post, news.nonce, answer)
            delivery = Delivery(time_of(screen.newest), screen.newest)
        screen.notes = []
        if game.format is Format.DAILY and isinstance(news.state, Run) and news.state.ending is Ending.PLAYED_OUT:
            await self._share(game, news.state)
        return delivery

    async def clear(self, game: LiveGame) -> None:
        if game.format is Format.DEATHMATCH:
            self.screens[game].rooms_locked = False
            await self.rooms.restore(game.record.place.guild_id)

    def hears(self, game: LiveGame) -> bool:
        guild_id = game.record.place.guild_id
        if game.format is Format.DAILY and not self.hearing.session(guild_id):
            # It belongs to another process. Its timer here only finds out whether it has ended.
            return True
        return self.hearing.hears(guild_id, time_of(game.last_message_id or 0) if game.format.is_match else 0)

    async def has_heard_all(self, game: LiveGame) -> bool:
        return await self.hearing.confirm(game.record.place.guild_id, game.timer.closes or 0 if game.timer else 0)

    def session(self, game: LiveGame) -> int:
        return self.hearing.session(game.record.place.guild_id)

    async def _whisper(self, game: LiveGame, news: News, post: Post, answer: Answer | None) -> Delivery:
        screen = self.screens[game]
        screen.private = answer or screen.private
        # Nobody asked for this one, and Discord's policy forbids a DM out of the blue.
        if news.state.ending is not Ending.IDLE or news.place.guild_id == NO_SERVER:
            screen.newest = await self.whispers.send(game, news.place, post, news.nonce, answer)
        return Delivery(time_of(screen.newest) if screen.newest else self.clock.now())

    async def _share(self, game: LiveGame, run: Run) -> None:
        record = game.record
        if record.place.guild_id != NO_SERVER:
            post = await self.director.shared_daily(record, run, record.place, record.players[0].name)
            with suppress(GoneError):
                await self.sender.send(record.place.channel_id, post, f"{game.id}.shared")


async def _update_in_place(screen: Screen, answer: Answer, post: Post, same_pictures: bool) -> bool:
    """A run's keypad stays under the player's thumb, as long as its message is the run's newest."""
    if answer.pressed and answer.pressed.id == screen.newest:
        with suppress(GoneError):
            await answer.update(post, same_pictures=same_pictures)
            return True
    return False
