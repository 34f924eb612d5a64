"""The check-in and the start, by the clock or by a host's hand."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from triadbot.game.actions import MINUTE
from triadbot.game.tournaments import entries
from triadbot.game.tournaments.state import Stage
from triadbot.play.clock import Clock
from triadbot.play.tournaments.changes import Changes
from triadbot.store import tournament_lists
from triadbot.store.agenda import Item
from triadbot.store.database import Database
from triadbot.store.tournament_agenda import next_step_at
from triadbot.store.tournaments import TournamentRecord

SHORTEST_CHECK_IN = 5 * MINUTE
"""Nobody is left out for a check-in that the bot was down for: the start waits until they have had this long."""


class Starts:
    def __init__(self, db: Database, clock: Clock, changes: Changes) -> None:
        self._db, self._clock, self._changes = db, clock, changes
        self._connected_at = 0
        self._arrived_at: dict[int, int] = {}

    def note_connected(self) -> None:
        """Until now, nobody's press could reach the bot."""
        self._connected_at = self._clock.now()

    def note_arrived(self, guild_id: int) -> None:
        """Until now, no press in that server could reach the bot."""
        self._arrived_at[guild_id] = self._clock.now()

    async def by_hand(self, tournament_id: int) -> TournamentRecord:
        ratings = await self._ratings(tournament_id)
        return await self._changes.to_state(
            tournament_id, lambda state: entries.start(state, ratings, self._clock.now(), by_hand=True)
        )

    async def by_the_clock(self, item: Item) -> int | None:
        ratings = await self._ratings(int(item.key))
        return next_step_at(await self._changes.to_record(int(item.key), lambda record: self._step(record, ratings)))

    async def _ratings(self, tournament_id: int) -> Mapping[int, float]:
        record = await self._changes.load(tournament_id)
        return await self._db.read(tournament_lists.ratings_in, record.place.guild_id, record.terms.format.key)

    def _step(self, record: TournamentRecord, ratings: Mapping[int, float]) -> TournamentRecord:
        state, now, due_at = record.state, self._clock.now(), next_step_at(record)
        if due_at is None or record.starts_at is None or due_at > now:
            return record
        awaited = not record.hours and entries.unconfirmed(state)
        if state.stage is Stage.SIGN_UP and not record.hours:
            starts_at = max(record.starts_at, now + SHORTEST_CHECK_IN) if awaited else record.starts_at
            return replace(record, state=replace(state, stage=Stage.CHECK_IN), starts_at=starts_at)
        up_since = max(self._connected_at, self._arrived_at.get(record.place.guild_id, 0))
        fair_from = up_since + SHORTEST_CHECK_IN
        # After one delay, only being down at the start itself brings another, or restarts could put it off for ever.
        if awaited and fair_from > now and (not record.extension or up_since > record.starts_at):
            return replace(record, starts_at=fair_from, extension=record.extension + fair_from - record.starts_at)
        return replace(record, state=entries.start(state, ratings, now, by_hand=False))
