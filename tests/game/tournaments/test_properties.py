"""Whole tournaments, with random results, drops, late joins and corrections. `--full-size` tries every size."""

import cProfile
from collections import Counter
from contextlib import suppress
from random import Random

import pytest

from tests.game.tournaments.fields import decide, started
from tests.game.tournaments.large import WORK, large
from triadbot.game.tournaments import entries, rounds, systems
from triadbot.game.tournaments.standings import champion, standings
from triadbot.game.tournaments.state import Entrant, PairingResult, Stage, System, TournamentRefusedError
from triadbot.game.tournaments.systems import SYSTEMS

SIZES = [*range(2, 34), 63, 64, 65, 127, 128]
WITH_A_WINNER = (PairingResult.PLAYED, PairingResult.WALKOVER, PairingResult.AWARDED)
ENDINGS = [PairingResult.PLAYED] * 12 + [
    each for each in PairingResult if each not in (PairingResult.PLAYING, PairingResult.BYE)
]


def end_at_random(tournament, pairing, rng, endings=ENDINGS):
    result = rng.choice(endings)
    return decide(tournament, pairing, result, rng.choice(pairing.seeds) if result in WITH_A_WINNER else None)


def something_happens(tournament, rng):
    chance, someone = rng.random(), rng.choice(tournament.entrants).user_id
    with suppress(TournamentRefusedError):
        if chance < 0.06:
            after = entries.leave(tournament, someone)
            assert after.pairings == tournament.pairings
            assert len(after.entrants) > 32 or standings(after) == standings(tournament)
            return rounds.advance(after, 0)
        if chance < 0.08:
            return rounds.advance(entries.drop(tournament, someone, host_id=0), 0)
        if chance < 0.14:
            return entries.join(tournament, Entrant(rng.choice([someone, rng.getrandbits(40)]), "Late"))
        if chance < 0.18 and (ended := [each for each in tournament.pairings if each.game_id and not each.pending]):
            pairing = rng.choice(ended)
            rounds.check_ruling(tournament, pairing.game_id, 0)
            return end_at_random(
                tournament, pairing, rng, [PairingResult.VOID, PairingResult.AWARDED, PairingResult.PLAYING]
            )
    return end_at_random(tournament, rng.choice(tournament.pending), rng)


def run(system, count):
    rng, tournament = Random(count), started(system, count)
    while tournament.stage is Stage.RUNNING:
        before, tournament = tournament, something_happens(tournament, rng)
        if system is System.SWISS and tournament.round > before.round:
            paired = sorted(seed for each in tournament.in_round(tournament.round) for seed in each.seeds)
            assert paired == tournament.still_in
    return tournament


@pytest.mark.parametrize("system", System)
def test_a_field_of_any_size_is_paired_fairly_and_comes_to_an_end(system, full_size):
    sizes = range(2, 129) if full_size else SIZES
    for count in (size for size in sizes if size <= SYSTEMS[system].most_entrants):
        tournament = run(system, count)
        pairings, rows = tournament.pairings, standings(tournament)
        assert (tournament.stage, tournament.pending) == (Stage.FINISHED, [])
        # One count finds a second bye, a second meeting, and anyone paired twice in a round or with themselves.
        assert max(Counter(frozenset(each.seeds) for each in pairings).values()) == 1
        assert max(Counter((each.round, seed) for each in pairings for seed in each.seeds).values()) == 1
        assert sorted(row.seed for row in rows) == list(tournament.seeds)
        merits = [(not tournament.is_dropped(row.seed), row.points, row.played) for row in rows]
        assert merits == sorted(merits, reverse=True)
        if system is System.LEAGUE:
            assert sum(each.second is not None for each in pairings) == count * (count - 1) // 2
        if system is System.KNOCKOUT:
            (last,) = (row.seed for row in rows if not row.knocked_out)
            assert champion(tournament) == (None if tournament.is_dropped(last) else last)
            for pairing in pairings:
                following = next(systems.later_pairings(tournament, pairing), None)
                assert following is None or systems.goes_on(pairing) in following.seeds


@pytest.mark.parametrize("count", [4, 8, 64])
def test_with_no_draws_a_full_swiss_pairs_only_equal_scores(count):
    rng, tournament = Random(count), started(System.SWISS, count)
    while tournament.pending:
        points = {row.seed: row.points for row in standings(tournament)}
        for pairing in tournament.pending:
            assert points[pairing.first] == points[pairing.second]
            tournament = end_at_random(tournament, pairing, rng, [PairingResult.PLAYED])
    assert 2**tournament.round == count


@pytest.mark.parametrize("name", WORK)
def test_a_field_eight_times_as_large_takes_about_eight_times_as_many_calls(name):
    system, work = WORK[name]
    calls = []
    for count in (128, 1024):
        record = large(system, count)
        with cProfile.Profile() as profile:
            work(record)
        calls.append(sum(each.callcount for each in profile.getstats()))
    assert calls[1] < 12 * calls[0]
