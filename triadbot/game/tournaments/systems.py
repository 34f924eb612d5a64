"""What sets the three systems apart."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from triadbot.game.tournaments import knockout, league, swiss
from triadbot.game.tournaments.scores import Sheets
from triadbot.game.tournaments.state import Pair, System, Tournament

FEWEST_ENTRANTS = 2
MOST_SWISS_ROUNDS = 20


@dataclass(frozen=True, slots=True)
class SystemRules:
    most_entrants: int
    rounds_for: Callable[[int], int]
    pair: Callable[[Tournament], list[Pair]]
    """The next round, once every match so far has a result."""
    bye_points: float
    tie_break_names: tuple[str, ...]
    tie_breaks: Callable[[Sheets], dict[int, tuple[float, ...]]]


SYSTEMS = {
    System.KNOCKOUT: SystemRules(
        most_entrants=128,
        rounds_for=knockout.rounds_for,
        pair=knockout.pair,
        bye_points=1,
        tie_break_names=(),
        tie_breaks=lambda sheets: dict.fromkeys(sheets, ()),
    ),
    System.SWISS: SystemRules(
        most_entrants=128,
        rounds_for=knockout.rounds_for,
        pair=swiss.pair,
        bye_points=swiss.BYE_POINTS,
        tie_break_names=("buchholz", "sonneborn_berger"),
        tie_breaks=swiss.tie_breaks,
    ),
    System.LEAGUE: SystemRules(
        most_entrants=20,
        rounds_for=league.rounds_for,
        pair=league.pair,
        bye_points=0,
        tie_break_names=("head_to_head", "sonneborn_berger"),
        tie_breaks=league.tie_breaks,
    ),
}
