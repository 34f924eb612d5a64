from collections import Counter
from itertools import combinations
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from triadbot.card_words import describe_card, describe_comparison
from triadbot.game.cards import Deck, completing_card
from triadbot.game.grid import ANY_HAPS, SOLO_HAPS, SOME_HAPS, Grid, deal, trio_of, write_trio

CARDS = {str(card): card for deck in Deck for card in deck.cards}
GRIDS_BY_HAPS = {0: 2106, 1: 227448, 2: 812916, 3: 1550952, 4: 1337310, 5: 657072, 6: 92664, 8: 6318, 12: 39}

decks = st.sampled_from(Deck)
grids = decks.flatmap(lambda deck: st.permutations(deck.cards).map(lambda cards: Grid(tuple(cards[: deck.grid_size]))))


def grid_of(names):
    return Grid(tuple(CARDS[name] for name in names.split(", ")))


def is_hap(cards):
    """Applies the rule as it is worded, with none of the solver's arithmetic."""
    return all(a == b == c or a != b != c != a for a, b, c in zip(*(card.words for card in cards), strict=True))


def chi_squared(seen, weights):
    scale = sum(seen.values()) / sum(weights.values())
    return sum((seen[key] - weight * scale) ** 2 / (weight * scale) for key, weight in weights.items())


@pytest.mark.parametrize(
    ("cards", "spoilers"),
    [
        ("red circle on black, red square on white, red triangle on grey", []),
        (
            "red circle on black, red square on black, blue triangle on grey",
            ["colour: two red, one blue", "background: two black, one grey"],
        ),
        ("red square on white, yellow triangle on white, blue circle on white", []),
        ("red moon on black, grey robot on black, green UFO on black", []),
        ("red moon on black, grey robot on grey, green moon on white", ["object: two moons, one robot"]),
        ("one red lined oval, two red clear ovals, one red solid oval", ["quantity: one, two, one"]),
    ],
)
def test_a_trio_is_a_hap_or_names_what_spoils_it(cards, spoilers):
    grid = grid_of(cards)
    assert [describe_comparison(spoiler) for spoiler in grid.spoilers((1, 2, 3))] == spoilers
    assert grid.haps == (() if spoilers else ((1, 2, 3),))


@pytest.mark.parametrize("deck", Deck)
def test_in_english_a_card_is_worded_as_in_alt_text(deck):
    assert [describe_card(card) for card in deck.cards] == [str(card) for card in deck.cards]


def test_a_hap_is_explained_feature_by_feature():
    grid = grid_of("red circle on black, red square on white, red triangle on grey")
    explained = [describe_comparison(comparison) for comparison in grid.compare((1, 2, 3))]
    assert explained == ["shape: all different", "colour: all red", "background: all different"]


@pytest.mark.parametrize(("deck", "haps"), [(Deck.CLASSIC, 117), (Deck.FINALE, 117), (Deck.DEATHMATCH, 1080)])
def test_a_whole_deck_holds_the_known_number_of_haps(deck, haps):
    assert len(Grid(deck.cards).haps) == haps


def test_all_nine_card_grids_have_the_known_numbers_of_haps():
    # The deck's symmetries take any trio that is not a Hap to any other, so one such trio stands for all 2,808.
    # A grid with n Haps holds 84 - n of them, and is counted that many times.
    cards = Deck.CLASSIC.cards
    third = [[completing_card(first, second).index for second in cards] for first in cards]
    counts = Counter()

    def grow(chosen, haps, candidates):
        if len(chosen) == 9:
            counts[haps] += 1
            return
        for place, card in enumerate(candidates):
            completed = sum(third[card][other] in chosen for other in chosen) // 2
            grow(chosen | {card}, haps + completed, candidates[place + 1 :])

    grow({0, 1, 3}, 0, [2, *range(4, 27)])
    assert {haps: count * 2808 / (84 - haps) for haps, count in counts.items()} == GRIDS_BY_HAPS


@given(grids)
def test_the_solver_finds_in_order_exactly_the_trios_that_the_rule_allows(grid):
    trios = list(combinations(range(1, len(grid.cards) + 1), 3))
    assert list(grid.haps) == [trio for trio in trios if is_hap(map(grid.card, trio))]
    assert list(grid.haps) == [trio for trio in trios if not grid.spoilers(trio)]


@given(grids)
def test_a_grid_comes_back_from_its_indexes(grid):
    assert Grid.from_indexes(grid.deck, [card.index for card in grid.cards]) == grid


@pytest.mark.parametrize("cards", ["red circle on black, red circle on black", "red circle on black, red UFO on grey"])
def test_a_grid_refuses_a_repeated_card_and_mixed_decks(cards):
    with pytest.raises(ValueError, match="different cards of one deck"):
        grid_of(cards)


def test_a_trio_is_written_in_rising_order():
    assert write_trio(trio_of([12, 4, 7])) == "4-7-12"


@given(decks, st.integers())
def test_a_dealt_grid_is_full_and_within_its_bounds(deck, seed):
    solo = deal(deck, SOLO_HAPS, Random(seed))
    assert (solo.deck, len(solo.cards)) == (deck, 12 if deck is Deck.DEATHMATCH else 9)
    assert 2 <= len(solo.haps) <= 6
    assert deal(deck, SOME_HAPS, Random(seed)).haps


def test_a_show_grid_may_have_no_hap_or_twelve():
    assert all(haps in ANY_HAPS for haps in GRIDS_BY_HAPS)


def test_every_solo_grid_is_equally_likely():
    rng = Random(0)
    dealt = [deal(Deck.CLASSIC, SOLO_HAPS, rng) for _ in range(3000)]
    by_haps = {haps: GRIDS_BY_HAPS[haps] for haps in SOLO_HAPS}
    # A fair dealer passes each bound 999 times in 1,000.
    assert chi_squared(Counter(len(grid.haps) for grid in dealt), by_haps) < 18.5
    assert chi_squared(Counter(grid.card(1) for grid in dealt), dict.fromkeys(Deck.CLASSIC.cards, 1)) < 54.1
    places = dict.fromkeys(combinations(range(1, 10), 3), 1)
    assert chi_squared(Counter(rng.choice(grid.haps) for grid in dealt), places) < 128.6
