"""Finishes the re-rating that a referee's ruling has begun, in writes so short that no game waits for them."""

from __future__ import annotations

from triadbot.play.agenda import Agenda
from triadbot.play.clock import Clock
from triadbot.play.games import Games
from triadbot.play.live import LiveGame
from triadbot.store import ratings
from triadbot.store.agenda import Item
from triadbot.store.database import Database


def finish_rerating(db: Database, clock: Clock, games: Games, agenda: Agenda) -> None:
    async def go_on(item: Item) -> None:
        start: ratings.Position | None = ratings.Position.of(item)
        while start:
            start = await db.write(ratings.rate_again, start)

    async def look(game: LiveGame) -> None:
        if game.record.lines[-1].referee_id:
            agenda.expect(clock.now())

    agenda.handle(ratings.RERATING, go_on)
    games.endings.listen(look)
