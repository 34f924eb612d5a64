import pytest
from hypothesis import given
from hypothesis import strategies as st

from triadbot.game.calls import Word, read_calls
from triadbot.game.causes import Flaw
from triadbot.game.near_calls import near_call

NEAR = {
    (1, 5, 9): [
        *("hap 1 5 9 lol", "ok hap 1 5 9", "@host hap 1 5 9", "<@123> hap 159", "found one, hap 1-5-9", "1 5 9 lol"),
        *("hpa 1 5 9", "Gap 1-5-9", "set 1 5 9", "Happy 1 5 9", "jap 159", "gkq 1 5 9", "ㅗ메 1 5 9", "hap 1 5 9 🤔"),
        *("hap one five nine", "hap 1x5x9"),
        *(f"hap 1 {word} 5 {word} 9" for word in ("plus", "then", "with", "to", "or", "n", "and then", "also", "what")),
        *("ok hap 1 with 5 and 9", "1 plus 5 plus 9 hap", "합 1 더하기 5 더하기 9", "합 1 다음 5 다음 9"),
    ],
    (2, 4, 8): ["hap two four eight", "Hap eight, four, two"],
    Word.GYUL: [
        *("gyul pls", "I call gyul", "<@123> gyul", "gyul baby", "I think it's gyul", "guyl", "Gull", "gyil!", "귤"),
        *("no more haps", "No haps left.", "ok there are no more sets", "none left", "ruf", "합 없음"),
    ],
    Word.PASS: ["I pass", "I'll pass", "psas", "skip", "votm"],
    Word.READY: ["rdy", "raedy", "wnsql"],
}


@pytest.mark.parametrize(("meant", "text"), [(meant, text) for meant, texts in NEAR.items() for text in texts])
def test_a_near_call_is_no_call_but_its_meaning_is_known(meant, text):
    assert read_calls(text, 9) is None
    assert near_call(text, 9).calls == (meant,)


def test_a_flawed_call_beside_a_word_names_its_flaw():
    assert near_call("ok hap 1 5", 9).cause.flaw is Flaw.TWO_NUMBERS
    assert near_call("hap 1 plus 5 plus 10", 9).cause.flaw is Flaw.NO_SUCH_CARD


@pytest.mark.parametrize(
    "text", ["no more", "ok nothing left", "there's none left", "no more sets", "더 없어요", "skip", "I'll pass"]
)
def test_an_everyday_phrase_is_no_near_call_among_other_talk(text):
    assert near_call(text, 9)
    assert near_call(text, 9, among_talk=True) is None


@pytest.mark.parametrize("text", ["no more haps", "합 없음", "더 이상 합 없어요", "guyl", "psas"])
def test_the_games_own_words_are_near_calls_anywhere(text):
    assert near_call(text, 9, among_talk=True)


@pytest.mark.parametrize(
    "text",
    [
        *("perhaps 1 5 9", "I got 159 points", "not gyul yet", "gyul?", "결국 못 찾았다", "set a timer for 10", "set"),
        *("happy 2 see 3 of you at 4", "Gyul is hard", "nice gyul", "I love gyul", "pass the salt", "> ok hap 1 5 9"),
        *("1 5 9 is not a hap", "is 1 5 9 a hap?", "1 hap in 5 or 9 tries", "I had 159", "ok 159", "brb 123", "ok"),
        *("no more coffee", "nice hap", "a hap", "not ready", "mind the gap", "Gyul! Hap!", "ok 3:45", "no", "none"),
        *("3 2 1 go", "one hap or two"),
    ],
)
def test_talk_is_not_a_near_call(text):
    assert near_call(text, 9) is None


SUBJECTS = ["that", "my last run", "the grid", "gyul", "this hap", "round 3", "159", "the pass", "오늘 문제", "<@1>"]
REMARKS = ["was hard", "is too quick for me", "took 2 or 3 tries", "makes me happy", "어렵네요 진짜", "is set for 9:15"]


@given(
    st.sampled_from(["", "lol ", "ok so ", "😭 ", "> hap 1 5 9\n"]),
    st.sampled_from(SUBJECTS),
    st.sampled_from(REMARKS),
    st.sampled_from(["", "!", "?", " :D", " ㅋㅋ", "..."]),
    st.sampled_from([9, 12]),
)
def test_ordinary_talk_is_neither_a_call_nor_a_near_one(opening, subject, remark, ending, grid_size):
    text = f"{opening}{subject} {remark}{ending}"
    assert read_calls(text, grid_size) is None
    assert near_call(text, grid_size) is None
