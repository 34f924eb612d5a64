"""Removes typed answers that others must not read.

These are answers to a private game, answers to a game that takes no typed calls, and a spectator's answers in a match.
In a thread that the bot made for a match, a spectator's message goes if it names three cards. Any other message goes
only if it is nothing but an answer.
"""

from __future__ import annotations

from functools import partial
from weakref import WeakSet

import discord

from triadbot.chat.board_parts import typed_calls_do_not_count
from triadbot.chat.boards import Boards
from triadbot.chat.ids import player_of, time_of
from triadbot.chat.lookups import is_bots_thread
from triadbot.chat.permissions import may_remove_in
from triadbot.chat.sender import Sender
from triadbot.game.posts import holds_trio, is_only_an_answer
from triadbot.language import speaking
from triadbot.play.live import Index, LiveGame


class Spoilers:
    def __init__(self, live: Index, boards: Boards, sender: Sender) -> None:
        self._live, self._boards, self._sender = live, boards, sender
        self._refused: WeakSet[LiveGame] = WeakSet()
        """Discord has refused to remove a message in these private games, as happens in a server that demands 2FA."""

    def can_hide(self, private: LiveGame, message: discord.Message) -> bool:
        return may_remove_in(message.channel) and private not in self._refused

    def hide(self, private: LiveGame, message: discord.Message, text: str, *, is_call: bool) -> bool:
        """Removes a message in which a player publicly types an answer to their private game, and says if it did."""
        is_answer = is_call or is_only_an_answer(text, private.state.deck.grid_size)
        if not is_answer or _is_older(message, private) or not self.can_hide(private, message):
            return False
        self._sender.remove(message, partial(self._note_refusal, private))
        return True

    def check(self, message: discord.Message, *, is_call: bool = False) -> None:
        """Removes a new or edited message that gives away Haps of a game in its channel, and tells its author why.

        `is_call` says that the post is a call in a game that its author is playing.
        """
        games = self._live.in_channel(message.channel.id)
        # In a Death Match every post by a player counts, so removing a post would cost its author the round.
        if any(game.state.watches_posts and game.record.seat_of(message.author.id) is not None for game in games):
            return
        if spoilt := next((game for game in games if _spoils(message, game, is_call=is_call)), None):
            if may_remove_in(message.channel):
                self._sender.remove(message, partial(self._tell_author, spoilt, message))
            else:
                self._tell_author(spoilt, message, stays=True)

    def _note_refusal(self, private: LiveGame, stays: bool) -> None:
        if stays:
            self._refused.add(private)
            with speaking(private.language):
                self._boards[private].notes = [typed_calls_do_not_count()]

    def _tell_author(self, game: LiveGame, message: discord.Message, stays: bool) -> None:
        board = self._boards[game]
        with speaking(game.language):
            if why := board.presenter.spoiler_notice(stays=stays):
                self._sender.notice(message.channel.id, player_of(message.author), why, board.leftovers.note_reply)


def _spoils(message: discord.Message, game: LiveGame, *, is_call: bool) -> bool:
    state, players = game.state, game.record.players
    if not state.grids_in_play or _is_older(message, game):
        return False
    between_people = game.format.pace.has_turns and all(player.user_id for player in players)
    is_spectator = between_people and game.record.seat_of(message.author.id) is None
    if is_spectator and is_bots_thread(message.channel):
        return holds_trio(message.content, state.deck.grid_size)
    is_secret = is_spectator or not state.takes_calls
    return is_secret and not is_call and is_only_an_answer(message.content, state.deck.grid_size)


def _is_older(message: discord.Message, game: LiveGame) -> bool:
    return time_of(message.id) < game.record.started_at
