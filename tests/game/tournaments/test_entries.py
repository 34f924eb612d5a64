from dataclasses import replace

import pytest

from tests.game.tournaments.fields import UNRATED, favourites_win, latest_of, signed_up, started, win
from triadbot.game.tournaments import entries
from triadbot.game.tournaments.state import Entrant, PairingResult, Stage, System, TournamentRefusedError


def users(tournament):
    return [tournament.entrant(seed).user_id for seed in tournament.still_in]


def test_seeds_go_by_rating_and_then_by_order_of_joining():
    tournament = entries.join(entries.leave(signed_up(System.SWISS, 4), 1), Entrant(1, "Back"))
    assert users(entries.start(tournament, {1: 25, 2: 25, 3: 20, 4: 30}, 0, by_hand=True)) == [4, 2, 1, 3]


@pytest.mark.parametrize(("by_hand", "field"), [(False, [2, 4]), (True, [1, 2, 3, 4])])
def test_only_a_start_by_the_clock_leaves_out_those_who_did_not_confirm(by_hand, field):
    tournament = replace(signed_up(System.KNOCKOUT, 3), stage=Stage.CHECK_IN)
    tournament = entries.join(entries.join(tournament, Entrant(4, "Late")), Entrant(2, "Player 2"))
    assert users(entries.start(tournament, UNRATED, 0, by_hand=by_hand)) == field


@pytest.mark.parametrize("count", [0, 1])
def test_too_few_entrants_close_it_at_its_time_but_refuse_a_start_by_hand(count):
    assert entries.start(signed_up(System.LEAGUE, count), UNRATED, 0, by_hand=False).stage is Stage.TOO_FEW
    with pytest.raises(TournamentRefusedError, match="TOO_FEW"):
        started(System.LEAGUE, count)


@pytest.mark.parametrize(("system", "most"), [(System.KNOCKOUT, 128), (System.SWISS, 128), (System.LEAGUE, 20)])
def test_a_full_field_takes_nobody_until_someone_leaves(system, most):
    full = signed_up(system, most)
    with pytest.raises(TournamentRefusedError, match="FULL"):
        entries.join(full, Entrant(999, "Extra"))
    assert 999 in users(entries.join(entries.drop(full, 1, host_id=99), Entrant(999, "Extra")))


def test_only_a_host_brings_back_someone_whom_a_host_dropped():
    dropped = entries.drop(signed_up(System.SWISS, 3), 2, host_id=99)
    with pytest.raises(TournamentRefusedError, match="DROPPED"):
        entries.join(dropped, Entrant(2, "Again"))
    assert users(entries.join(dropped, Entrant(2, "Again"), by_host=True)) == [1, 3, 2]


@pytest.mark.parametrize("system", [System.KNOCKOUT, System.LEAGUE])
def test_only_a_swiss_can_be_joined_late(system):
    with pytest.raises(TournamentRefusedError, match="STARTED"):
        entries.join(started(system, 8), Entrant(9, "Late"))


def test_a_swiss_takes_newcomers_until_half_its_rounds_have_begun():
    tournament = favourites_win(entries.join(started(System.SWISS, 16), Entrant(17, "Late")))
    assert (tournament.round, tournament.rounds, latest_of(tournament, 17).round) == (2, 4, 2)
    with pytest.raises(TournamentRefusedError, match="HALF_PLAYED"):
        entries.join(tournament, Entrant(18, "Too late"))


def test_a_walkover_loser_is_withdrawn_from_a_swiss_and_may_come_back_with_their_seed():
    tournament = favourites_win(win(started(System.SWISS, 8), 1, result=PairingResult.WALKOVER))
    assert latest_of(tournament, 5).round == 1
    tournament = favourites_win(entries.join(tournament, Entrant(5, "Sorry")))
    assert (len(tournament.entrants), latest_of(tournament, 5).round) == (8, 3)
