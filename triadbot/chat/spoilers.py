"""Removes typed answers that others must not read: a Daily's, a puzzle's, and a spectator's in a match.

Outside a thread that the bot made for a match, a post is removed only if it can be nothing but an answer.
"""

from __future__ import annotations

from functools import partial
from weakref import WeakSet

import discord

from triadbot.chat.board_parts import typed_calls_do_not_count
from triadbot.chat.boards import Boards
from triadbot.chat.ids import player_of, time_of
from triadbot.chat.permissions import may_remove
from triadbot.chat.sender import Sender
from triadbot.game.posts import holds_trio, is_only_an_answer
from triadbot.language import speaking, tr
from triadbot.play.live import Index, LiveGame


class Spoilers:
    def __init__(self, live: Index, boards: Boards, sender: Sender) -> None:
        self._live, self._boards, self._sender = live, boards, sender
        self._refused: WeakSet[LiveGame] = WeakSet()
        """Private games in which Discord has refused a removal, as it does where a server demands 2FA."""

    def can_hide(self, private: LiveGame, message: discord.Message) -> bool:
        return may_remove(message) and private not in self._refused

    def hide(self, private: LiveGame, message: discord.Message, text: str, *, is_call: bool) -> bool:
        """Removes a player's post that `is_call` in their private game, or is an answer. Says whether it does."""
        is_answer = is_call or is_only_an_answer(text, private.state.deck.grid_size)
        if not is_answer or _is_older(message, private) or not self.can_hide(private, message):
            return False
        self._sender.remove(message, partial(self._note_refusal, private))
        return True

    def check(self, message: discord.Message, *, is_call: bool = False) -> None:
        """For a new or edited post. `is_call` says that it is a call in some game of its author's."""
        games = self._live.in_channel(message.channel.id)
        # Removing the post of a Death Match's player would cost them the round.
        if any(game.state.watches_posts and game.record.seat_of(message.author.id) is not None for game in games):
            return
        if spoilt := next((game for game in games if _spoils(message, game, is_call=is_call)), None):
            if may_remove(message):
                self._sender.remove(message, partial(self._tell_author, spoilt, message))
            else:
                self._tell_author(spoilt, message, stays=True)

    def _note_refusal(self, private: LiveGame, stays: bool) -> None:
        if stays:
            self._refused.add(private)
            with speaking(private.language):
                self._boards[private].notes = [typed_calls_do_not_count()]

    def _tell_author(self, game: LiveGame, message: discord.Message, stays: bool) -> None:
        if not (stays and game.format.is_match):
            with speaking(game.language):
                self._sender.notice(message.channel.id, player_of(message.author), _why(game, stays=stays))


def in_a_match_thread(message: discord.Message) -> bool:
    """Whether it was posted in a thread of the bot's own. The bot makes threads only for matches."""
    return isinstance(thread := message.channel, discord.Thread) and thread.owner_id == thread.guild.me.id


def _spoils(message: discord.Message, game: LiveGame, *, is_call: bool) -> bool:
    state, players = game.state, game.record.players
    if not state.grids_in_play or _is_older(message, game):
        return False
    between_people = game.format.is_match and all(player.user_id for player in players)
    is_spectator = between_people and game.record.seat_of(message.author.id) is None
    if is_spectator and in_a_match_thread(message):
        return holds_trio(message.content, state.deck.grid_size)
    is_secret = is_spectator or not state.takes_calls
    return is_secret and not is_call and is_only_an_answer(message.content, state.deck.grid_size)


def _is_older(message: discord.Message, game: LiveGame) -> bool:
    return time_of(message.id) < game.record.started_at


def _why(game: LiveGame, *, stays: bool) -> str:
    if game.format.is_match:
        return tr("I removed that, since it names cards and a match is in play here.")
    if stays:
        return tr("Haps typed here don't count, and others can read them. Press **Answer** on the puzzle instead.")
    return tr("I removed that, so that it spoils nothing. Press **Answer** on the puzzle to send Haps privately.")
