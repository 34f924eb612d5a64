"""A knockout: the standard bracket, with byes for the top seeds."""

from __future__ import annotations

from collections.abc import Iterator

from triadbot.game.tournaments.state import Pair, Pairing, Tournament


def rounds_for(entrants: int) -> int:
    return (entrants - 1).bit_length()


def pair(tournament: Tournament) -> list[Pair]:
    if not tournament.round:
        return first_round(len(tournament.entrants))
    through = [goes_on(pairing) for pairing in tournament.in_round(tournament.round)]
    return [(first, second) for first, second in zip(through[::2], through[1::2], strict=True) if first]


def first_round(entrants: int) -> list[Pair]:
    """From the top of the bracket down. A seed that nobody holds is a bye."""
    order = [1]
    while len(order) < entrants:
        order = [seed for each in order for seed in (each, 2 * len(order) + 1 - each)]
    return [(high, low if low <= entrants else None) for high, low in zip(order[::2], order[1::2], strict=True)]


def goes_on(pairing: Pairing) -> int | None:
    """With no winner, it is whoever tried harder to meet, and else the higher seed."""
    return None if pairing.pending else pairing.favoured or pairing.winner or min(pairing.seeds)


def named_to_go_on(tournament: Tournament, pairing: Pairing) -> int | None:
    """If both players were dropped, one only holds the place in the bracket, to give the next walkover."""
    seed = goes_on(pairing)
    return None if seed and seed != pairing.winner and all(map(tournament.is_dropped, pairing.seeds)) else seed


def later_pairings(tournament: Tournament, pairing: Pairing) -> Iterator[Pairing]:
    """Those so far that lie between this one and the title."""
    for later in tournament.pairings:
        if later.round > pairing.round and later.number == pairing.number >> (later.round - pairing.round):
            yield later
