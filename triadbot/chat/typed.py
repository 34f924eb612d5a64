"""Reads typed messages, finds the game that each call is for, and replies when a call does not count.

Talk causes no request to Discord and no database query, except in a Death Match, which stores each player's post id.
"""

from __future__ import annotations

import logging
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

import discord

from triadbot.chat.board_parts import typed_calls_do_not_count
from triadbot.chat.boards import Boards
from triadbot.chat.calls import NOT_RECORDED, Caller, CallTaker, why_refused
from triadbot.chat.causes import explain
from triadbot.chat.failures import if_possible
from triadbot.chat.ids import Recent, SeenEvents, player_of, time_of
from triadbot.chat.interaction import Interaction
from triadbot.chat.lookups import is_bots_thread
from triadbot.chat.post import Button, Post, route
from triadbot.chat.sender import Sender
from triadbot.chat.spoilers import Spoilers
from triadbot.chat.words import format_name, lines, plain
from triadbot.game.actions import Action, Kind, Refusal
from triadbot.game.calls import Call, Calls, Unclear, Word, read_calls
from triadbot.game.cards import Deck
from triadbot.game.grid import write_trio
from triadbot.game.near_calls import near_call
from triadbot.language import speaking, tr, tr_as
from triadbot.play.display import GoneError, UndeliveredError
from triadbot.play.games import Games
from triadbot.play.limits import LimitError
from triadbot.play.live import LiveGame
from triadbot.play.routing import CallRouter, is_bystanders_talk, last_call, near_call_in, reading_in
from triadbot.play.settings import Languages
from triadbot.store.engines import StoreError
from triadbot.store.records import NO_SERVER, Place

log = logging.getLogger(__name__)

# "Pass" in a solo run, or "ready" said twice, needs no reply.
_NOT_WORTH_A_REPLY = (Refusal.NOT_IN_THIS_FORMAT, Refusal.ALREADY_READY, Refusal.OVER)
_LARGEST_GRID = max(deck.grid_size for deck in Deck)

_MOST_QUESTIONS = 2000
_MOST_HELD_CALLS = 10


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
        self._seen = SeenEvents()
        self.spoilers = Spoilers(games.live, boards, sender)
        self.which_game = WhichGame(router, languages, sender, boards, self._judge_held)

    async def hear(self, message: discord.Message) -> None:
        if message.author.bot or message.webhook_id or message.is_system():
            return
        guild_id = message.guild.id if message.guild else getattr(message.channel, "guild_id", None) or NO_SERVER
        place = Place(guild_id, message.channel.id)
        if guild_id != NO_SERVER and not self._games.live.any_in_channel(place.channel_id):
            return
        if not self._seen.is_new(message.id):
            return
        if self._games.bars.is_barred(guild_id, message.author.id):
            # A reply would tell the channel of the bar, and let the person go on making the bot post.
            self.spoilers.check(message)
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
        """Returns the language for a reply to a typed message, since Discord does not send its author's language.

        It is the language of a game that is visible here, or else the server's, or in a DM the person's.
        """
        for game in self._games.live.in_channel(place.channel_id):
            if not game.is_secret_in(place):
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
        # The bot also makes forum posts for scheduled games, where people talk as in any channel.
        among_talk = not (game.format.pace.has_turns and is_bots_thread(message.channel))
        near = None if reading else near_call_in(game, user_id, text, at, among_talk=among_talk)
        if reading and is_bystanders_talk(game, user_id, text, reading):
            # Someone with a game of their own here expects their numbers to count.
            reading, near = None, reading if own else None

        in_a_match = game.format.pace.has_turns or any(each.state.watches_posts for each in own)
        private = None if in_a_match else self._router.private_game(place, user_id)
        is_private_call = game is private and isinstance(reading, Calls)
        removed = private is not None and self.spoilers.hide(private, message, text, is_call=is_private_call)
        if not removed:
            self.spoilers.check(message, is_call=bool(reading))

        is_gyul = reading is not None and Word.GYUL in reading.calls
        newer = self._router.newer_game(game, place, user_id)
        # A reply may repeat the cards, so it is private wherever they may be a private game's answer.
        replying = private if private and (near or removed) else game
        with speaking(replying.language):
            why_removed = tr("-# I removed what you typed, so that it spoils nothing.") if removed else None
            reply = _right_form(near) if near else None
            if newer and any(isinstance(reading_in(each, user_id, text, at), Calls) for each in (game, newer)):
                with speaking(self._language_at(place, user_id)):
                    await self.which_game.hold(HeldCall(caller, text, removed), game, newer)
            elif game is private and (reading or near) and not self.spoilers.can_hide(game, message):
                reply = typed_calls_do_not_count()
            elif is_gyul and (ended := self._router.lost_the_race(game, place, user_id, at)):
                reply = self._boards.presenters[ended].too_late_notice()
            else:
                if why_removed and is_private_call:
                    self._boards[game].notes, why_removed = [why_removed], None
                reply = await self._take(game, caller, reading) or reply
            if reply or why_removed:
                await self._boards[replying].notice(replying, place, caller.player, lines(reply, why_removed))

    async def _judge_held(self, game: LiveGame, held: HeldCall) -> None:
        """Judges a call that waited for its author to choose a game, and replies in that game's language."""
        caller = held.caller
        with speaking(game.language):
            if game.is_secret_in(caller.place) and not held.was_removed:
                problem: str | None = typed_calls_do_not_count()
            else:
                problem = await self._take(game, caller, reading_in(game, caller.user_id, held.text, caller.at))
            if problem:
                await self._boards[game].notice(game, caller.place, caller.player, problem)

    async def _take(self, game: LiveGame, caller: Caller, reading: Calls | Unclear | None) -> str | None:
        """Passes typed calls to the engine. Returns why they did not count, if their author should be told."""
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
        """Returns why a call was refused, or None if that needs no reply or the person was told in this turn.

        Discord allows few messages in a channel, and the board needs them.
        """
        turn = game.format.pace.turn_of(game.state.turn, caller.at)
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


@dataclass(frozen=True, slots=True)
class HeldCall:
    caller: Caller
    text: str
    was_removed: bool


class WhichGame:
    """Asks whether a typed call is for its author's own game or the channel's newer one, and keeps it until then.

    Held calls stay in memory only, since a button's id would show a private game's answer to everyone.
    """

    def __init__(
        self,
        router: CallRouter,
        languages: Languages,
        sender: Sender,
        boards: Boards,
        judge: Callable[[LiveGame, HeldCall], Awaitable[None]],
    ) -> None:
        self._router, self._languages, self._sender, self._judge = router, languages, sender, judge
        self._boards = boards
        self._held: Recent[tuple[int, int], list[HeldCall]] = Recent(_MOST_QUESTIONS)
        """This maps a caller's id and the new game's id to the calls that wait for the caller's choice."""

    async def hold(self, call: HeldCall, own: LiveGame, new: LiveGame) -> None:
        """Holds a call, and asks its author which game it is for.

        Further calls are held too, and get a reminder in place of a second question.
        """
        caller = call.caller
        key, note_reply = (caller.user_id, new.id), self._boards[new].leftovers.note_reply
        if held := self._held.get(key):
            # Whoever types a call again means it once.
            if len(held) < _MOST_HELD_CALLS and all(each.text != call.text for each in held):
                held.append(call)
            reminder = tr("Your call is waiting. Press one of the two buttons above to say which game it is for.")
            self._sender.notice(caller.place.channel_id, caller.player, reminder, note_reply)
            return
        self._held[key] = [call]
        try:
            question = _question(caller, own, new)
            note_reply(await self._sender.send(caller.place.channel_id, question, f"which {caller.source_id}"))
        except (UndeliveredError, GoneError):
            # The next call asks again.
            self._held.pop(key, None)

    async def choose(self, interaction: Interaction, game: LiveGame, new_game_id: int) -> None:
        """Handles the press of the button that chooses a game, and judges the held calls in that game."""
        user_id = interaction.user_id
        self._router.note_asking(game, user_id, interaction.at, interaction.raw.id)
        # Held calls older than the person's last call are dropped, or an early Gyul could set the time for later Haps.
        since = last_call(game, user_id)
        waiting = self._held.pop((user_id, new_game_id), [])
        held = [each for each in waiting if (each.caller.at, each.caller.source_id) > since]
        for each in held:
            await self._judge(game, each)
        with self._languages.in_channel(interaction.place.guild_id):
            chosen = _chosen(plain(interaction.player.name), game, was_held=bool(held))
        with if_possible():
            await interaction.update(Post(chosen))


def _chosen(name: str, game: LiveGame, *, was_held: bool) -> str:
    if was_held:
        return tr("**{name}**: your calls here go to this game: {game}.", name=name, game=format_name(game.format))
    return tr(
        "**{name}**: your calls here go to this game: {game}. Your earlier call was not counted, so make it again.",
        name=name,
        game=format_name(game.format),
    )


def _question(caller: Caller, own: LiveGame, new: LiveGame) -> Post:
    text = tr(
        "**{name}**: a new game has begun here. Which game is your call for? It counts from when you typed it.",
        name=plain(caller.player.name),
    )
    buttons = [Button(format_name(game.format), route("which", caller.user_id, new.id, game.id)) for game in (own, new)]
    return Post(text, buttons=[buttons], silent=True)
