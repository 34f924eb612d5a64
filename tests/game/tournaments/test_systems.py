import pytest

from tests.game.tournaments.fields import decide, favourites_win, latest_of, pairs, signed_up, started, win
from triadbot.game.actions import DAY
from triadbot.game.tournaments import entries, rounds
from triadbot.game.tournaments.rounds import matches_ahead
from triadbot.game.tournaments.standings import champion, standings
from triadbot.game.tournaments.state import Entrant, PairingResult, Stage, System, TournamentRefusedError


def order(tournament):
    return [row.seed for row in standings(tournament)]


def test_a_knockouts_byes_go_to_the_top_seeds_who_can_meet_only_in_the_final():
    tournament = started(System.KNOCKOUT, 6)
    assert pairs(tournament) == [(1, None), (4, 5), (2, None), (3, 6)]
    assert pairs(favourites_win(favourites_win(tournament))) == [(1, 2)]


@pytest.mark.parametrize("result", [PairingResult.DRAW, PairingResult.NOBODY_CAME, PairingResult.ABANDONED])
def test_the_higher_seed_goes_on_from_a_knockout_match_with_no_winner(result):
    tournament = win(started(System.KNOCKOUT, 4), 4, 2)
    assert champion(decide(tournament, latest_of(tournament, 4), result)) == 2


def test_whoever_was_ready_in_more_hours_goes_on_when_two_never_met():
    tournament = started(System.KNOCKOUT, 2)
    assert champion(decide(tournament, tournament.pending[0], PairingResult.NEVER_TOGETHER, favoured=2)) == 2


def test_a_correction_pairs_a_knockouts_next_match_anew_until_that_has_begun():
    tournament = win(started(System.KNOCKOUT, 4), 1, 2)
    tournament = decide(tournament, tournament.pairings[0], PairingResult.AWARDED, 4)
    assert pairs(tournament) == [(4, 2)]
    begun = decide(tournament, tournament.pending[0], PairingResult.PLAYING, dealt=True)
    with pytest.raises(TournamentRefusedError, match="NEXT_MATCH_BEGUN"):
        rounds.check_ruling(begun, begun.pairings[0].game_id, 0)
    assert decide(begun, begun.pairings[0], PairingResult.VOID) == begun


def test_a_reopened_final_takes_the_title_back_until_it_ends_again():
    tournament = win(started(System.KNOCKOUT, 2), 1)
    reopened = decide(tournament, tournament.pairings[0], PairingResult.PLAYING)
    assert (reopened.stage, champion(reopened), champion(win(reopened, 2))) == (Stage.RUNNING, None, 2)


def test_final_standings_freeze_after_a_day():
    tournament = win(started(System.LEAGUE, 2), 1)
    rounds.check_ruling(tournament, tournament.pairings[0].game_id, DAY)
    with pytest.raises(TournamentRefusedError, match="FROZEN"):
        rounds.check_ruling(tournament, tournament.pairings[0].game_id, DAY + 1)


def test_a_swiss_pairs_the_top_half_of_a_score_with_its_bottom_half():
    tournament = started(System.SWISS, 9)
    assert pairs(tournament) == [(1, 5), (2, 6), (3, 7), (4, 8), (9, None)]
    assert pairs(favourites_win(started(System.SWISS, 8))) == [(1, 3), (2, 4), (5, 7), (6, 8)]


def test_a_swiss_ends_early_when_no_pairing_is_left():
    tournament = win(started(System.SWISS, 2, rounds=5), 2)
    assert (tournament.stage, tournament.round, champion(tournament)) == (Stage.FINISHED, 1, 2)


def test_a_late_joiner_is_not_handed_the_bye():
    tournament = favourites_win(entries.join(started(System.SWISS, 8), Entrant(9, "Late")))
    assert pairs(tournament)[-1] == (8, None)


def test_unplayed_swiss_rounds_count_as_fide_counts_them():
    # 1 beats 3, who then leaves; 2 beats 4. Then 1 beats 2, and 4 has the bye.
    tournament = favourites_win(entries.leave(win(started(System.SWISS, 4), 1), 3))
    rows = {row.seed: (row.points, *row.tie_breaks) for row in standings(win(tournament, 1))}
    assert rows == {1: (2, 1.5, 1.5), 2: (1, 3, 1), 3: (0, 2, 0), 4: (1, 2, 1)}


@pytest.mark.parametrize("system", System)
def test_a_no_show_ranks_below_someone_who_played_for_the_same_points(system):
    tournament = started(system, 4)
    opponent = latest_of(tournament, 2).opponent_of(2)
    tournament = win(win(tournament, opponent, result=PairingResult.WALKOVER), 1)
    assert order(tournament)[-1] == 2


def test_a_league_tie_goes_by_the_game_between_those_tied():
    tournament = win(started(System.LEAGUE, 4), 1, 2, 3, 2, 4, 1)
    assert [(row.seed, row.points) for row in standings(tournament)] == [(2, 2), (1, 2), (3, 1), (4, 1)]


def test_a_league_leaver_keeps_what_they_won_and_gives_walkovers_for_the_rest():
    tournament = win(entries.leave(win(started(System.LEAGUE, 4), 1), 1), 2, 3, 2)
    results = [(pairing.result, pairing.winner) for pairing in tournament.pairings if 1 in pairing.seeds]
    assert results == [(PairingResult.PLAYED, 1), (PairingResult.WALKOVER, 2), (PairingResult.WALKOVER, 3)]


def test_nobody_is_champion_of_a_table_where_nobody_scored():
    tournament = started(System.SWISS, 2)
    tournament = decide(tournament, tournament.pending[0], PairingResult.NOBODY_CAME)
    assert (tournament.stage, champion(tournament)) == (Stage.FINISHED, None)


@pytest.mark.parametrize("system", System)
@pytest.mark.parametrize("count", [2, 5, 8, 11])
def test_the_next_rounds_number_of_matches_is_known_a_round_ahead(system, count):
    expected, tournament = matches_ahead(signed_up(system, count)), started(system, count)
    while tournament.pending:
        assert len(tournament.pending) == expected
        expected, tournament = matches_ahead(tournament), favourites_win(tournament)
    assert expected == matches_ahead(tournament) == 0
