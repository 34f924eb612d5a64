"""Drops, voids, awards, and bringing someone back."""

import pytest

from tests.game.tournaments.fields import decide, favourites_win, latest_of, pairs, started, win
from triadbot.game.tournaments import entries, rounds, systems
from triadbot.game.tournaments.standings import champion, standings
from triadbot.game.tournaments.state import Entrant, PairingResult, Stage, Status, System, TournamentRefusedError


def drop(tournament, *seeds):
    for seed in seeds:
        tournament = entries.drop(tournament, seed, host_id=99)
    return rounds.advance(tournament, 0)


def opened(tournament):
    """Returns the tournament with every waiting match begun."""
    for pairing in tournament.pending:
        tournament = decide(tournament, pairing, PairingResult.PLAYING, dealt=True)
    return tournament


@pytest.mark.parametrize("system", [System.SWISS, System.LEAGUE])
@pytest.mark.parametrize("left_first", [False, True])
def test_a_dropped_leader_ranks_last_and_their_results_stand(system, left_first):
    tournament = win(favourites_win(favourites_win(started(system, 4, rounds=3))), 1)
    tournament = favourites_win(drop(entries.leave(tournament, 1) if left_first else tournament, 1))
    last = standings(tournament)[-1]
    assert (last.seed, last.points, champion(tournament)) == (1, 3, 2)


@pytest.mark.parametrize(
    ("result", "winner"),
    [(PairingResult.PLAYED, 1), (PairingResult.VOID, None), (PairingResult.ABANDONED, None)],
)
def test_a_dropped_finalist_is_not_champion_however_the_final_ends(result, winner):
    tournament = drop(opened(win(started(System.KNOCKOUT, 4), 1, 2)), 1)
    tournament = decide(tournament, tournament.pending[0], result, winner)
    assert (champion(tournament), standings(tournament)[-1].seed) == (2, 1)


def test_a_leaver_goes_on_before_a_dropped_higher_seed():
    assert champion(drop(entries.leave(started(System.KNOCKOUT, 2), 2), 1)) == 2


@pytest.mark.parametrize("system", System)
def test_if_both_finalists_are_dropped_there_is_no_champion(system):
    tournament = drop(win(started(system, 4), 1, 2) if system is System.KNOCKOUT else started(system, 2), 1, 2)
    assert (tournament.stage, champion(tournament)) == (Stage.FINISHED, None)
    assert systems.named_to_go_on(tournament, tournament.pairings[-1]) is None


def test_someone_dropped_between_rounds_gives_a_walkover_and_their_victim_stays_out():
    tournament = win(drop(win(started(System.KNOCKOUT, 4), 1), 1), 3)
    assert (champion(tournament), [row.seed for row in standings(tournament)]) == (3, [3, 2, 4, 1])


def test_a_void_knockout_match_is_played_again_and_takes_back_what_followed():
    tournament = win(started(System.KNOCKOUT, 4), 1, 2)
    voided = tournament.pairings[0]
    tournament = decide(tournament, voided, PairingResult.VOID)
    assert [(each.seeds, each.game_id) for each in tournament.pending] == [((1, 4), None)]
    rounds.check_ruling(tournament, voided.game_id, 0)
    with pytest.raises(TournamentRefusedError, match="REPLAY_BEGUN"):
        rounds.check_ruling(opened(tournament), voided.game_id, 0)
    assert pairs(win(tournament, 4)) == [(4, 2)]


@pytest.mark.parametrize(("result", "winner"), [(PairingResult.WALKOVER, 1), (PairingResult.NOBODY_CAME, None)])
def test_an_award_brings_back_whoever_that_swiss_match_withdrew(result, winner):
    tournament = started(System.SWISS, 8)
    tournament = decide(tournament, latest_of(tournament, 5), result, winner)
    assert 5 not in tournament.still_in
    assert win(tournament, 5, result=PairingResult.AWARDED).still_in == list(tournament.seeds)


def test_an_award_does_not_bring_back_someone_who_chose_to_leave():
    tournament = rounds.advance(entries.leave(started(System.SWISS, 8), 5), 0)
    assert win(tournament, 5, result=PairingResult.AWARDED).entrant(5).status is Status.LEFT


def test_only_a_host_brings_a_league_leaver_back_for_the_rounds_that_are_left():
    tournament = rounds.advance(entries.leave(started(System.LEAGUE, 4), 1), 0)
    with pytest.raises(TournamentRefusedError, match="STARTED"):
        entries.join(tournament, Entrant(1, "Back"))
    tournament = favourites_win(entries.join(tournament, Entrant(1, "Back"), by_host=True))
    results = [each.result for each in tournament.pairings if 1 in each.seeds]
    assert results == [PairingResult.WALKOVER, PairingResult.PLAYING]
