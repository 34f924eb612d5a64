from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from triadbot.game.cards import Deck
from triadbot.game.codes import CodeError, grid_code, read_code
from triadbot.game.grid import SOLO_HAPS, Grid, deal

ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
RELEASED = {
    "2JMS-NT79-J0BM": Grid.from_indexes(Deck.CLASSIC, [19, 0, 15, 8, 17, 7, 6, 24, 22]),
    "2JMS-NT79-K0B1": Grid.from_indexes(Deck.FINALE, [19, 0, 15, 8, 17, 7, 6, 24, 22]),
    "ATK4C9-9YE9HX-1W8P4F": Grid.from_indexes(Deck.DEATHMATCH, [30, 75, 69, 16, 47, 60, 74, 8, 1, 79, 33, 29]),
}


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
        with pytest.raises(CodeError, match=r"a mistake|12 letters"):
            read_code(slip)


def test_a_number_past_the_last_grid_is_refused_though_its_check_digits_agree():
    number = (32**12 - 32**3) // 32749 * 32749 + 32749
    with pytest.raises(CodeError, match="a mistake"):
        read_code("".join(ALPHABET[number // 32**place % 32] for place in reversed(range(12))))


@pytest.mark.parametrize("text", ["", "hello", "한" * 12, "\ud800", "9" * 6000])
def test_text_that_is_no_code_is_refused(text):
    with pytest.raises(CodeError, match="grid code"):
        read_code(text)


def test_a_grid_outside_the_solo_bounds_is_refused():
    all_circles = Grid.from_indexes(Deck.CLASSIC, range(9))
    with pytest.raises(CodeError, match="not for a practice grid"):
        read_code(grid_code(all_circles))


def test_only_a_full_grid_has_a_code():
    with pytest.raises(ValueError, match="full grid"):
        grid_code(Grid.from_indexes(Deck.CLASSIC, range(3)))
