"""The time that a player has for a turn, or for getting ready."""

from __future__ import annotations

from dataclasses import dataclass

from triadbot.game.actions import HOUR, Start, Wait

LONG = HOUR
"""Nobody watches a clock this long, so it is not started anew when the bot restarts."""


@dataclass(frozen=True, slots=True)
class Countdown:
    since: int = 0
    millis: int = 0
    from_a_call: bool = False
    """It runs from the player's own call, and so waits for no announcement."""

    @property
    def ends(self) -> int:
        """At the earliest: one that waits for its announcement ends that much later."""
        return self.since + self.millis

    @property
    def is_long(self) -> bool:
        return self.millis >= LONG

    def wait(self, turn: int) -> Wait:
        since = self.since if self.from_a_call or self.is_long else Start.ANNOUNCEMENT
        return Wait(self.millis, since, turn, on_a_person=True)

    def leaving(self, millis: int, at: int) -> Countdown:
        """With at least so long left at that time."""
        return self if self.ends >= at + millis else Countdown(at, millis)
