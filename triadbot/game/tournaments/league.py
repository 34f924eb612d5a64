"""A league: everyone meets once, by Berger's tables."""

from __future__ import annotations

from triadbot.game.tournaments.scores import Sheets, has_played, total
from triadbot.game.tournaments.state import Pair, Tournament


def rounds_for(entrants: int) -> int:
    return entrants - 1 + entrants % 2


def pair(tournament: Tournament) -> list[Pair]:
    return berger_round(len(tournament.entrants), tournament.round + 1)


def berger_round(entrants: int, round_: int) -> list[Pair]:
    """All but the last seed sit in a circle, which turns half way each round. In an odd field, the last is the bye."""
    circle = rounds_for(entrants)
    last = circle + 1
    head = (round_ - 1) * last // 2 % circle
    others: list[Pair] = [((head + step) % circle + 1, (head - step) % circle + 1) for step in range(1, last // 2)]
    if last > entrants:
        return [*others, (head + 1, None)]
    return [(head + 1, last) if round_ % 2 else (last, head + 1), *others]


def tie_breaks(sheets: Sheets) -> dict[int, tuple[float, ...]]:
    """Points from the games between those tied, and Sonneborn-Berger. A walkover counts as a game."""
    points = {seed: total(sheet) for seed, sheet in sheets.items()}
    level = {seed: (points[seed], has_played(sheet)) for seed, sheet in sheets.items()}
    return {
        seed: (
            total(score for score in sheet if score.opponent and level[score.opponent] == level[seed]),
            sum(score.points * points[score.opponent] for score in sheet if score.opponent),
        )
        for seed, sheet in sheets.items()
    }
