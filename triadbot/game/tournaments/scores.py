"""Each entrant's score sheet, which pairing and the tie-breaks both read."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from triadbot.game.tournaments.state import DRAWS, PairingResult, Tournament


@dataclass(frozen=True, slots=True)
class Score:
    """One entrant's round. With no result, they were not paired in it."""

    result: PairingResult | None = None
    opponent: int | None = None
    points: float = 0
    played: bool = False


Sheets = dict[int, list[Score]]
"""By seed, a score for each round that has begun."""


def score_sheets(tournament: Tournament, bye: float) -> Sheets:
    """`bye` is what a bye is worth."""
    sheets = {seed: [Score()] * tournament.round for seed in tournament.seeds}
    for pairing in tournament.pairings:
        shared = bye if pairing.result is PairingResult.BYE else 0.5 if pairing.result in DRAWS else 0
        for seed in pairing.seeds:
            points = 1 if seed == pairing.winner else shared
            sheets[seed][pairing.round - 1] = Score(pairing.result, pairing.opponent_of(seed), points, pairing.played)
    return sheets


def total(sheet: Iterable[Score]) -> float:
    return sum(score.points for score in sheet)


def has_played(sheet: Iterable[Score]) -> bool:
    return any(score.played for score in sheet)
