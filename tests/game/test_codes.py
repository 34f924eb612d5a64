import re
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from triadbot.chat.causes import explain
from triadbot.game.cards import Deck
from triadbot.game.causes import UnreadableError
from triadbot.game.codes import grid_code, read_code, read_codes
from triadbot.game.grid import ANY_HAPS, SOLO_HAPS, Grid, deal

ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
RELEASED = {
    "2JMS-NT79-J0BM": Grid.from_indexes(Deck.CLASSIC, [19, 0, 15, 8, 17, 7, 6, 24, 22]),
    "2JMS-NT79-K0B1": Grid.from_indexes(Deck.FINALE, [19, 0, 15, 8, 17, 7, 6, 24, 22]),
    "ATK4C9-9YE9HX-1W8P4F": Grid.from_indexes(Deck.DEATHMATCH, [30, 75, 69, 16, 47, 60, 74, 8, 1, 79, 33, 29]),
}


def refusal(text, read=read_code):
    with pytest.raises(UnreadableError) as caught:
        read(text)
    return explain(caught.value.cause)


@pytest.mark.parametrize("code", RELEASED)
def test_codes_that_people_have_kept_still_mean_the_same_grid(code):
    assert read_code(code) == RELEASED[code]
    assert grid_code(RELEASED[code]) == code


@given(st.sampled_from(Deck), st.integers())
def test_any_practice_grid_comes_back_from_its_code(deck, seed):
    grid = deal(deck, SOLO_HAPS, Random(seed))
    assert read_code(grid_code(grid)) == grid


@pytest.mark.parametrize(
    "text", ["2jms-nt79-k0b1", "`2JMS NT79 K0B1`", " 2JMSNT79KOBI\n", "**2jms–nt79–kobl**.", "２ＪＭＳ_NT79_K0B1"]
)
def test_case_spacing_markdown_and_look_alikes_are_forgiven(text):
    assert read_code(text) == RELEASED["2JMS-NT79-K0B1"]


@pytest.mark.parametrize("deck", Deck)
@pytest.mark.parametrize("seed", range(3))
def test_every_slip_of_one_character_and_every_swap_of_neighbours_is_refused(deck, seed):
    code = grid_code(deal(deck, SOLO_HAPS, Random(seed))).replace("-", "")
    slips = set()
    for place in range(len(code)):
        before, here, after = code[:place], code[place], code[place + 1 :]
        slips |= {before + other + after for other in ALPHABET}
        slips |= {before + after, before + here + here + after, before + after[:1] + here + after[1:]}
    for slip in slips - {code}:
        assert re.search(r"a mistake|12 letters", refusal(slip))


def test_a_number_past_the_last_grid_is_refused_though_its_check_digits_agree():
    number = (32**12 - 32**3) // 32749 * 32749 + 32749
    assert re.search("a mistake", refusal("".join(ALPHABET[number // 32**place % 32] for place in reversed(range(12)))))


@pytest.mark.parametrize("text", ["", "hello", "한" * 12, "\ud800", "9" * 6000])
def test_text_that_is_no_code_is_refused(text):
    assert re.search("grid code", refusal(text))


def test_a_grid_outside_the_solo_bounds_is_refused():
    all_circles = Grid.from_indexes(Deck.CLASSIC, range(9))
    assert re.search("not for a practice grid", refusal(grid_code(all_circles)))


def test_only_a_full_grid_has_a_code():
    with pytest.raises(ValueError, match="full grid"):
        grid_code(Grid.from_indexes(Deck.CLASSIC, range(3)))


@given(
    st.lists(st.tuples(st.sampled_from(Deck), st.integers()), min_size=1, max_size=5),
    st.sampled_from([" ", ",", ", ", "\n", "; ", " and "]),
    st.sampled_from(["-", " ", "", " - "]),
    st.sampled_from(["{1}", "`{1}`", "{0}. {1}", "Grid {0}: {1}"]),
)
def test_a_list_of_codes_gives_grids_with_any_number_of_haps(deals, between, inside, style):
    grids = [deal(deck, ANY_HAPS, Random(seed)) for deck, seed in deals]
    codes = [style.format(number, grid_code(grid).replace("-", inside)) for number, grid in enumerate(grids, 1)]
    assert read_codes(between.join(codes)) == grids


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("2JMS-NT79-J0BM 2JMS-NT79-K0B2", "Code 2: That grid code has a mistake"),
        ("2JMS-NT79-J0B 2JMS-NT79-K0B1", "Code 1: A grid code has 12"),
        (" , ", "A grid code has 12"),
    ],
)
def test_the_code_at_fault_in_a_list_is_named(text, message):
    assert refusal(text, read_codes).startswith(message)
