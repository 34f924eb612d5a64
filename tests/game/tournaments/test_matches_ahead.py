import pytest

from tests.game.tournaments.fields import favourites_win, signed_up, started
from triadbot.game.tournaments.rounds import matches_ahead
from triadbot.game.tournaments.state import System


@pytest.mark.parametrize("system", System)
@pytest.mark.parametrize("count", [2, 5, 8, 11])
def test_the_next_rounds_number_of_matches_is_known_a_round_ahead(system, count):
    expected, tournament = matches_ahead(signed_up(system, count)), started(system, count)
    while tournament.pending:
        assert len(tournament.pending) == expected
        expected, tournament = matches_ahead(tournament), favourites_win(tournament)
    assert expected == matches_ahead(tournament) == 0
