"""The two things that a person can do with their own data: export all of it, or have it deleted."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from triadbot.features.privacy import deletion, export
from triadbot.game.actions import Action
from triadbot.play.clock import Clock
from triadbot.play.games import Games
from triadbot.play.judging import Request
from triadbot.play.limits import Allowance
from triadbot.play.settings import Languages
from triadbot.store import games
from triadbot.store.database import Database
from triadbot.store.hooks import StorageHooks
from triadbot.store.records import Player


@dataclass(frozen=True, slots=True)
class MyData:
    db: Database
    clock: Clock
    games: Games
    languages: Languages
    limit: Allowance
    hooks: Sequence[StorageHooks]

    async def export(self, user_id: int) -> bytes:
        game_ids = await self.db.read_long(games.ids_of, user_id)
        self.limit.spend(user_id, len(game_ids))
        return await export.as_json(self.db, user_id, game_ids, self.hooks)

    async def delete(self, user_id: int) -> None:
        """Deletes a person's data. A match that they are playing is resigned first, so the opponent keeps a result."""
        for game in self.games.live.of_person(user_id):
            leaving = Action(game.format.pace.leaving, self.clock.now())
            await self.games.act(game, Request([leaving], Player(user_id)))
        await self.db.write(deletion.forget_person, user_id, self.clock.now(), self.hooks)
        # Games and languages are in memory too.
        await self.games.refresh_all(user_id)
        await self.languages.choose_for_person(user_id, None)
        await self.db.clear_log()
