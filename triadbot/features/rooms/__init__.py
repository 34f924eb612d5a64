"""Member rooms, which are channels that a server has chosen to hide from a Death Match's players while they play."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from weakref import WeakSet

from triadbot.chat.feature import BotFeature, Parts
from triadbot.features.rooms.locks import RoomLocks
from triadbot.game.actions import Kind
from triadbot.game.formats.deathmatch import DEATHMATCH
from triadbot.game.formats.format import AnyFormat
from triadbot.language import tr_count
from triadbot.play.display import News
from triadbot.play.live import LiveGame
from triadbot.play.outbox import Listener

_MOST_NOTES = 4


class RoomsFeature(BotFeature):
    def __init__(self, parts: Parts) -> None:
        self.locks = RoomLocks(parts.client, parts.db, parts.games.live, parts.languages)
        self._locked_for: WeakSet[LiveGame] = WeakSet()

    def ending_listeners(self) -> Mapping[Listener, Sequence[AnyFormat]]:
        return {self._unlock: [DEATHMATCH]}

    async def before_board(self, game: LiveGame, news: News) -> list[str]:
        if not news.state.rooms_locked or game in self._locked_for:
            return []
        notes = await self.locks.lock(game)
        self._locked_for.add(game)
        # After a restart, the players have read these notes already.
        return [] if any(entry.action.kind is Kind.AFRESH for entry in news.entries) else _shortened(notes)

    async def _unlock(self, game: LiveGame) -> None:
        if game.state.ending:
            self._locked_for.discard(game)
            await self.locks.restore(game.record.place.guild_id)


def _shortened(notes: list[str]) -> list[str]:
    if (more := len(notes) - _MOST_NOTES) <= 0:
        return notes
    rest = tr_count(
        "⚠️ {count} more room stays open: `/setup show` says why.",
        "⚠️ {count} more rooms stay open: `/setup show` says why.",
        more,
    )
    return [*notes[:_MOST_NOTES], rest]
