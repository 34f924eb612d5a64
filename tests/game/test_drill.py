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


def test_a_question_of_the_first_release_is_asked_again_as_it_was():
    asked = question(Deck.CLASSIC, None, seed=1, number=1, may_offer_pair=True)
    assert [card.index for card in (*asked.pair, *asked.choices)] == [18, 21, 24, 21, 18, 6, 3, 0]
