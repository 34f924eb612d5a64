from itertools import combinations

import pytest

from triadbot.game.cards import Deck, completing_card, differing_features

CARDS = {str(card): card for deck in Deck for card in deck.cards}


@pytest.mark.parametrize(("deck", "size"), [(Deck.CLASSIC, 27), (Deck.FINALE, 27), (Deck.DEATHMATCH, 81)])
def test_a_deck_holds_each_combination_once_in_the_order_of_its_indexes(deck, size):
    assert len({card.words for card in deck.cards}) == size
    assert [card.index for card in deck.cards] == list(range(size))


def test_no_two_cards_have_the_same_name():
    assert len(CARDS) == 27 + 27 + 81


@pytest.mark.parametrize(
    ("deck", "index", "name"),
    [
        (Deck.CLASSIC, 0, "red circle on black"),
        (Deck.CLASSIC, 17, "blue square on grey"),
        (Deck.FINALE, 23, "green UFO on white"),
        (Deck.DEATHMATCH, 1, "one blue clear diamond"),
        (Deck.DEATHMATCH, 50, "two red lined ovals"),
    ],
)
def test_a_stored_index_still_names_the_same_card(deck, index, name):
    assert str(deck.cards[index]) == name


@pytest.mark.parametrize("deck", Deck)
def test_the_completing_card_makes_every_feature_all_alike_or_all_different(deck):
    for first, second in combinations(deck.cards, 2):
        third = completing_card(first, second)
        assert third.deck is deck
        assert all(len(set(values)) != 2 for values in zip(first.words, second.words, third.words, strict=True))


def test_the_kind_of_a_hap_is_the_features_that_differ():
    assert differing_features(CARDS["red circle on black"], CARDS["red square on white"]) == ("shape", "background")
