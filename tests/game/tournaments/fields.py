"""Tournaments to test with. An entrant's user id is their order of joining."""

from collections import defaultdict
from dataclasses import replace

from triadbot.game.tournaments import entries, rounds
from triadbot.game.tournaments.state import Entrant, PairingResult, Tournament

UNRATED = defaultdict(float)
_DEALT = (PairingResult.PLAYED, PairingResult.DRAW, PairingResult.ABANDONED)


def signed_up(system, count, **terms):
    tournament = Tournament(system, **terms)
    for user_id in range(1, count + 1):
        tournament = entries.join(tournament, Entrant(user_id, f"Player {user_id}"))
    return tournament


def started(system, count, **terms):
    return rounds.advance(entries.start(signed_up(system, count, **terms), UNRATED, 0, by_hand=True), 0)


def latest_of(tournament, seed):
    return [pairing for pairing in tournament.pairings if seed in pairing.seeds][-1]


def decide(tournament, pairing, result=PairingResult.PLAYED, winner=None, **more):
    game_id = pairing.game_id or (pairing.void_game_id or 0) + 10**6 + 1000 * pairing.round + pairing.number
    dealt = pairing.dealt or result in _DEALT
    now = replace(pairing, **{"result": result, "winner": winner, "dealt": dealt, "game_id": game_id, **more})
    return rounds.advance(rounds.record(tournament, now), 0)


def win(tournament, *seeds, result=PairingResult.PLAYED):
    for seed in seeds:
        tournament = decide(tournament, latest_of(tournament, seed), result, seed)
    return tournament


def favourites_win(tournament):
    """Plays one round, in which the higher seed wins every match."""
    return win(tournament, *(min(pairing.seeds) for pairing in tournament.pending))


def pairs(tournament):
    return [(pairing.first, pairing.second) for pairing in tournament.in_round(tournament.round)]
