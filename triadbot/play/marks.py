"""How each person wants their cards drawn."""

from __future__ import annotations

from dataclasses import dataclass

from triadbot.game.cards import Look
from triadbot.play.games import Games
from triadbot.store import people
from triadbot.store.database import Database


@dataclass(frozen=True, slots=True)
class Looks:
    db: Database
    games: Games

    async def wanted_by(self, user_id: int) -> Look:
        return Look(marks=await self.db.read(people.is_colourblind, user_id))

    async def choose_marks(self, user_id: int, wanted: bool) -> None:
        """Games in play follow at once."""
        await self.db.write(people.set_colourblind, user_id, wanted)
        await self.games.refresh_all(user_id)
