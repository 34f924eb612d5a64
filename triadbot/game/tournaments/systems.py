"""The knockout, the league and the Swiss: who meets whom in each, and how ties are broken.

Entrants are named by seed. `SYSTEMS`, at the end, gathers all that differs between the three.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations, groupby, takewhile

import rustworkx

from triadbot.game.tournaments.state import DRAWS, Pair, Pairing, PairingResult, System, Tournament

FEWEST_ENTRANTS = 2
MOST_SWISS_ROUNDS = 20
BYE_POINTS = 1


@dataclass(frozen=True, slots=True)
class Score:
    """One entrant's result, opponent and points in one round. If `result` is None, they were not paired in it."""

    result: PairingResult | None = None
    opponent: int | None = None
    points: float = 0
    played: bool = False


Sheets = dict[int, list[Score]]
"""Maps each seed to a list that has a Score for every round that has begun."""


def score_sheets(tournament: Tournament, bye: float) -> Sheets:
    """Returns every entrant's scores so far, counting a bye as `bye` points."""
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


# The knockout


def knockout_rounds(entrants: int) -> int:
    return (entrants - 1).bit_length()


def pair_knockout(tournament: Tournament) -> list[Pair]:
    if not tournament.round:
        return first_round(len(tournament.entrants))
    through = [goes_on(pairing) for pairing in tournament.in_round(tournament.round)]
    return [(first, second) for first, second in zip(through[::2], through[1::2], strict=True) if first]


def first_round(entrants: int) -> list[Pair]:
    """Returns a knockout's first pairs, from the top of the bracket down. Top seeds get byes to fill the bracket."""
    order = [1]
    while len(order) < entrants:
        order = [seed for each in order for seed in (each, 2 * len(order) + 1 - each)]
    return [(high, low if low <= entrants else None) for high, low in zip(order[::2], order[1::2], strict=True)]


def goes_on(pairing: Pairing) -> int | None:
    """Returns the seed who advances from a knockout pairing, or None while its match is being played.

    This is `Pairing.favoured` if that is set, as when the opponent was dropped. Otherwise it is the winner, or the
    higher seed if nobody won.
    """
    return None if pairing.pending else pairing.favoured or pairing.winner or min(pairing.seeds)


def named_to_go_on(tournament: Tournament, pairing: Pairing) -> int | None:
    """Returns the seed to announce as advancing from a knockout pairing, or None if nobody is to be announced.

    If both players were dropped and neither won, one of them still moves up the bracket, but only so that the next
    opponent gets a walkover. That player is not announced.
    """
    seed = goes_on(pairing)
    return None if seed and seed != pairing.winner and all(map(tournament.is_dropped, pairing.seeds)) else seed


def later_pairings(tournament: Tournament, pairing: Pairing) -> Iterator[Pairing]:
    """Yields the pairings made so far on the way from this knockout pairing to the final."""
    for later in tournament.pairings:
        if later.round > pairing.round and later.number == pairing.number >> (later.round - pairing.round):
            yield later


# The league


def league_rounds(entrants: int) -> int:
    return entrants - 1 + entrants % 2


def pair_league(tournament: Tournament) -> list[Pair]:
    return berger_round(len(tournament.entrants), tournament.round + 1)


def berger_round(entrants: int, round_: int) -> list[Pair]:
    """Returns the pairs of one round of a league, in the standard round-robin order known as Berger's tables.

    All but the last seed sit in a circle, which turns half way each round. With an odd number of entrants, nobody holds
    the last seed, and whoever would meet it has a bye.
    """
    circle = league_rounds(entrants)
    last = circle + 1
    head = (round_ - 1) * last // 2 % circle
    others: list[Pair] = [((head + step) % circle + 1, (head - step) % circle + 1) for step in range(1, last // 2)]
    if last > entrants:
        return [*others, (head + 1, None)]
    return [(head + 1, last) if round_ % 2 else (last, head + 1), *others]


def league_tie_breaks(sheets: Sheets) -> dict[int, tuple[float, ...]]:
    """Returns each seed's two tie-breaks in a league. A walkover counts as a game in both.

    The first is their points against the players who are tied with them. The second is their Sonneborn-Berger score:
    each opponent's total, weighted by the points won against that opponent.
    """
    points = {seed: total(sheet) for seed, sheet in sheets.items()}
    level = {seed: (points[seed], has_played(sheet)) for seed, sheet in sheets.items()}
    return {
        seed: (
            total(score for score in sheet if score.opponent and level[score.opponent] == level[seed]),
            sum(score.points * points[score.opponent] for score in sheet if score.opponent),
        )
        for seed, sheet in sheets.items()
    }


# The Swiss

# rustworkx finds the pairs of greatest total weight, so a pair's weight is this number minus its cost.
_BEST_WEIGHT = 10**18
# Each cost is larger than the most that all those below it can add up to, with 128 entrants and 20 rounds.
_UNEARNED_BYE = 10**16
_BYE_FOR_A_SCORE = 10**13
_SCORE_GAP = 10**7


def pair_swiss(tournament: Tournament) -> list[Pair]:
    """Returns the pairs of a Swiss's next round, or an empty list if two players would have to meet again.

    Players are paired so that their scores are as close as possible, as measured by `_costs`.
    """
    sheets = score_sheets(tournament, BYE_POINTS)
    order = sorted(tournament.still_in, key=lambda seed: (-total(sheets[seed]), seed))
    if len(order) < 2:
        return []
    bye = len(order)
    graph: rustworkx.PyGraph[None, int] = rustworkx.PyGraph()
    graph.add_nodes_from([None] * (len(order) + len(order) % 2))
    graph.add_edges_from([(one, other, _BEST_WEIGHT - cost) for one, other, cost in _costs(order, sheets)])
    matching = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    if 2 * len(matching) < graph.num_nodes():
        return []
    places = sorted((sorted(each) for each in matching), key=lambda each: (each[1] == bye, each[0]))
    return [(order[one], None if other == bye else order[other]) for one, other in places]


def _costs(order: list[int], sheets: Sheets) -> Iterator[tuple[int, int, int]]:
    """Yields each pair of players who may meet, as two indexes into `order` and a cost.

    The cost is higher for a less suitable pair. The index `len(order)` stands for the bye.
    """
    halves = [round(2 * total(sheets[seed])) for seed in order]
    met = [{score.opponent for score in sheets[seed]} for seed in order]
    group_size = {score: len(list(group)) for score, group in groupby(halves)}
    for one, other in combinations(range(len(order)), 2):
        if order[other] not in met[one]:
            gap = halves[one] - halves[other]
            # Among equal scores, the top half meets the bottom half in order. Otherwise neighbours in the table meet.
            best_distance = 1 if gap else group_size[halves[one]] // 2
            yield one, other, _SCORE_GAP * gap**2 + (other - one - best_distance) ** 2
    for place, seed in enumerate(order if len(order) % 2 else ()):
        if all(score.result is not PairingResult.BYE for score in sheets[seed]):
            cost = _UNEARNED_BYE * _sat_out(sheets[seed]) + _BYE_FOR_A_SCORE * halves[place]
            yield place, len(order), cost + _SCORE_GAP // 10 * (len(order) - place) // len(order)


def _sat_out(sheet: list[Score]) -> bool:
    """Whether a player has had a round without playing: they were absent, or they or their opponent did not turn up.

    Such a player is the last to get the bye, since nobody should gain two rounds without playing, or gain by leaving.
    """
    return any(score.result in (None, PairingResult.WALKOVER, PairingResult.NOBODY_CAME) for score in sheet)


def swiss_tie_breaks(sheets: Sheets) -> dict[int, tuple[float, ...]]:
    """Returns each seed's two tie-breaks in a Swiss, counting unplayed games as FIDE's rules of 2023 do.

    The first, Buchholz, is the sum of their opponents' totals. The second, Sonneborn-Berger, weights each of those
    totals by the points won against that opponent.
    """
    as_opponent = {seed: total(sheet) + _rounds_since_leaving(sheet) / 2 for seed, sheet in sheets.items()}
    found: dict[int, tuple[float, ...]] = {}
    for seed, sheet in sheets.items():
        counted = [score for score in sheet if score.result is not PairingResult.PLAYING]
        # An unplayed round counts as a game against someone with one's own score.
        faced = [as_opponent[score.opponent] if score.played and score.opponent else total(sheet) for score in counted]
        found[seed] = sum(faced), sum(score.points * each for score, each in zip(counted, faced, strict=True))
    return found


def _rounds_since_leaving(sheet: list[Score]) -> int:
    return len(list(takewhile(lambda score: score.result is None, reversed(sheet))))


@dataclass(frozen=True, slots=True)
class SystemRules:
    most_entrants: int
    rounds_for: Callable[[int], int]
    pair: Callable[[Tournament], list[Pair]]
    """Returns the pairs of the next round. It is called once every match so far has a result."""
    bye_points: float
    tie_break_names: tuple[str, ...]
    tie_breaks: Callable[[Sheets], dict[int, tuple[float, ...]]]


SYSTEMS = {
    System.KNOCKOUT: SystemRules(
        most_entrants=128,
        rounds_for=knockout_rounds,
        pair=pair_knockout,
        bye_points=1,
        tie_break_names=(),
        tie_breaks=lambda sheets: dict.fromkeys(sheets, ()),
    ),
    System.SWISS: SystemRules(
        most_entrants=128,
        rounds_for=knockout_rounds,
        pair=pair_swiss,
        bye_points=BYE_POINTS,
        tie_break_names=("buchholz", "sonneborn_berger"),
        tie_breaks=swiss_tie_breaks,
    ),
    System.LEAGUE: SystemRules(
        most_entrants=20,
        rounds_for=league_rounds,
        pair=pair_league,
        bye_points=0,
        tie_break_names=("head_to_head", "sonneborn_berger"),
        tie_breaks=league_tie_breaks,
    ),
}
