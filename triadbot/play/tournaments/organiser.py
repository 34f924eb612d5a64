"""What hosts and entrants ask of a tournament. The rules' own refusals are raised as TournamentRefusedError."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from triadbot.errors import PlayerError
from triadbot.game.actions import HOUR, MINUTE
from triadbot.game.formats.terms import Terms
from triadbot.game.tournaments import entries
from triadbot.game.tournaments.state import (
    BEFORE_THE_START,
    LIVE,
    Entrant,
    System,
    Tournament,
    TournamentRefusal,
    TournamentRefusedError,
)
from triadbot.language import tr
from triadbot.play.clock import Clock
from triadbot.play.limits import LimitError
from triadbot.play.tasks import Locks
from triadbot.play.tournaments.changes import Changes
from triadbot.store import tournament_agenda, tournament_lists
from triadbot.store.database import Database
from triadbot.store.records import Place, Player
from triadbot.store.tournament_lists import ListedTournament
from triadbot.store.tournaments import TournamentRecord

LIVE_TOURNAMENTS_A_SERVER = 5


class Organiser:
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
        """The caller posts its message. If a crash comes first, the agenda does."""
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
            return await self._db.write(tournament_agenda.create, draft, self._clock.now() + MINUTE)

    async def in_server(self, guild_id: int) -> list[ListedTournament]:
        return await self._db.read(tournament_lists.in_server, guild_id)

    async def join(self, tournament_id: int, player: Player, *, by_host: bool = False) -> TournamentRecord:
        entrant = Entrant(player.user_id, player.name, username=player.username)
        return await self._changes.to_state(
            tournament_id, lambda state: entries.join(state, entrant, by_host=by_host), player
        )

    async def leave(self, tournament_id: int, user_id: int) -> TournamentRecord:
        return await self._changes.to_state(tournament_id, lambda state: entries.leave(state, user_id))

    async def drop(self, tournament_id: int, user_id: int, host_id: int) -> TournamentRecord:
        return await self._changes.to_state(tournament_id, lambda state: entries.drop(state, user_id, host_id))

    async def cancel(self, tournament_id: int) -> TournamentRecord:
        return await self._changes.to_state(tournament_id, lambda state: entries.cancel(state, self._clock.now()))

    async def extend(self, tournament_id: int, hours: int) -> TournamentRecord:
        return await self._changes.to_record(tournament_id, lambda record: _extended(record, hours * HOUR))

    async def cancel_all(self, guild_id: int, channel_id: int | None = None) -> None:
        """When the bot has lost a server, or one channel of it."""
        for each in await self.in_server(guild_id):
            if each.live and channel_id in (None, each.channel_id):
                with suppress(TournamentRefusedError):
                    await self.cancel(each.id)


def _extended(record: TournamentRecord, millis: int) -> TournamentRecord:
    """Before the start, that is put off. After it, the round's matches that have not begun stay open longer."""
    state = record.state
    if state.stage not in LIVE:
        raise TournamentRefusedError(TournamentRefusal.OVER)
    if state.stage not in BEFORE_THE_START:
        return replace(record, extension=record.extension + millis)
    if record.starts_at is None:
        raise PlayerError(tr("There is nothing to extend yet: this tournament waits for `/tournament start`."))
    return replace(record, state=entries.put_off(state), starts_at=record.starts_at + millis, extension=0)
