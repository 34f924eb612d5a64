"""Limits how much one person or server may ask of the bot. Every limit is far above real use."""

from __future__ import annotations

import math
from dataclasses import dataclass

from triadbot.errors import PlayerError
from triadbot.game.actions import MINUTE, SECOND
from triadbot.language import tr, tr_later
from triadbot.play.tasks import Clock

LIVE_GAMES_A_PERSON = 10
LIVE_GAMES_A_SERVER = 2000
NEW_GAMES_A_MINUTE = 30
CALLS_A_MINUTE = 300
NOTICES_A_MINUTE = 20
EXPORT_WINDOW = 10 * MINUTE
GAMES_EXPORTED = 2000
SMALLEST_EXPORT = 20
"""An export costs at least this many games toward the person's limit, however few it holds."""

TOO_MANY_GAMES = tr_later("That's more than {limit} new games in a minute. Wait a minute, then go on.")
TOO_MANY_CALLS = tr_later("That's more than {limit} calls in a minute. Wait a minute, then go on.")
TOO_MANY_SEARCHES = tr_later("That's more than {limit} answers from another channel in a minute. Wait a minute.")
_TOO_MANY_EXPORTS = tr_later("You have exported a lot just now. You can export again {when}.")


class LimitError(PlayerError):
    def __init__(self, message: str, *, repeated: bool = False) -> None:
        super().__init__(message)
        self.repeated = repeated
        """Whether the person has been refused before in this window of time."""


@dataclass(slots=True)
class _Window:
    ends: int
    spent: int = 0
    refused: bool = False


class Allowance:
    """Limits how much each person may do in a period, which starts with the first thing that they do."""

    def __init__(self, clock: Clock, limit: int, refusal: str = "", *, window: int = MINUTE, least: int = 1) -> None:
        """Allows each person to spend `limit` in `window` milliseconds.

        `refusal` is the message for someone over the limit, and may hold {limit} and {when}. Any cost below `least`
        counts as `least`.
        """
        self._clock, self._limit, self._refusal, self._lasts, self._least = clock, limit, refusal, window, least
        self._windows: dict[int, _Window] = {}
        self._swept_at = 0

    def allows(self, user_id: int, cost: int = 1) -> bool:
        """Returns whether the person is still under the limit, and if so adds `cost` to what they have spent.

        The cost may take them past the limit.
        """
        window = self._window_of(user_id)
        if window.spent >= self._limit:
            return False
        window.spent += max(cost, self._least)
        return True

    def spend(self, user_id: int, cost: int = 1) -> None:
        """Adds `cost` to what the person has spent, or raises LimitError if they have already reached the limit."""
        if not self.allows(user_id, cost):
            window = self._windows[user_id]
            repeated, window.refused = window.refused, True
            when = f"<t:{math.ceil(window.ends / SECOND)}:R>"
            raise LimitError(tr(self._refusal, limit=self._limit, when=when), repeated=repeated)

    def _window_of(self, user_id: int) -> _Window:
        now = self._clock.now()
        if now - self._swept_at >= self._lasts:
            self._windows = {user: window for user, window in self._windows.items() if now < window.ends}
            self._swept_at = now
        if user_id not in self._windows or now >= self._windows[user_id].ends:
            self._windows[user_id] = _Window(now + self._lasts)
        return self._windows[user_id]


def export_allowance(clock: Clock) -> Allowance:
    """Returns the limit on how many games each person may export in a period, across all kinds of export."""
    return Allowance(clock, GAMES_EXPORTED, _TOO_MANY_EXPORTS, window=EXPORT_WINDOW, least=SMALLEST_EXPORT)
