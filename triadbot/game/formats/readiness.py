"""Tracks which players of a match have said "ready", and defines the countdown for getting ready or taking a turn."""

from __future__ import annotations

from dataclasses import dataclass, replace

from triadbot.game.actions import HOUR, Refusal, RefusedError, Start, Wait

LONG = HOUR
"""A restart of the bot does not reset a countdown of this length or more, since nobody is watching it run."""


@dataclass(frozen=True, slots=True)
class Countdown:
    since: int = 0
    millis: int = 0
    from_a_call: bool = False
    """Whether the countdown runs from `since`, the time of the player's own call.

    Otherwise it runs from when the board is posted. One of `LONG` or more always runs from `since`.
    """

    @property
    def ends(self) -> int:
        """The earliest time at which the countdown can end.

        It ends later if it starts only when the board is posted.
        """
        return self.since + self.millis

    @property
    def is_long(self) -> bool:
        return self.millis >= LONG

    def wait(self, turn: int) -> Wait:
        since = self.since if self.from_a_call or self.is_long else Start.ANNOUNCEMENT
        return Wait(self.millis, since, turn, on_a_person=True)

    def leaving(self, millis: int, at: int) -> Countdown:
        """Returns this countdown, extended if necessary so that at least `millis` are left at the time `at`."""
        return self if self.ends >= at + millis else Countdown(at, millis)


@dataclass(frozen=True, slots=True)
class Ready:
    """A record that a player said "ready", and when."""

    seat: int
    at: int


@dataclass(frozen=True, slots=True)
class Readiness:
    seats: frozenset[int] = frozenset()
    """The seats that are ready now. The AI's seat is among them from the start."""
    given: tuple[Ready, ...] = ()
    """Every "ready" that was said and not taken back, oldest first."""
    asked_again: Ready | None = None
    """The player whose "ready" had expired when their opponent got ready, and when they were asked to say it again."""

    def give(self, seat: int, at: int, lasts: int | None) -> Readiness:
        """Returns a copy in which `seat` is ready. A "ready" from over `lasts` milliseconds ago no longer counts."""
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
        """Returns a copy in which every person must say "ready" again. The AI stays ready."""
        return Readiness(self.seats - {each.seat for each in self.given})

    def hours(self, seat: int) -> int:
        """Counts the different hours of the clock in which a player said "ready", to tell who tried harder to meet."""
        return len({each.at // HOUR for each in self.given if each.seat == seat})
