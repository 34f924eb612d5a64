"""Who wants colour-blind marks."""

from __future__ import annotations

from dataclasses import dataclass

from triadbot.play.games import Games
from triadbot.store import people
from triadbot.store.database import Database


@dataclass(frozen=True, slots=True)
class Marks:
    db: Database
    games: Games

    async def wanted_by(self, user_id: int) -> bool:
        return await self.db.read(people.is_colourblind, user_id)

    async def choose(self, user_id: int, wanted: bool) -> None:
        """Games in play follow at once."""
        await self.db.write(people.set_colourblind, user_id, wanted)
        await self.games.refresh_all(user_id)
