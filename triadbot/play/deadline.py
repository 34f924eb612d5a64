"""When a game's present wait runs out. It sets no timer and reads no clock."""

from __future__ import annotations

from dataclasses import dataclass

from triadbot.game.actions import SECOND, Wait
from triadbot.game.formats.readiness import LONG

GRACE = SECOND
"""A person's time-out is declared this late, so that a call made in time and still on its way counts."""


@dataclass(slots=True)
class Deadline:
    wait: Wait
    in_match: bool
    since: int | None = None
    """None until the wait's announcement is delivered."""
    session: int = 0
    """The gateway's session when it began."""
    interrupted: bool = False
    """The bot could not hear, speak or save for a part of this wait, so nobody is timed out by it."""

    @property
    def closes(self) -> int | None:
        return None if self.since is None or self.interrupted else self.since + self.wait.millis

    def start(self, since: int, session: int) -> None:
        self.since, self.session, self.interrupted = since, session, False

    def starts_on_delivery(self, *, delayed: bool) -> bool:
        """A message that was held up gives the player their whole turn again, unless that is hours long."""
        is_short_turn = self.in_match and self.wait.on_a_person and self.wait.millis < LONG
        return self.since is None or (delayed and is_short_turn)

    def expected(self, now: int, *, delayed: bool) -> int | None:
        """When it will run out, if the board is delivered now."""
        return now + self.wait.millis if self.starts_on_delivery(delayed=delayed) else self.closes

    def is_late(self, at: int) -> bool:
        return self.wait.on_a_person and self.closes is not None and at > self.closes
