"""Timers. A timer only wakes its game, names the wait that it was set for, and never fires on a bot that is deaf."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from random import Random

from triadbot.game.actions import SECOND, Action, Kind, Start, Wait
from triadbot.play.clock import Clock
from triadbot.play.display import Display
from triadbot.play.judging import Request
from triadbot.play.live import LiveGame, Timer

GRACE = SECOND
"""A person's time-out is declared this late, so that a call made in time and still on its way counts."""
LOOK_AGAIN = 2 * SECOND
STALL_SECONDS = 0.25


class Deadlines:
    def __init__(self, clock: Clock, display: Display, rng: Random, wake: Callable[[LiveGame, Request], None]) -> None:
        self._clock, self._display, self._rng, self._wake = clock, display, rng, wake

    def follow(self, game: LiveGame) -> None:
        """Makes the game's timer the one for its present wait."""
        wait = game.state.wait
        if game.timer and game.timer.wait == wait:
            return
        self.stop(game)
        if wait:
            game.timer = Timer(wait)
            if wait.since is not Start.ANNOUNCEMENT:
                self._run(game, game.timer, self._clock.now() if wait.since is Start.NOW else wait.since)

    def stop(self, game: LiveGame) -> None:
        if game.timer and game.timer.handle:
            game.timer.handle.cancel()
        game.timer = None

    def expected(self, game: LiveGame, wait: Wait | None, *, delayed: bool) -> int | None:
        """When `wait` will run out, if its announcement is delivered now."""
        if not (wait and game.timer and game.timer.wait == wait):
            return None
        return self._clock.now() + wait.millis if _starts_on_delivery(game, game.timer, delayed) else game.timer.closes

    def announced(self, game: LiveGame, wait: Wait | None, at: int, *, delayed: bool) -> None:
        if game.timer and game.timer.wait == wait and _starts_on_delivery(game, game.timer, delayed):
            # A resent message keeps its first timestamp, and no clock runs while the bot is trying to send.
            self._run(game, game.timer, max(at, self._clock.now()) if delayed else at)

    def try_again(self, game: LiveGame) -> None:
        """After a timer's action could not be saved."""
        if game.timer:
            game.timer.interrupt()
            self._set(game, game.timer, LOOK_AGAIN)

    def _run(self, game: LiveGame, timer: Timer, since: int) -> None:
        timer.closes, timer.interrupted = since + timer.wait.millis, False
        timer.session = self._display.session(game)
        if move := game.format.ai and game.format.ai(game.state, game.record.log, since):
            self._set(game, timer, move.at - since, move)
        else:
            self._set(game, timer, timer.closes + GRACE * timer.wait.on_a_person - self._clock.now())

    def _set(self, game: LiveGame, timer: Timer, delay: int, move: Action | None = None) -> None:
        if timer.handle:
            timer.handle.cancel()
        loop = asyncio.get_running_loop()
        seconds = max(0, delay) / SECOND
        timer.handle = loop.call_later(seconds, self._ring, game, timer, move, loop.time() + seconds)

    def _ring(self, game: LiveGame, timer: Timer, move: Action | None, meant_for: float) -> None:
        wait, now = timer.wait, self._clock.now()
        if not self._display.hears(game) or (wait.on_a_person and game.failing):
            self.try_again(game)
        elif wait.on_a_person and (timer.interrupted or self._display.session(game) != timer.session):
            if game.format.is_match:
                self._wake(game, Request([Action(Kind.AFRESH, now)], wait=wait))
            else:
                self._run(game, timer, now)
        elif wait.on_a_person and not move and asyncio.get_running_loop().time() - meant_for > STALL_SECONDS:
            # The host was stalled, so a call made in time may still be unread in the socket.
            self._set(game, timer, GRACE)
        else:
            self._wake(game, Request([move or game.state.due(now, self._rng)], wait=wait))


def _starts_on_delivery(game: LiveGame, timer: Timer, delayed: bool) -> bool:
    return timer.handle is None or (delayed and game.format.is_match and timer.wait.on_a_person)
