"""The one path for every change to a tournament: made under its lock, saved, and only then acted on."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from triadbot.errors import PlayerError
from triadbot.game.tournaments import rounds
from triadbot.game.tournaments.state import Tournament
from triadbot.language import tr
from triadbot.play.clock import Clock
from triadbot.play.tasks import Locks
from triadbot.store import tournament_agenda, tournaments
from triadbot.store.database import ConflictError, Database
from triadbot.store.records import Player
from triadbot.store.tournaments import TournamentRecord

log = logging.getLogger(__name__)

# Each match that opens can be in a change's way once.
_MOST_CONFLICTS = 64

RecordChange = Callable[[TournamentRecord], TournamentRecord]


class Changes:
    def __init__(self, db: Database, clock: Clock) -> None:
        self._db, self._clock = db, clock
        self._locks = Locks()

    async def load(self, tournament_id: int) -> TournamentRecord:
        if record := await self._db.read(tournaments.load, tournament_id):
            return record
        raise PlayerError(tr("That tournament is no longer stored."))

    async def to_state(
        self, tournament_id: int, change: Callable[[Tournament], Tournament], joining: Player | None = None
    ) -> TournamentRecord:
        return await self.to_record(tournament_id, lambda record: replace(record, state=change(record.state)), joining)

    async def to_record(
        self, tournament_id: int, change: RecordChange, joining: Player | None = None
    ) -> TournamentRecord:
        """Makes a change, with all that follows from it: walkovers, the next round, or the end."""
        async with self._locks[tournament_id]:
            for _ in range(_MOST_CONFLICTS):
                with suppress(ConflictError):
                    return await self._make(tournament_id, change, joining)
            return await self._make(tournament_id, change, joining)

    async def _make(self, tournament_id: int, change: RecordChange, joining: Player | None) -> TournamentRecord:
        before = await self.load(tournament_id)
        now = self._clock.now()
        # Off the event loop, since it may pair a round.
        after = await asyncio.to_thread(lambda: _moved_on(change(before), now))
        if after != before:
            await self._db.write(tournament_agenda.save, before, after, now, joining)
        state = after.state
        if (state.stage, state.round) != (before.state.stage, before.state.round):
            log.info("Tournament %d: %s, round %d", tournament_id, state.stage, state.round)
        return after


def _moved_on(record: TournamentRecord, now: int) -> TournamentRecord:
    moved = replace(record, state=rounds.advance(record.state, now))
    return replace(moved, round_began_at=now, extension=0) if moved.state.round > record.state.round else moved
