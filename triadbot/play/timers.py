"""Each game's one timer, and what is to happen when it rings. Nobody is timed out by a bot that could not hear them."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from random import Random

from triadbot.game.actions import DAY, SECOND, Action, Kind, Start
from triadbot.play.clock import Clock
from triadbot.play.display import Delivery, Display
from triadbot.play.live import GRACE, Deadline, LiveGame

LOOK_AGAIN = 2 * SECOND
OUT_OF_REACH_FOR = DAY
_STALL_SECONDS = 0.25


class Timers:
    def __init__(
        self, clock: Clock, display: Display, rng: Random, ring: Callable[[LiveGame, Action | None], None]
    ) -> None:
        """`ring` gets a game whose time has come, and the AI's move if that is what it was set for."""
        self._clock, self._display, self._rng, self._ring = clock, display, rng, ring
        self.up_since = 0
        """Time before this, when the bot was down, is nobody's idleness."""

    def follow(self, game: LiveGame) -> None:
        """Makes the game's deadline the one for its present wait."""
        wait = game.state.wait
        if game.deadline and game.deadline.wait == wait:
            return
        self.stop(game)
        if wait:
            game.deadline = Deadline(wait, game.format.is_match)
            if wait.since is Start.NOW:
                self._start(game, game.deadline, self._clock.now())
            elif isinstance(wait.since, int):
                is_idleness = wait.on_a_person and not game.format.is_match
                self._start(game, game.deadline, max(wait.since, self.up_since) if is_idleness else wait.since)

    def delivered(self, game: LiveGame, deadline: Deadline | None, delivery: Delivery) -> None:
        """For a board that showed `deadline`."""
        if deadline and deadline is game.deadline and deadline.starts_on_delivery(delayed=delivery.delayed):
            # A resent message keeps its first timestamp, and no clock runs while the bot is trying to send.
            self._start(game, deadline, max(delivery.at, self._clock.now()) if delivery.delayed else delivery.at)

    def stop(self, game: LiveGame) -> None:
        if game.timer:
            game.timer.cancel()
        game.timer = game.deadline = None

    def interrupt(self, game: LiveGame) -> None:
        """When the bot can't hear or save just now."""
        if game.deadline:
            game.deadline.interrupted = True
            self._set(game, LOOK_AGAIN)

    def hold(self, game: LiveGame) -> None:
        """For a match whose players are out of reach."""
        self.stop(game)
        game.out_of_reach = True
        self._set(game, OUT_OF_REACH_FOR)

    async def due(self, game: LiveGame, deadline: Deadline, move: Action | None) -> Action | None:
        """What happens now that the timer has rung. With None, it has been set again, or has no more to do."""
        timer = game.timer
        # A board that is on its way may give the turn a new start.
        if game.teller:
            await asyncio.wait([game.teller])
        heard = game.timer is timer and await self._display.has_heard(game, self._to_hear(game, deadline, move))
        if game.timer is not timer:
            return None
        now = self._clock.now()
        if not heard:
            self.interrupt(game)
        elif game.format.is_match and not self._display.can_reach(game):
            self.hold(game)
        elif not deadline.wait.on_a_person or not self._was_interrupted(game, deadline):
            return move or game.state.due(now, self._rng)
        elif game.format.is_match:
            return Action(Kind.AFRESH, now)
        else:
            self._start(game, deadline, now)
        return None

    def _was_interrupted(self, game: LiveGame, deadline: Deadline) -> bool:
        return deadline.interrupted or self._display.session(game) != deadline.session

    def _to_hear(self, game: LiveGame, deadline: Deadline, move: Action | None) -> int:
        if not game.format.is_match:
            return 0
        costs_a_turn = deadline.wait.on_a_person and not move
        return max(game.echo_due, (deadline.closes or 0) * costs_a_turn)

    def _start(self, game: LiveGame, deadline: Deadline, since: int) -> None:
        deadline.start(since, self._display.session(game))
        if move := game.format.ai and game.format.ai(game.state, game.record.log, since):
            self._set(game, move.at - since, move)
        else:
            self._set(game, since + deadline.wait.millis + GRACE * deadline.wait.on_a_person - self._clock.now())

    def _set(self, game: LiveGame, delay: int, move: Action | None = None) -> None:
        if game.timer:
            game.timer.cancel()
        loop, seconds = asyncio.get_running_loop(), max(0, delay) / SECOND
        game.timer = loop.call_later(seconds, self._wake, game, move, loop.time() + seconds)

    def _wake(self, game: LiveGame, move: Action | None, meant_for: float) -> None:
        is_time_out = not move and game.deadline and game.deadline.wait.on_a_person and game.deadline.closes
        if is_time_out and asyncio.get_running_loop().time() - meant_for > _STALL_SECONDS:
            # The host was stalled, so a call made in time may still be unread in the socket.
            self._set(game, GRACE)
        else:
            self._ring(game, move)
