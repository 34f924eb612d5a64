"""Who is ready for a match to begin. A "ready" can be taken back, and an old one must be given again."""

from __future__ import annotations

from dataclasses import dataclass, replace

from triadbot.game.actions import HOUR, Refusal, RefusedError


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
