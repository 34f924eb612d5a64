"""Makes every change to a tournament: hosts' and entrants' requests, opening the check-in, and starting it."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial

from triadbot.errors import PlayerError
from triadbot.features.tournaments import queries, records
from triadbot.features.tournaments.queries import ListedTournament, next_step_at
from triadbot.features.tournaments.records import TournamentRecord
from triadbot.features.tournaments.replies import refusals_explained
from triadbot.game.actions import HOUR, MINUTE
from triadbot.game.formats.terms import Terms
from triadbot.game.tournaments import entries, rounds
from triadbot.game.tournaments.state import (
    BEFORE_THE_START,
    LIVE,
    Entrant,
    Stage,
    System,
    Tournament,
    TournamentRefusal,
    TournamentRefusedError,
)
from triadbot.language import tr
from triadbot.play.limits import LimitError
from triadbot.play.tasks import Clock, Locks
from triadbot.retries import Tries
from triadbot.store.agenda import Item
from triadbot.store.database import Database
from triadbot.store.engines import ConflictError
from triadbot.store.records import Place, Player

log = logging.getLogger(__name__)

# A change is retried if a match opened while it was being made. A round has at most this many matches.
_MOST_CONFLICTS = 64

RecordChange = Callable[[TournamentRecord], TournamentRecord]

LIVE_TOURNAMENTS_A_SERVER = 5

SHORTEST_CHECK_IN = 5 * MINUTE
"""If the bot was down during the check-in, the start is put off until entrants have had this long to check in."""


class Changes:
    """Loads a tournament, applies a function to it, and stores the result. Changes to one tournament take turns."""

    def __init__(self, db: Database, clock: Clock) -> None:
        self._db, self._clock = db, clock
        self._locks = Locks()

    async def load(self, tournament_id: int) -> TournamentRecord:
        if record := await self._db.read(records.load, tournament_id):
            return record
        raise PlayerError(tr("That tournament is no longer stored."))

    async def to_state(
        self, tournament_id: int, change: Callable[[Tournament], Tournament], joining: Player | None = None
    ) -> TournamentRecord:
        return await self.to_record(tournament_id, lambda record: replace(record, state=change(record.state)), joining)

    async def to_record(
        self, tournament_id: int, change: RecordChange, joining: Player | None = None
    ) -> TournamentRecord:
        """Applies `change` to a stored tournament, then any walkovers, new round or ending that follow, and stores it.

        `joining` is the person who joins by this change. Their name is stored with it.
        """
        async with self._locks[tournament_id]:
            async for _ in Tries(first_pause=0, longest_pause=0, most=_MOST_CONFLICTS):
                with suppress(ConflictError):
                    return await self._make(tournament_id, change, joining)
            return await self._make(tournament_id, change, joining)

    async def _make(self, tournament_id: int, change: RecordChange, joining: Player | None) -> TournamentRecord:
        before = await self.load(tournament_id)
        now = self._clock.now()
        # This runs off the event loop, since pairing a round can be slow.
        after = await asyncio.to_thread(lambda: _moved_on(change(before), now))
        if after != before:
            await self._db.write(queries.save, before, after, now, joining)
        state = after.state
        if (state.stage, state.round) != (before.state.stage, before.state.round):
            log.info("Tournament %d: %s, round %d", tournament_id, state.stage, state.round)
        return after


def _moved_on(record: TournamentRecord, now: int) -> TournamentRecord:
    moved = replace(record, state=rounds.advance(record.state, now))
    return replace(moved, round_began_at=now, extension=0) if moved.state.round > record.state.round else moved


class Organiser:
    """Creates, extends and cancels tournaments, and adds and removes entrants. A refusal is a PlayerError."""

    def __init__(self, db: Database, clock: Clock, changes: Changes) -> None:
        self._db, self._clock, self._changes = db, clock, changes
        self._servers = Locks()
        self.load = changes.load

    async def create(
        self,
        name: str,
        place: Place,
        host_id: int,
        terms: Terms,
        system: System,
        *,
        rounds: int | None = None,
        hours: int | None = None,
        role_id: int | None = None,
        starts_at: int | None = None,
    ) -> TournamentRecord:
        """Stores a new tournament. The caller posts its message, or the agenda does so after a crash."""
        state = Tournament(system, rounds=rounds)
        draft = TournamentRecord(name, place, host_id, terms, state, hours, role_id, starts_at)
        async with self._servers[place.guild_id]:
            live = [each for each in await self.in_server(place.guild_id) if each.live]
            if len(live) >= LIVE_TOURNAMENTS_A_SERVER:
                text = tr(
                    "This server has {most} tournaments going, which is the limit. One must end or be cancelled first.",
                    most=LIVE_TOURNAMENTS_A_SERVER,
                )
                raise LimitError(text)
            # Other channels are left out, or the refusal could tell of one that the host can't see.
            if any(each.name.casefold() == name.casefold() and each.channel_id == place.channel_id for each in live):
                raise PlayerError(tr("A tournament of that name is going already. Choose another name."))
            return await self._db.write(queries.create, draft, self._clock.now() + MINUTE)

    async def in_server(self, guild_id: int) -> list[ListedTournament]:
        return await self._db.read(queries.in_server, guild_id)

    async def join(self, tournament_id: int, player: Player, *, by_host: bool = False) -> TournamentRecord:
        entrant = Entrant(player.user_id, player.name, username=player.username)
        with refusals_explained(about=player.name if by_host else None):
            return await self._changes.to_state(
                tournament_id, partial(entries.join, person=entrant, by_host=by_host), player
            )

    async def leave(self, tournament_id: int, user_id: int) -> TournamentRecord:
        with refusals_explained():
            return await self._changes.to_state(tournament_id, lambda state: entries.leave(state, user_id))

    async def drop(self, tournament_id: int, player: Player, host_id: int) -> TournamentRecord:
        with refusals_explained(about=player.name):
            return await self._changes.to_state(
                tournament_id, lambda state: entries.drop(state, player.user_id or 0, host_id)
            )

    async def cancel(self, tournament_id: int) -> TournamentRecord:
        with refusals_explained():
            return await self._changes.to_state(tournament_id, lambda state: entries.cancel(state, self._clock.now()))

    async def extend(self, tournament_id: int, hours: int) -> TournamentRecord:
        with refusals_explained():
            return await self._changes.to_record(tournament_id, lambda record: _extended(record, hours * HOUR))

    async def cancel_all(self, guild_id: int, channel_id: int | None = None) -> None:
        """Cancels every unfinished tournament in a server that the bot has left, or in one channel that was deleted."""
        for each in await self.in_server(guild_id):
            if each.live and channel_id in (None, each.channel_id):
                with suppress(PlayerError):
                    await self.cancel(each.id)


def _extended(record: TournamentRecord, millis: int) -> TournamentRecord:
    """Returns the tournament with its start put off by `millis`.

    If it has started, the players of this round's matches that have not begun get that much longer to be ready.
    """
    state = record.state
    if state.stage not in LIVE:
        raise TournamentRefusedError(TournamentRefusal.OVER)
    if state.stage not in BEFORE_THE_START:
        return replace(record, extension=record.extension + millis)
    if record.starts_at is None:
        raise PlayerError(tr("There is nothing to extend yet: this tournament waits for `/tournament start`."))
    return replace(record, state=entries.put_off(state), starts_at=record.starts_at + millis, extension=0)


class Starts:
    """Opens a tournament's check-in and starts the tournament: at the set times, or when a host asks to start."""

    def __init__(self, db: Database, clock: Clock, changes: Changes) -> None:
        self._db, self._clock, self._changes = db, clock, changes
        self._connected_at = 0
        self._arrived_at: dict[int, int] = {}

    def note_connected(self) -> None:
        """Records that the bot has just connected, so that a start can be put off for those who could not check in."""
        self._connected_at = self._clock.now()

    def note_arrived(self, guild_id: int) -> None:
        """Records that a server is available again, so that a start can be put off for those who could not check in."""
        self._arrived_at[guild_id] = self._clock.now()

    async def by_hand(self, tournament_id: int) -> TournamentRecord:
        ratings = await self._ratings(tournament_id)
        with refusals_explained():
            return await self._changes.to_state(
                tournament_id, lambda state: entries.start(state, ratings, self._clock.now(), by_hand=True)
            )

    async def by_the_clock(self, item: Item) -> int | None:
        ratings = await self._ratings(int(item.key))
        return next_step_at(await self._changes.to_record(int(item.key), lambda record: self._step(record, ratings)))

    async def _ratings(self, tournament_id: int) -> Mapping[int, float]:
        record = await self._changes.load(tournament_id)
        return await self._db.read(queries.ratings_in, record.place.guild_id, record.terms.format.key)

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
        # A start is put off a second time only if the bot was down for it, or restarts could delay it for ever.
        if awaited and fair_from > now and (not record.extension or up_since > record.starts_at):
            return replace(record, starts_at=fair_from, extension=record.extension + fair_from - record.starts_at)
        return replace(record, state=entries.start(state, ratings, now, by_hand=False))
