"""Typed messages. Talk costs no request and no query, except that a Death Match keeps the id of each player's post."""

from __future__ import annotations

import logging
import re
from collections.abc import Sequence
from functools import lru_cache

import discord

from triadbot.game.actions import Action, Kind, Refusal
from triadbot.game.calls import Call, Calls, Unclear, Word, read_calls
from triadbot.game.cards import Deck
from triadbot.play.games import Games
from triadbot.play.limits import LimitError
from triadbot.play.live import LiveGame
from triadbot.play.lobby import Lobby
from triadbot.play.routing import CallRouter
from triadbot.store.database import StoreError
from triadbot.store.records import NO_SERVER, Place
from triadbot.ui.causes import explain
from triadbot.ui.ids import Recent, player_of, time_of
from triadbot.ui.inbound.calls import Caller, CallTaker
from triadbot.ui.inbound.refusals import NOT_RECORDED, why_refused
from triadbot.ui.outbound.boards import Boards
from triadbot.ui.outbound.sender import Sender
from triadbot.ui.permissions import may_remove

log = logging.getLogger(__name__)

_STILL_VISIBLE = "⚠️ I can't remove what you type here, so others can read it. Use the keypad, or type to me in a DM."
# "Pass" in a solo run, or "ready" said twice, needs no reply.
_NOT_WORTH_A_REPLY = (Refusal.NOT_IN_THIS_FORMAT, Refusal.ALREADY_READY, Refusal.OVER)

# Most calls are one of a few hundred short texts.
_SHORT = len("hap 10-11-12")
_read_short = lru_cache(maxsize=2048)(read_calls)


class TypedCalls:
    def __init__(
        self,
        client: discord.Client,
        games: Games,
        lobby: Lobby,
        router: CallRouter,
        calls: CallTaker,
        boards: Boards,
        sender: Sender,
    ) -> None:
        self._client, self._games, self._lobby = client, games, lobby
        self._calls, self._boards, self._sender = calls, boards, sender
        self._router = router
        self._seen = Recent()

    async def hear(self, message: discord.Message) -> None:
        if message.author.bot or message.webhook_id or message.is_system():
            return
        guild_id = message.guild.id if message.guild else getattr(message.channel, "guild_id", None) or NO_SERVER
        place, user_id = Place(guild_id, message.channel.id), message.author.id
        if guild_id != NO_SERVER and not self._games.live.any_in_channel(place.channel_id):
            return
        if not self._seen.is_new(message.id):
            return
        caller = Caller(user_id, player_of(message.author), place, message.id, time_of(message.id))
        text = self._without_mention(message)
        game = self._router.game_here(place, user_id, ready=read_calls(text, 12) == Calls((Word.READY,), bare=False))
        try:
            if not game and guild_id == NO_SERVER and read_calls(text, Deck.CLASSIC.grid_size):
                game = await self._lobby.daily_in_play(user_id)
            for match in self._games.live.own_in(place.channel_id, user_id):
                if match.state.watches_posts and match is not game:
                    await self._calls.take(match, caller, actions=[Action(Kind.POST, caller.at)])
            if game:
                await self._call(game, caller, message, text)
            else:
                self.shush(message)
        except StoreError as error:
            log.warning("A call in %s was not recorded: %s", game or "a DM", error)
            if read_calls(text, Deck.DEATHMATCH.grid_size):
                self._sender.notice(place.channel_id, caller.player, NOT_RECORDED)

    def shush(self, message: discord.Message) -> None:
        """Removes a spectator's post that could help a player in a Death Match's round."""
        matches = self._games.live.in_channel(message.channel.id)
        if any(game.state.watches_posts and game.state.grids_in_play for game in matches) and may_remove(message):
            reading = read_calls(self._without_mention(message), Deck.DEATHMATCH.grid_size)
            if isinstance(reading, Calls) and not all(isinstance(call, Word) for call in reading.calls):
                self._sender.remove(message)

    async def _call(self, game: LiveGame, caller: Caller, message: discord.Message, text: str) -> None:
        reading = _read(game, caller, text)
        is_exposed = game.format.private and caller.place.guild_id != NO_SERVER
        if reading and is_exposed:
            if may_remove(message):
                self._sender.remove(message)
            elif isinstance(reading, Calls):
                self._boards[game].notes = [_STILL_VISIBLE]
        actions = [Action(Kind.POST, caller.at)] if game.state.watches_posts else []
        calls: Sequence[Call] = ()
        problem = explain(reading.cause) if isinstance(reading, Unclear) else None
        if isinstance(reading, Calls):
            try:
                self._calls.calls_a_minute.spend(caller.user_id)
                calls = reading.calls
            except LimitError as error:
                problem = None if error.repeated else str(error)
        if actions or calls:
            judgement = await self._calls.take(game, caller, *calls, actions=actions)
            if judgement.refusal and not judgement.news:
                problem = self._explain(game, caller, judgement.refusal)
        if problem:
            await self._calls.notice(game, caller, problem)

    def _explain(self, game: LiveGame, caller: Caller, refusal: Refusal) -> str | None:
        """Once a turn: a channel takes only a few messages in a turn, and the game needs them."""
        board = self._boards[game]
        refused = caller.user_id, game.state.turn if game.format.is_match else caller.at, refusal
        if refusal in _NOT_WORTH_A_REPLY or refused == board.refused:
            return None
        board.refused = refused
        return why_refused(refusal)

    def _without_mention(self, message: discord.Message) -> str:
        if "<@" not in message.content or not self._client.user:
            return message.content
        # Discord's picker offers the bot's own role under the same name.
        role = message.guild and message.guild.self_role
        return re.sub(rf"<@!?{self._client.user.id}>|<@&{role.id if role else 0}>", " ", message.content)


def _read(game: LiveGame, caller: Caller, text: str) -> Calls | Unclear | None:
    reading = (_read_short if len(text) <= _SHORT else read_calls)(text, game.state.deck.grid_size)
    # In a whole channel, bare numbers are more often talk.
    is_stranger = game.format.is_open and game.record.seat_of(caller.user_id) is None
    return None if reading and reading.bare and is_stranger else reading
