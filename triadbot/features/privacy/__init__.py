"""Lets a person export or delete their own data, and deletes expired data automatically."""

from __future__ import annotations

from collections.abc import Mapping

from triadbot.chat.feature import BotFeature, Parts
from triadbot.features.privacy import deletion
from triadbot.features.privacy.export import as_json
from triadbot.game.actions import Action
from triadbot.game.daily import closes, oldest_open
from triadbot.play.agenda import Handler
from triadbot.play.judging import Request
from triadbot.store import agenda
from triadbot.store.games import ids_of
from triadbot.store.records import Player

TIDY = "tidy"


class PrivacyFeature(BotFeature):
    def __init__(self, parts: Parts) -> None:
        self._db, self._clock, self._hooks = parts.db, parts.clock, parts.storage_hooks
        self._games, self._languages, self._exports = parts.games, parts.languages, parts.exports
        self._deletions = deletion.Deletions(self._db, self._clock, self._hooks)

    def agenda_handlers(self) -> Mapping[str, Handler]:
        return {TIDY: self._tidy}

    async def prepare(self) -> None:
        await self._deletions.repeat_undone()

    async def start(self) -> None:
        await self._db.write(agenda.put, agenda.Item(TIDY, "", self._clock.now()))

    async def export_for(self, user_id: int) -> bytes:
        game_ids = await self._db.read_long(ids_of, user_id)
        self._exports.spend(user_id, len(game_ids))
        return await as_json(self._db, user_id, game_ids, self._hooks)

    async def forget(self, user_id: int) -> None:
        """Deletes a person's data. A match that they are playing is resigned first, so the opponent keeps a result."""
        for game in self._games.live.of_person(user_id):
            leaving = Action(game.format.pace.leaving, self._clock.now())
            await self._games.act(game, Request([leaving], Player(user_id)))
        await self._deletions.delete(user_id)
        # Games and language choices are also held in memory, so those copies are updated too.
        await self._games.refresh_all(user_id)
        await self._languages.choose_for_person(user_id, None)
        await self._db.clear_log()

    async def _tidy(self, _item: agenda.Item) -> int:
        """Deletes all that has expired. Returns the next time that a Daily closes or a server's data expires."""
        now = self._clock.now()
        while await self._db.write(deletion.drop_expired, now, self._hooks):
            pass
        await self._deletions.drop_expired()
        await self._db.clear_log()
        next_close = closes(oldest_open(now))
        server_expires = await self._db.read(deletion.next_server_expires)
        return min(next_close, server_expires or next_close)
