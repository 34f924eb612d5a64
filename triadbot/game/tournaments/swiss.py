"""The Swiss system: like scores meet, no two meet twice, and nobody gets a second bye."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, groupby, takewhile

from triadbot.game.tournaments.scores import Score, Sheets, score_sheets, total
from triadbot.game.tournaments.state import Pair, PairingResult, Tournament

BYE_POINTS = 1

# Each cost is larger than the most that all those below it can add up to, with 128 entrants and 20 rounds.
_UNEARNED_BYE = 10**16
_BYE_FOR_A_SCORE = 10**13
_SCORE_GAP = 10**7
_NO_COST = 10**18


def pair(tournament: Tournament) -> list[Pair]:
    """The cheapest pairing of everyone who is still in, or nothing if none is left."""
    # Loaded here, since it is large and most runs of the bot never pair a Swiss round.
    import rustworkx

    sheets = score_sheets(tournament, BYE_POINTS)
    order = sorted(tournament.still_in, key=lambda seed: (-total(sheets[seed]), seed))
    if len(order) < 2:
        return []
    bye = len(order)
    graph: rustworkx.PyGraph[None, int] = rustworkx.PyGraph()
    graph.add_nodes_from([None] * (len(order) + len(order) % 2))
    graph.add_edges_from([(one, other, _NO_COST - cost) for one, other, cost in _costs(order, sheets)])
    matching = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    if 2 * len(matching) < graph.num_nodes():
        return []
    places = sorted((sorted(each) for each in matching), key=lambda each: (each[1] == bye, each[0]))
    return [(order[one], None if other == bye else order[other]) for one, other in places]


def _costs(order: list[int], sheets: Sheets) -> Iterator[tuple[int, int, int]]:
    """Every two places in `order` that may meet, and how poor a match they are. The place after the last is the bye."""
    halves = [round(2 * total(sheets[seed])) for seed in order]
    met = [{score.opponent for score in sheets[seed]} for seed in order]
    group_size = {score: len(list(group)) for score, group in groupby(halves)}
    for one, other in combinations(range(len(order)), 2):
        if order[other] not in met[one]:
            gap = halves[one] - halves[other]
            # On one score, the top half meets the bottom half in order. Across two, the nearest places meet.
            best_distance = 1 if gap else group_size[halves[one]] // 2
            yield one, other, _SCORE_GAP * gap**2 + (other - one - best_distance) ** 2
    for place, seed in enumerate(order if len(order) % 2 else ()):
        if all(score.result is not PairingResult.BYE for score in sheets[seed]):
            cost = _UNEARNED_BYE * _sat_out(sheets[seed]) + _BYE_FOR_A_SCORE * halves[place]
            yield place, len(order), cost + _SCORE_GAP // 10 * (len(order) - place) // len(order)


def _sat_out(sheet: list[Score]) -> bool:
    """Such a player is the last to get the bye, so that leaving and coming back never earns one."""
    return any(score.result in (None, PairingResult.WALKOVER, PairingResult.NOBODY_CAME) for score in sheet)


def tie_breaks(sheets: Sheets) -> dict[int, tuple[float, ...]]:
    """Buchholz and Sonneborn-Berger, with unplayed games as in FIDE's rules of 2023."""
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
