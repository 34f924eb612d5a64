"""Typed messages. Talk costs no request and no query, except that a Death Match keeps the id of each player's post."""

from __future__ import annotations

import logging
import re

import discord

from triadbot.chat.board_parts import typed_calls_do_not_count
from triadbot.chat.boards import Boards
from triadbot.chat.calls import NOT_RECORDED, Caller, CallTaker, why_refused
from triadbot.chat.causes import explain
from triadbot.chat.ids import Recent, player_of, time_of
from triadbot.chat.sender import Sender
from triadbot.chat.spoilers import Spoilers, in_a_match_thread
from triadbot.chat.which_game import HeldCall, WhichGame
from triadbot.chat.words import lines
from triadbot.game.actions import Action, Kind, Refusal
from triadbot.game.calls import Call, Calls, Unclear, Word, read_calls
from triadbot.game.cards import Deck
from triadbot.game.grid import write_trio
from triadbot.game.near_calls import near_call
from triadbot.language import speaking, tr, tr_as
from triadbot.play.games import Games
from triadbot.play.limits import LimitError
from triadbot.play.live import LiveGame
from triadbot.play.routing import CallRouter, is_bystanders_talk, near_call_in, reading_in
from triadbot.play.settings import Languages
from triadbot.store.errors import StoreError
from triadbot.store.records import NO_SERVER, Place

log = logging.getLogger(__name__)

# "Pass" in a solo run, or "ready" said twice, needs no reply.
_NOT_WORTH_A_REPLY = (Refusal.NOT_IN_THIS_FORMAT, Refusal.ALREADY_READY, Refusal.OVER)
_LARGEST_GRID = max(deck.grid_size for deck in Deck)


class TypedCalls:
    def __init__(
        self,
        client: discord.Client,
        games: Games,
        languages: Languages,
        router: CallRouter,
        calls: CallTaker,
        boards: Boards,
        sender: Sender,
    ) -> None:
        self._client, self._games = client, games
        self._calls, self._boards, self._sender = calls, boards, sender
        self._languages, self._router = languages, router
        self._seen = Recent()
        self.spoilers = Spoilers(games.live, boards, sender)
        self.which_game = WhichGame(router, languages, sender, self._judge_held)

    async def hear(self, message: discord.Message) -> None:
        if message.author.bot or message.webhook_id or message.is_system():
            return
        guild_id = message.guild.id if message.guild else getattr(message.channel, "guild_id", None) or NO_SERVER
        place = Place(guild_id, message.channel.id)
        if guild_id != NO_SERVER and not self._games.live.any_in_channel(place.channel_id):
            return
        if not self._seen.is_new(message.id):
            return
        caller = Caller(message.author.id, player_of(message.author), place, message.id, time_of(message.id))
        text = self._without_mention(message)
        with speaking(self._language_at(place, caller.user_id)):
            try:
                await self._route(caller, message, text)
            except StoreError as error:
                log.warning("A call in channel %s was not recorded: %s", place.channel_id, error)
                if read_calls(text, _LARGEST_GRID):
                    self._sender.notice(place.channel_id, caller.player, tr(NOT_RECORDED))

    def _language_at(self, place: Place, user_id: int) -> str:
        """A message carries no locale, so a reply is in the language of a game that its readers can see."""
        for game in self._games.live.in_channel(place.channel_id):
            if place.is_dm or not game.format.private:
                return game.language
        return self._languages.of_person(user_id, None) if place.is_dm else self._languages.of_channel(place.guild_id)

    async def _route(self, caller: Caller, message: discord.Message, text: str) -> None:
        place, user_id = caller.place, caller.user_id
        own = self._games.live.own_in(place.channel_id, user_id)
        is_ready = any(game.state.is_waiting for game in own) and _means_ready(text)
        game = self._router.game_here(place, user_id, ready=is_ready)
        if not game and place.is_dm and (read_calls(text, _LARGEST_GRID) or near_call(text, _LARGEST_GRID)):
            game = await self._games.private_game_of(user_id)
        for match in own:
            if match.state.watches_posts and match is not game:
                await self._calls.take(match, caller, actions=[Action(Kind.POST, caller.at)])
        if game:
            await self._read(game, caller, message, text, own)
        else:
            self.spoilers.check(message)

    async def _read(
        self, game: LiveGame, caller: Caller, message: discord.Message, text: str, own: list[LiveGame]
    ) -> None:
        place, user_id, at = caller.place, caller.user_id, caller.at
        reading = reading_in(game, user_id, text, at)
        near = None if reading else near_call_in(game, user_id, text, at, among_talk=not in_a_match_thread(message))
        if reading and is_bystanders_talk(game, user_id, text, reading):
            # Someone with a game of their own here expects their numbers to count.
            reading, near = None, reading if own else None

        in_a_match = game.format.is_match or any(each.state.watches_posts for each in own)
        private = None if in_a_match else self._router.private_game(place, user_id)
        is_private_call = game is private and isinstance(reading, Calls)
        removed = private is not None and self.spoilers.hide(private, message, text, is_call=is_private_call)
        if not removed:
            self.spoilers.check(message, is_call=bool(reading))

        newer = self._router.newer_game(game, place, user_id)
        # A reply may repeat the cards, so it is private wherever they may be a Daily's.
        replying = private if private and (near or removed) else game
        with speaking(replying.language):
            why_removed = tr("-# I removed what you typed, so that it spoils nothing.") if removed else None
            reply = _right_form(near) if near else None
            if newer and any(isinstance(reading_in(each, user_id, text, at), Calls) for each in (game, newer)):
                with speaking(self._language_at(place, user_id)):
                    await self.which_game.hold(HeldCall(caller, text, removed), game, newer)
            elif game is private and (reading or near) and not self.spoilers.can_hide(game, message):
                reply = typed_calls_do_not_count()
            elif reading and Word.GYUL in reading.calls and self._router.lost_the_race(game, place, user_id, at):
                reply = tr("The hunt has just ended, so that didn't count. For your own game, use `/gyul`.")
            else:
                if why_removed and is_private_call:
                    self._boards[game].notes, why_removed = [why_removed], None
                reply = await self._take(game, caller, reading) or reply
            if reply or why_removed:
                await self._calls.notice(replying, caller, lines(reply, why_removed))

    async def _judge_held(self, game: LiveGame, held: HeldCall) -> None:
        """The reply is as private as the game, and so in its language."""
        caller = held.caller
        with speaking(game.language):
            if game.format.private and not caller.place.is_dm and not held.was_removed:
                problem: str | None = typed_calls_do_not_count()
            else:
                problem = await self._take(game, caller, reading_in(game, caller.user_id, held.text, caller.at))
            if problem:
                await self._calls.notice(game, caller, problem)

    async def _take(self, game: LiveGame, caller: Caller, reading: Calls | Unclear | None) -> str | None:
        """Returns why it did not count, if that needs saying."""
        actions = [Action(Kind.POST, caller.at)] if game.state.watches_posts else []
        calls, problem = reading.calls if reading else (), None
        if isinstance(reading, Unclear):
            begun = game.state.bare_hap(caller.at) if reading.is_lone_hap else []
            actions += begun
            problem = None if begun else explain(reading.cause)
        if calls:
            try:
                self._calls.calls_a_minute.spend(caller.user_id)
            except LimitError as error:
                calls, problem = (), None if error.repeated else str(error)
        if actions or calls:
            judgement = await self._calls.take(game, caller, *calls, actions=actions)
            if judgement.refusal and not judgement.is_shown:
                problem = problem or self._explain(game, caller, judgement.refusal)
        return problem

    def _explain(self, game: LiveGame, caller: Caller, refusal: Refusal) -> str | None:
        """Once a turn: a channel takes only a few messages in a turn, and the game needs them."""
        turn = game.state.turn if game.format.is_match else caller.at
        if refusal in _NOT_WORTH_A_REPLY or not self._boards[game].note_refusal(caller.user_id, turn, refusal):
            return None
        return why_refused(refusal)

    def _without_mention(self, message: discord.Message) -> str:
        if "<@" not in message.content or not self._client.user:
            return message.content
        # Discord's picker offers the bot's own role under the same name.
        role = message.guild and message.guild.self_role
        return re.sub(rf"<@!?{self._client.user.id}>|<@&{role.id if role else 0}>", " ", message.content)


def _means_ready(text: str) -> bool:
    reading = read_calls(text, _LARGEST_GRID) or near_call(text, _LARGEST_GRID)
    return reading is not None and reading.calls == (Word.READY,)


def _as_typed(call: Call) -> str:
    if not isinstance(call, Word):
        return tr_as("a call, as the bot reads it", "hap {cards}", cards=write_trio(call))
    return {
        Word.GYUL: tr_as("a call, as the bot reads it", "gyul"),
        Word.PASS: tr_as("a call, as the bot reads it", "pass"),
        Word.READY: tr_as("a call, as the bot reads it", "ready"),
    }[call]


def _right_form(near: Calls | Unclear) -> str:
    if isinstance(near, Unclear):
        return explain(near.cause)
    call = ", ".join(map(_as_typed, near.calls))
    return tr("That didn't count, and cost you nothing. To call it, send only `{call}`.", call=call)
