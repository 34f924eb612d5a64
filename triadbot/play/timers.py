"""Runs one timer for each game, and times nobody out while the bot may be missing their calls."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any

from triadbot.game.actions import SECOND, Action, Start
from triadbot.play.display import Delivery, Display
from triadbot.play.live import GRACE, Deadline, LiveGame
from triadbot.play.tasks import Clock, Tasks

LOOK_AGAIN = 2 * SECOND
_STALL_SECONDS = 0.25

Ring = Callable[[LiveGame, Action | None], Coroutine[Any, Any, None]]
"""This function is called when a game's timer fires, with the AI's move if the timer was set for that."""


class Timers:
    def __init__(self, clock: Clock, display: Display, tasks: Tasks, ring: Ring) -> None:
        self._clock, self._display, self._tasks, self._ring = clock, display, tasks, ring
        self._timers: dict[LiveGame, asyncio.TimerHandle] = {}
        self._stopped = False
        self.up_since = 0
        """When the bot last started. Time before that does not count toward ending an idle game."""

    def new_deadline(self, game: LiveGame) -> Deadline | None:
        """Cancels the game's timer, and returns a new time limit for what it now waits for, or None if nothing.

        Its clock starts at once, unless it must wait for the board to be delivered.
        """
        self.stop(game)
        if not (wait := game.state.wait):
            return None
        deadline = Deadline(wait, game.format.pace.starts_again_if_delayed(wait))
        if wait.since is Start.NOW:
            self.start(game, deadline, self._clock.now())
        elif isinstance(wait.since, int):
            self.start(game, deadline, game.format.pace.counts_from(wait, wait.since, self.up_since))
        return deadline

    def delivered(self, game: LiveGame, deadline: Deadline | None, delivery: Delivery) -> None:
        """Starts a deadline's clock, if it was waiting for the board that has just been delivered."""
        if deadline and deadline is game.deadline and deadline.starts_on_delivery(delayed=delivery.delayed):
            # A resent message keeps its first timestamp, and no clock runs while the bot is trying to send.
            self.start(game, deadline, max(delivery.at, self._clock.now()) if delivery.delayed else delivery.at)

    def start(self, game: LiveGame, deadline: Deadline, since: int) -> None:
        deadline.start(since, self._display.session(game))
        if move := game.format.ai and game.format.ai(game.state, game.record.log, since):
            self.ring_in(game, move.at - since, move)
        else:
            self.ring_in(game, since + deadline.wait.millis + GRACE * deadline.wait.on_a_person - self._clock.now())

    def interrupt(self, game: LiveGame) -> None:
        """Marks the game's deadline so that it times nobody out, and sets the timer to check again in two seconds.

        Call it when the bot can't receive calls or save them.
        """
        if game.deadline:
            game.deadline.interrupted = True
            self.ring_in(game, LOOK_AGAIN)

    async def confirm(self, game: LiveGame, deadline: Deadline, move: Action | None) -> bool:
        """Says whether to act on a timer that has fired: it was not replaced, and all earlier calls have arrived."""
        timer = self._timers[game]
        # A board that is on its way may give the turn a new start.
        if game.teller:
            await asyncio.wait([game.teller])
        costs_a_turn = deadline.wait.on_a_person and not move
        until = game.format.pace.must_hear_until(max(game.echo_due, (deadline.closes or 0) * costs_a_turn))
        heard = self._timers.get(game) is timer and await self._display.has_heard(game, until)
        if self._timers.get(game) is not timer:
            return False
        if not heard:
            self.interrupt(game)
        return heard

    def ring_in(self, game: LiveGame, delay: int, move: Action | None = None) -> None:
        self.stop(game)
        if not self._stopped:
            loop, seconds = asyncio.get_running_loop(), max(0, delay) / SECOND
            self._timers[game] = loop.call_later(seconds, self._wake, game, move, loop.time() + seconds)

    def stop(self, game: LiveGame) -> None:
        if timer := self._timers.pop(game, None):
            timer.cancel()

    def stop_all(self) -> None:
        self._stopped = True
        for game in list(self._timers):
            self.stop(game)

    def _wake(self, game: LiveGame, move: Action | None, meant_for: float) -> None:
        is_time_out = not move and game.deadline and game.deadline.wait.on_a_person and game.deadline.closes
        if is_time_out and asyncio.get_running_loop().time() - meant_for > _STALL_SECONDS:
            # The host was stalled, so a call made in time may still be unread in the socket.
            self.ring_in(game, GRACE)
        else:
            self._tasks.start(self._ring_unless_reset(game, move, self._timers[game]), f"The clock of {game}")

    async def _ring_unless_reset(self, game: LiveGame, move: Action | None, timer: asyncio.TimerHandle) -> None:
        # A call may have been saved, and a new turn begun, before this task got to run.
        if self._timers.get(game) is timer:
            await self._ring(game, move)
