import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.game.tables import CHARACTERS, typed_trios
from triadbot.game.calls import Word
from triadbot.game.causes import Flaw
from triadbot.game.grid import trio_of
from triadbot.game.near_calls import near_call
from triadbot.game.posts import holds_trio, is_only_an_answer, read_post

LIST = ((4, 7, 12), (2, 5, 12))
insides = st.sampled_from([" ", "-", ",", "/", " - "])


@pytest.mark.parametrize(
    "text",
    [
        *("My haps: 4 7 12, 2 5 12", "Answer: 4-7-12 2-5-12", "4 7 12, 2 5 12 that's all", "4 7 12 and also 2 5 12"),
        "• 4 7 12 (colour and shape differ)\n• 2 5 12 (all 4 differ)",
        "Round 3, 2 haps:\n1. 4, 7, 12 - colour\n2. 2, 5, 12 - shape",
        *("2 haps: 4 7 12, 2 5 12", "Haps (2): 4 7 12, 2 5 12"),
        *("I found 2: 4 7 12, 2 5 12", "4 7 12, 2 5 12. Did I win?", "Ready? Here: 4 7 12, 2 5 12"),
        *("> you said 1 2 3\nmine are 4 7 12, 2 5 12", "so 4 7 12, ~~1 2 3~~, 2 5 12", "So 4 7 12, 2512"),
        *("<@123> 4 7 12, 2 5 12 and that makes it 2-1", "What I have: 4 7 12, 2 5 12", "답은 4 7 12, 2 5 12 입니다"),
        *(
            f"{opening} 4 7 12, 2 5 12"
            for opening in (
                *("What I have is", "Did it!", "Did it", "Was hard, but", "Would say", "How I see it", "Why not,"),
                *("Do count these", "Is this all? Here", "Are you ready for", "What a grid.", "Is it:", "Did"),
            )
        ),
    ],
)
def test_trios_among_words_are_the_list_only_of_whoever_may_give_one(text):
    assert read_post(text, 12, may_list=True).calls == LIST
    assert read_post(text, 12, may_list=False) is None


@pytest.mark.parametrize(
    "text",
    [
        *("brb 123", "is 4 7 12 a hap?", "is 4 7 12 a hap", "4 7 12, right?", "Gyul is hard", "gyul?", "Gyul!?"),
        *("not gyul, sorry", "> Gyul! 4 7 12", "it's 2-1, 3 to go", "back at 10:11:12", "on 2026-01-05", "gyul 2 me"),
        *("why isn't 4 7 12 right", "what about 4 7 12", "is it 4 7 12", "Hm. Does 4-7-12 count", "4 7 12 맞나요"),
        "What I have is 4 7 12, 2 5 12?",
    ],
)
def test_talk_and_questions_are_neither_a_list_nor_a_claim(text):
    assert read_post(text, 12, may_list=True) is None


@pytest.mark.parametrize(
    ("text", "trios"),
    [
        *[(text, ()) for text in ("GYUL!!! got it", "Gyul, I think", "**Gyul**. One moment", "😎 gyul\nlist coming")],
        ("Gyul! I'm ready", ()),
        ("Gyul! Is 4 7 12 one?", ()),
        ("Gyul! My list: 4 7 12, 2 5 12", LIST),
        ("gyul 4 7 12, 2 5 12 done", LIST),
        ("결! 답은 4 7 12, 2 5 12", LIST),
    ],
)
def test_a_post_that_opens_with_gyul_claims_it(text, trios):
    assert read_post(text, 12, may_list=False).calls == (Word.GYUL, *trios)


@pytest.mark.parametrize(
    ("text", "flaw", "calls"),
    [
        ("My haps: 4 7 12, 2 5", Flaw.TWO_NUMBERS, ()),
        ("hap 4 7 12, 2", Flaw.ONE_NUMBER, ()),
        ("4 7 12 (colour)\n2 5 (shape)", Flaw.TWO_NUMBERS, ()),
        ("4 7 12 and then 2 5 13", Flaw.NO_SUCH_CARD, ()),
        ("Gyul! 4 7 12, 2 5", Flaw.TWO_NUMBERS, (Word.GYUL,)),
        ("Gyul! Mine: 4 7 7", Flaw.REPEATED_NUMBER, (Word.GYUL,)),
    ],
)
def test_a_flawed_list_is_not_judged_though_its_gyul_counts(text, flaw, calls):
    reading = read_post(text, 12, may_list=True)
    assert (reading.cause.flaw, reading.calls) == (flaw, calls)


@given(
    st.lists(typed_trios, min_size=1, max_size=8),
    insides,
    st.sampled_from(["{1}; ", "• {1} (colour differs)\n", "{0}. {1} is one\n", "then {1} ", "Hap {0}: {1}\n"]),
    st.sampled_from(["My haps: ", "Answer:\n", "Here goes 🤞 "]),
    st.sampled_from(["", "that's all", "gg :D"]),
)
def test_any_list_is_found_among_any_of_these_words(trios, inside, item, opening, ending):
    items = [item.format(number, inside.join(map(str, trio))) for number, trio in enumerate(trios, 1)]
    assert read_post(opening + "".join(items) + ending, 12, may_list=True).calls == tuple(map(trio_of, trios))


@given(
    typed_trios,
    insides | st.sampled_from([" 👀 ", " then ", "x", "\n", " and ", "|| ||", " > "]),
    st.sampled_from(["{} 👀", "try {}", "> {}", ">>> {}", "~~{}~~", "||{}||", "what about {}?", "```\n{}```", "a{}b"]),
)
def test_a_spectators_trio_is_seen_however_it_is_written(trio, inside, frame):
    assert holds_trio(frame.format(inside.join(map(str, trio))), 12)


@pytest.mark.parametrize("text", ["4712", "> 4712", "hap 4712 lol", "4712?", "four seven twelve", "see 4 7 12 2"])
def test_digits_run_together_or_spelt_out_give_a_trio_away_too(text):
    assert holds_trio(text, 12)


@pytest.mark.parametrize(
    "text",
    ["good luck both", "back in 10", "score is 2-1", "brb 123", "gyul!", "10 20 30", "2-1, 3 to go", "<@4> <@7> <@12>"],
)
def test_a_spectators_talk_holds_no_trio(text):
    assert not holds_trio(text, 12)


@pytest.mark.parametrize(
    "text",
    [
        *("hap 1 5 9", "합 159", "159 gyul", "hap 1 5", "128, 236", "1-2-8 2-3-6", "1 2 8, 2 3 6", "||128 236|| 😎"),
        *("Grid 1: 128, 236, 245", "grid 2 is 135 167 257", "**Grid 3** 128,236", "Grid 1: 128\nGrid 2: 236"),
        *("My answers for grid 1: 128, 236", "first grid: 1-2-8 and 2-3-6", "2: 128 236", "G1: 128, 236"),
        *(
            "1번 판: 128, 236",
            "두 번째 판은 128 236입니다",
            "정답은 128, 236",
            "2번: 128, 236",
            "grid 1 = 128, 236, 24",
        ),
    ],
)
def test_a_post_that_can_be_nothing_else_is_taken_for_an_answer(text):
    assert is_only_an_answer(text, 9)


@pytest.mark.parametrize(
    "text",
    [
        *("365", "3-2-1", "Grid 1: 128", "grid 2 is hard", "hap", "gyul", "ok hap 1 5 9", "rooms: 128, 236", "grid 1"),
        *("125,487", "the answer is 128, 236", "정답은 125,487", "3.9.1, 3.9.2", "1 2 3 4 5 6", "합 35,000"),
    ],
)
def test_a_post_that_could_be_something_else_is_not_taken_for_an_answer(text):
    assert not is_only_an_answer(text, 9)


@given(st.text(CHARACTERS) | st.lists(st.sampled_from(["gyul", "hap", "ok", "12", *"147 \n,.!?>~😀"])).map("".join))
def test_any_text_gives_only_trios_of_the_grid(text):
    holds_trio(text, 12)
    is_only_an_answer(text, 12)
    for reading in (read_post(text, 12, may_list=True), near_call(text, 12)):
        trios = [call for call in reading.calls if not isinstance(call, Word)] if reading else []
        assert all(1 <= low < middle < high <= 12 for low, middle, high in trios)
