from random import Random

import pytest

from triadbot.game.formats.deathmatch import DEATHMATCH
from triadbot.game.formats.house import BUILT_IN, House, Tie
from triadbot.game.formats.terms import match_terms, rematch_terms


@pytest.mark.parametrize("hours", [None, 24])
@pytest.mark.parametrize("terms", [match_terms(DEATHMATCH), BUILT_IN["tv"].terms("tv")], ids=["deathmatch", "tv"])
def test_a_rematch_drops_a_tournaments_times(terms, hours):
    played = terms.in_tournament("Cup", hours=hours)
    assert rematch_terms(terms.format, played.rules, Random(1)).rules == terms.rules


@pytest.mark.parametrize("tie", Tie)
def test_a_rematch_of_a_knockout_match_settles_a_tie_as_its_house_rules_say(tie):
    terms = House(tie=tie).terms("Friday")
    played = terms.in_tournament("Cup", knockout=True)
    assert rematch_terms(terms.format, played.rules, Random(1)).rules == terms.rules
