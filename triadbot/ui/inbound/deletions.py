"""A board that someone deletes is posted again."""

from __future__ import annotations

from triadbot.play.clock import Clock
from triadbot.play.games import Games
from triadbot.play.limits import PerMinute
from triadbot.ui.outbound.boards import Boards

# Another bot may be deleting everything that is posted there.
REPOSTS_A_MINUTE = 3


class DeletedBoards:
    def __init__(self, games: Games, boards: Boards, clock: Clock) -> None:
        self._games, self._boards = games, boards
        self._reposts = PerMinute(clock, REPOSTS_A_MINUTE)

    def hear(self, channel_id: int, message_id: int) -> None:
        for game in self._games.live.in_channel(channel_id):
            board = self._boards[game]
            if board.message_id == message_id and not game.format.private:
                board.message_id = board.token = None
                if self._reposts.allows(game.id):
                    self._games.show(game, None)
