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
        self._is_checking = False
        self.check_now: Callable[[], None] = lambda: None
        """Whoever calls `check` again and again sets this to a function that cuts their pause short."""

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
        if not self._is_checking and (is_first or self._next_check > now + CHECK_EVERY):
            self._is_checking = True
            self.check_now()

    def forget(self, game: LiveGame) -> None:
        self._up_until.pop(game, None)

    def has_interrupted(self, game: LiveGame) -> bool:
        """Says whether a run has been through an outage that its log does not show yet."""
        return game in self._up_until and self._clock.host_time() - self._up_until[game] > HARMLESS_OUTAGE

    async def check(self) -> float | None:
        """Marks the runs that have been through an outage, and stores that the bot is up.

        Returns the seconds from the start of this check to the next, or None if no run is being timed.
        """
        began, self._is_checking = self._clock.host_time(), True
        # As a task of its own, a check that fails is logged and does not stop the later ones.
        await asyncio.wait([self._tasks.start(self._check(), "Checking for an outage")])
        self._is_checking = False
        if not self._up_until:
            return None
        self._next_check = max(min(self._up_until.values()), self._clock.host_time() + _CHECK_WHILE_CUT_OFF)
        return (self._next_check - began) / SECOND

    async def _check(self) -> None:
        with suppress(StoreError):
            await asyncio.gather(*(self._interrupt(run) for run in self._up_until if self.has_interrupted(run)))
            await self._note_being_up()

    def _shard_of(self, run: LiveGame) -> int:
        return self._shards.of(run.record.place.guild_id)

    async def _hears(self, run: LiveGame) -> bool:
        # With no session, the display assumes that a private game is another process's, but this one may be connecting.
        is_connecting = self._shards.serves(run.record.place.guild_id) and not self._display.session(run)
        return not is_connecting and not self._display.is_silent(run) and await self._display.has_heard(run, 0)

    async def _note_being_up(self) -> None:
        """Stores the time of the next check as the time until which the bot counts as up.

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


def _key(shard: int) -> str:
    return f"shard {shard} is up until"
