import pytest

from triadbot.game.cards import Deck
from triadbot.game.coach import HapKind
from triadbot.game.drill import question


@pytest.mark.parametrize("deck", Deck)
@pytest.mark.parametrize("differing", [None, ("colour",)])
def test_a_question_never_offers_its_own_cards(deck, differing):
    for seed in range(300):
        asked = question(deck, differing and HapKind(deck, differing), seed, 1)
        assert not set(asked.pair) & set(asked.choices)
