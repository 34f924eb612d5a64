"""Limits that keep one person or one server from crowding out the rest. All are far above real use."""

from __future__ import annotations

from triadbot.errors import PlayerError
from triadbot.game.actions import MINUTE, SECOND
from triadbot.language import tr, tr_later
from triadbot.play.clock import Clock

LIVE_GAMES_A_PERSON = 10
LIVE_GAMES_A_SERVER = 2000
NEW_GAMES_A_MINUTE = 30
CALLS_A_MINUTE = 300
NOTICES_A_MINUTE = 20
ACTIONS_A_GAME = 200
ACTIONS_A_MATCH = 2000
"""For each person. Every reader of a game replays its whole log."""
EXPORT_WINDOW = 10 * MINUTE
GAMES_EXPORTED = 2000
SMALLEST_EXPORT = 20
"""An export of fewer games counts as this many."""

TOO_MANY_GAMES = tr_later("That's more than {limit} new games in a minute. Wait a minute, then go on.")
TOO_MANY_CALLS = tr_later("That's more than {limit} calls in a minute. Wait a minute, then go on.")
TOO_MANY_SEARCHES = tr_later("That's more than {limit} answers from another channel in a minute. Wait a minute.")


class LimitError(PlayerError):
    def __init__(self, message: str, *, repeated: bool = False) -> None:
        super().__init__(message)
        self.repeated = repeated
        """Whether the person has been told already."""


class PerMinute:
    """Counts what each person does, in a minute that starts with their first."""

    def __init__(self, clock: Clock, limit: int, refusal: str = "") -> None:
        """`refusal` is what `spend` says past the limit."""
        self._clock, self._limit, self._refusal = clock, limit, refusal
        self._minutes: dict[int, tuple[int, int]] = {}
        self._swept_at = 0

    def allows(self, user_id: int) -> bool:
        return self._count(user_id) <= self._limit

    def spend(self, user_id: int) -> None:
        if (count := self._count(user_id)) > self._limit:
            raise LimitError(tr(self._refusal, limit=self._limit), repeated=count > self._limit + 1)

    def _count(self, user_id: int) -> int:
        now = self._clock.now()
        if now - self._swept_at >= MINUTE:
            self._minutes = {user: minute for user, minute in self._minutes.items() if now - minute[0] < MINUTE}
            self._swept_at = now
        began, count = self._minutes.get(user_id, (now, 0))
        if now - began >= MINUTE:
            began, count = now, 0
        self._minutes[user_id] = began, count + 1
        return count + 1


class ExportLimit:
    """Counts the games that each person has had exported. The export that passes the limit is still whole."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._windows: dict[int, tuple[int, int]] = {}

    def spend(self, user_id: int, games: int) -> None:
        now = self._clock.now()
        self._windows = {user: window for user, window in self._windows.items() if now < window[0]}
        ends, spent = self._windows.get(user_id, (now + EXPORT_WINDOW, 0))
        if spent >= GAMES_EXPORTED:
            when = f"<t:{-(-ends // SECOND)}:R>"
            raise LimitError(tr("You have exported a lot just now. You can export again {when}.", when=when))
        self._windows[user_id] = ends, spent + max(games, SMALLEST_EXPORT)
