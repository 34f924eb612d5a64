"""Takes down typed Haps that others must not read: a Daily's, a puzzle's, and a spectator's in a Death Match."""

from __future__ import annotations

import discord

from triadbot.game.posts import holds_trio
from triadbot.language import speaking, tr
from triadbot.play.live import Index, LiveGame
from triadbot.ui.ids import player_of
from triadbot.ui.outbound.boards import Boards
from triadbot.ui.outbound.sender import Sender
from triadbot.ui.permissions import may_remove


class Spoilers:
    def __init__(self, live: Index, boards: Boards, sender: Sender) -> None:
        self._live, self._boards, self._sender = live, boards, sender

    def hide_call(self, private: LiveGame, message: discord.Message) -> None:
        """For a call in a server that may be meant for a private game."""
        if may_remove(message):
            self._sender.remove(message)
        else:
            with speaking(private.language):
                self._boards[private].notes = [
                    tr("⚠️ I can't remove what you type here, so others can read it. Use the keypad or `/hap`.")
                ]

    def check(self, message: discord.Message, *, is_call: bool = False) -> None:
        """For a new or edited post. One that `is_call` in some game is no answer to a puzzle."""
        games = self._live.in_channel(message.channel.id)
        # Removing the post of a Death Match's player would cost them the round.
        if any(game.state.watches_posts and game.record.seat_of(message.author.id) is not None for game in games):
            return
        for game in games:
            state = game.state
            is_secret = state.grids_in_play and (state.watches_posts or not (state.takes_calls or is_call))
            if is_secret and holds_trio(message.content, state.deck.grid_size):
                if removed := may_remove(message):
                    self._sender.remove(message)
                if not state.takes_calls:
                    with speaking(game.language):
                        self._sender.notice(message.channel.id, player_of(message.author), _use_answer(removed=removed))
                return


def _use_answer(*, removed: bool) -> str:
    if removed:
        return tr("I removed that, so that it spoils nothing. Press **Answer** on the puzzle to send Haps privately.")
    return tr("Haps typed here don't count, and others can read them. Press **Answer** on the puzzle instead.")
