"""Ranks a tournament's entrants by points and tie-breaks, and finds its champion."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

from triadbot.game.tournaments.state import DRAWS, PairingResult, Stage, System, Tournament
from triadbot.game.tournaments.systems import SYSTEMS, Score, goes_on, has_played, score_sheets, total

_NOT_LOST = DRAWS | {None, PairingResult.PLAYING, PairingResult.BYE, PairingResult.VOID}


@dataclass(frozen=True, slots=True)
class Standing:
    seed: int
    points: float
    """The entrant's points, or in a knockout the number of rounds that they have come through."""
    wins: int
    draws: int
    losses: int
    byes: int
    played: bool
    knocked_out: bool
    dropped: bool
    tie_breaks: tuple[float, ...]


def standings(tournament: Tournament) -> list[Standing]:
    """Ranks the entrants, best first. Those whom a host removed rank last, but those who left keep their rank."""
    rules = SYSTEMS[tournament.system]
    sheets = score_sheets(tournament, rules.bye_points)
    tie_breaks = rules.tie_breaks(sheets)
    through = Counter(goes_on(pairing) for pairing in tournament.pairings)
    out = knocked_out(tournament)
    rows = [
        Standing(
            seed=seed,
            points=through[seed] if tournament.system is System.KNOCKOUT else total(sheet),
            wins=sum(map(_won, sheet)),
            draws=sum(score.result in DRAWS for score in sheet),
            losses=sum(score.result not in _NOT_LOST and not _won(score) for score in sheet),
            byes=sum(score.result is PairingResult.BYE for score in sheet),
            played=has_played(sheet),
            knocked_out=seed in out,
            dropped=tournament.is_dropped(seed),
            tie_breaks=tie_breaks[seed],
        )
        for seed, sheet in sheets.items()
    ]
    return sorted(rows, key=_merit, reverse=True)


def knocked_out(tournament: Tournament) -> set[int]:
    decided = [each for each in tournament.pairings if not each.pending and tournament.system is System.KNOCKOUT]
    return {seed for pairing in decided for seed in pairing.seeds if seed != goes_on(pairing)}


def champion(tournament: Tournament) -> int | None:
    """Returns the champion's seed. It is None before the end, if nobody scored, or if both finalists were dropped."""
    if tournament.stage is not Stage.FINISHED:
        return None
    leader = standings(tournament)[0]
    return leader.seed if leader.points and not leader.dropped and not leader.knocked_out else None


def _won(score: Score) -> bool:
    return score.points == 1 and score.opponent is not None


def _merit(row: Standing) -> tuple[float, ...]:
    return not row.dropped, row.points, not row.knocked_out, row.played, *row.tie_breaks, -row.seed
