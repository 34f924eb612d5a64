from collections import Counter

import pytest

from tests.game.tables import THREE_HAPS
from triadbot.card_words import describe_kind
from triadbot.features.coach.review_page import tip_line
from triadbot.game.actions import Find
from triadbot.game.cards import Deck, differing_features
from triadbot.game.coach import HapKind, Story, form_by_kind, weak_kind
from triadbot.game.drill import question
from triadbot.game.examples import example_grid, near_misses
from triadbot.game.grid import write_trio

TWO_DIFFER, ALL_DIFFER, ONE_DIFFERS = THREE_HAPS.haps


def story(found=(), overlooked=(), wrong=(), **rest):
    return Story(THREE_HAPS, 0, tuple(Find(*each) for each in found), overlooked, wrong, **rest)


@pytest.mark.parametrize(
    ("played", "advice"),
    [
        (story(overlooked=(ALL_DIFFER,), early_gyuls=1), "Gyul too soon once"),
        (story(wrong=((1, 2, 4), (2, 3, 4)), repeated=(ONE_DIFFERS,)), "split in background caught you 2 times"),
        (story(repeated=(ONE_DIFFERS,)), "repeated a Hap once"),
        (story(overlooked=(ALL_DIFFER,)), f"missed {write_trio(ALL_DIFFER)} (every feature differs)"),
        (story(time_outs=4), "ran out 4 times"),
        (story(found=[(ONE_DIFFERS, 0, 3000), (TWO_DIFFER, 0, 23000)]), "20 s for 1-2-3 (colour and background"),
        (story(found=[(ONE_DIFFERS, 0, 3000)], hints=2), "You took 2 hints"),
        (story(found=[(ONE_DIFFERS, 1, 3000)]), "no pair is skipped"),
    ],
)
def test_the_tip_comes_from_what_happened(played, advice):
    assert advice in tip_line(played, 0)


def test_form_counts_a_search_from_the_last_find_by_anyone_and_puts_the_weakest_first():
    played = story(found=[(ONE_DIFFERS, 1, 5000), (TWO_DIFFER, 0, 9000)], overlooked=(ALL_DIFFER,))
    forms = form_by_kind([(played, 0)] * 2)
    assert [(describe_kind(kind), form.usual, form.missed) for kind, form in forms.items()] == [
        ("every feature differs", None, 2),
        ("colour and background differ", 4000, 0),
    ]
    assert (weak_kind(forms, Deck.CLASSIC), weak_kind(forms, Deck.FINALE)) == (HapKind.of(THREE_HAPS, ALL_DIFFER), None)


@pytest.mark.parametrize("deck", Deck)
def test_a_drill_offers_the_answer_once_in_any_place_and_leans_toward_the_weak_kind(deck):
    weak = HapKind(deck, ("colour",))
    questions = [question(deck, weak, seed, 1) for seed in range(600)]
    assert all(each.choices.count(each.answer) == 1 and len(set(each.choices)) == 6 for each in questions)
    assert min(Counter(each.choices.index(each.answer) for each in questions).values()) > 70
    assert 270 < sum(differing_features(*each.pair) == weak.differing for each in questions) < 380


@pytest.mark.parametrize("deck", Deck)
@pytest.mark.parametrize("differing", [None, ("colour",)])
def test_a_drill_never_offers_the_cards_that_it_asks_about(deck, differing):
    for seed in range(300):
        asked = question(deck, differing and HapKind(deck, differing), seed, 1)
        assert not set(asked.pair) & set(asked.choices)


@pytest.mark.parametrize("deck", Deck)
def test_an_example_has_three_haps_and_near_misses_on_different_features(deck):
    grid = example_grid(deck)
    assert len(grid.haps) == 3
    assert len({grid.spoilers(trio)[0].feature for trio in near_misses(grid)[:3]}) == 3
