"""Ratings for matches between people, on openskill's Plackett-Luce model."""

from __future__ import annotations

from dataclasses import dataclass

from openskill.models import PlackettLuce

from triadbot.game.actions import Outcome

PROVISIONAL_MATCHES = 5
_MU, _SIGMA = 25.0, 25 / 3


@dataclass(frozen=True, slots=True)
class Rating:
    mu: float = _MU
    sigma: float = _SIGMA
    matches: int = 0

    @property
    def shown(self) -> int:
        # This is `mu` on a chess-like scale. `sigma` is not subtracted, or a rating could rise after a loss.
        return round(1500 + 40 * (self.mu - _MU))

    @property
    def provisional(self) -> bool:
        return self.matches < PROVISIONAL_MATCHES

    def __str__(self) -> str:
        return f"{self.shown}{'?' if self.provisional else ''}"


def rate(first: Rating, second: Rating, outcome: Outcome) -> tuple[Rating, Rating]:
    """Returns both players' new ratings after a match that had this outcome for `first`."""
    model = PlackettLuce(mu=_MU, sigma=_SIGMA)
    ranks = {Outcome.WON: [1.0, 2.0], Outcome.LOST: [2.0, 1.0], Outcome.DRAW: [1.0, 1.0]}[outcome]
    (one,), (other,) = model.rate([[model.rating(each.mu, each.sigma)] for each in (first, second)], ranks=ranks)
    return Rating(one.mu, one.sigma, first.matches + 1), Rating(other.mu, other.sigma, second.matches + 1)
