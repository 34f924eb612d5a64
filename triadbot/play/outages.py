"""Notices that the bot was down during a timed run: stopped, crashed, stalled, or cut off from Discord or its database.

A crash leaves no record of its time. So while runs are in play, the bot keeps storing the time of its next check.
When it comes back well after that time, it has been down. These times are the host's, as the clock's correction by
Discord does not survive a restart.
"""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress

from triadbot.game.actions import SECOND
from triadbot.play.display import Display
from triadbot.play.live import LiveGame
from triadbot.play.tasks import Clock, Tasks
from triadbot.store import once
from triadbot.store.database import Database
from triadbot.store.engines import StoreError
from triadbot.store.records import Shards

HARMLESS_OUTAGE = 10 * SECOND
CHECK_EVERY = 2 * SECOND
_CHECK_WHILE_CUT_OFF = SECOND // 2
_CHECKS_IN_A_QUIET_SPELL = 20
"""The pause between checks grows to the idle time divided by this, so that an idle bot makes few checks."""


class Outages:
    def __init__(
        self,
        db: Database,
        clock: Clock,
        display: Display,
        tasks: Tasks,
        interrupt: Callable[[LiveGame], Awaitable[None]],
    ) -> None:
        """`interrupt` is called for a run that has been through an outage, and writes that in the run's log."""
        self._db, self._clock, self._display, self._tasks, self._interrupt = db, clock, display, tasks, interrupt
        self._shards = Shards()
        self._up_until: dict[LiveGame, int] = {}
        """This maps each run that is being timed to the time after which a gap in the checks counts as an outage."""
        self._last_action = self._next_check = 0
        self._timer: asyncio.TimerHandle | None = None
        self._is_checking = self._stopped = False

    async def recover(self, shards: Shards, games: Iterable[LiveGame]) -> None:
        """Loads when the bot was last up before a restart, and resumes checking the timed runs for an outage."""
        self._shards = shards
        runs = [game for game in games if game.state.is_timed]
        noted = {shard: await self._db.read(once.note, _key(shard)) for shard in set(map(self._shard_of, runs))}
        for run in runs:
            self._up_until[run] = int(noted[self._shard_of(run)] or run.record.lines[-1].entry.action.at)
            self.watch(run)

    def watch(self, game: LiveGame) -> None:
        """Includes a game in the checks for an outage of the bot if it is being timed, and otherwise leaves it out.

        Call it whenever a game begins or changes.
        """
        if not game.state.is_timed:
            self.forget(game)
            return
        now = self._last_action = self._clock.host_time()
        is_first = not self._up_until
        self._up_until.setdefault(game, now + CHECK_EVERY)
        if not self._is_checking and (is_first or not self._timer or self._next_check > now + CHECK_EVERY):
            self._check_at(now)

    def forget(self, game: LiveGame) -> None:
        self._up_until.pop(game, None)

    def has_interrupted(self, game: LiveGame) -> bool:
        """Says whether a run has been through an outage that its log does not show yet."""
        return game in self._up_until and self._clock.host_time() - self._up_until[game] > HARMLESS_OUTAGE

    def stop(self) -> None:
        self._stopped = True
        if self._timer:
            self._timer.cancel()

    def _shard_of(self, run: LiveGame) -> int:
        return self._shards.of(run.record.place.guild_id)

    def _check_at(self, at: int) -> None:
        if self._timer:
            self._timer.cancel()
        seconds, self._next_check = max(0, at - self._clock.host_time()) / SECOND, at
        self._timer = None if self._stopped else asyncio.get_running_loop().call_later(seconds, self._start_check)

    def _start_check(self) -> None:
        self._timer, self._is_checking = None, True
        self._tasks.start(self._check(), "Checking for an outage")

    async def _check(self) -> None:
        next_check = self._clock.host_time() + CHECK_EVERY
        try:
            with suppress(StoreError):
                await asyncio.gather(*(self._interrupt(run) for run in self._up_until if self.has_interrupted(run)))
                next_check = await self._note_being_up()
        finally:
            self._is_checking = False
            if self._up_until:
                self._check_at(next_check)

    async def _hears(self, run: LiveGame) -> bool:
        # With no session, the display assumes that a private game is another process's, but this one may be connecting.
        is_connecting = self._shards.serves(run.record.place.guild_id) and not self._display.session(run)
        return not is_connecting and not self._display.is_silent(run) and await self._display.has_heard(run, 0)

    async def _note_being_up(self) -> int:
        """Stores the time of the next check as the time until which the bot counts as up, and returns that time.

        Runs whose events are not arriving are left out, so that the gap counts as an outage for them.
        """
        runs, now = list(self._up_until), self._clock.host_time()
        heard = [run for run in runs if await self._hears(run)]
        usual = max(CHECK_EVERY, (now - self._last_action) // _CHECKS_IN_A_QUIET_SPELL)
        until = now + (usual if len(heard) == len(runs) else _CHECK_WHILE_CUT_OFF)
        for shard in {self._shard_of(run) for run in heard if self._shards.serves(run.record.place.guild_id)}:
            await self._db.write(once.set_note, _key(shard), str(until))
        for run in heard:
            if run in self._up_until and not self.has_interrupted(run):
                self._up_until[run] = until
        return until


def _key(shard: int) -> str:
    return f"shard {shard} is up until"
