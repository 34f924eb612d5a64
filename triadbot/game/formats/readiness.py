"""The clock of a turn or of getting ready, and who is ready for a match to begin."""

from __future__ import annotations

from dataclasses import dataclass, replace

from triadbot.game.actions import HOUR, Refusal, RefusedError, Start, Wait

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


@dataclass(frozen=True, slots=True)
class Ready:
    seat: int
    at: int


@dataclass(frozen=True, slots=True)
class Readiness:
    seats: frozenset[int] = frozenset()
    """Those who are ready now. The AI is, without having said so."""
    given: tuple[Ready, ...] = ()
    """Every "ready" that was not taken back."""
    asked_again: Ready | None = None
    """Whose "ready" was too old when the other player came, and when that was."""

    def give(self, seat: int, at: int, lasts: int | None) -> Readiness:
        latest = {each.seat: each.at for each in self.given}
        fresh = frozenset(each for each in self.seats if lasts is None or at - latest.get(each, at) <= lasts)
        if seat in fresh:
            raise RefusedError(Refusal.ALREADY_READY)
        stale = next((Ready(each, at) for each in self.seats - fresh - {seat}), None)
        return Readiness(fresh | {seat}, (*self.given, Ready(seat, at)), stale)

    def take_back(self, seat: int) -> Readiness:
        own = [each for each in self.given if each.seat == seat]
        if seat not in self.seats or not own:
            raise RefusedError(Refusal.NOT_READY)
        return replace(self, seats=self.seats - {seat}, given=tuple(each for each in self.given if each != own[-1]))

    def anew(self) -> Readiness:
        """Every person must say "ready" again. The AI stays ready."""
        return Readiness(self.seats - {each.seat for each in self.given})

    def hours(self, seat: int) -> int:
        """In how many separate hours a seat said "ready"."""
        return len({each.at // HOUR for each in self.given if each.seat == seat})
