import re
from itertools import combinations, permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.game.tables import CHARACTERS, typed_trios
from triadbot.chat.causes import explain
from triadbot.game.calls import MAX_CALLS, Calls, Entries, Unclear, Word, read_calls, read_entries
from triadbot.game.grid import trio_of, write_trio
from triadbot.game.near_calls import near_call
from triadbot.game.posts import holds_trio, read_post

TRIOS_OF_12 = list(combinations(range(1, 13), 3))


def listed(trios):
    return ", ".join(map(write_trio, trios))


@pytest.mark.parametrize(
    "text",
    [
        *("hap 1-5-9", "Hap 9 5 1", "HAP 1,5,9", "hap 159", "hap159", "Hap: 1/5/9.", "hap 1 – 5 – 9"),
        *("hap 1, 5 and 9", "1-5-9 hap!", "**hap** 1 5 9", "!hap 1 5 9", "@bot hap 1 5 9", "합 1 5 9", "hap １５９"),
        *("||hap 1 5 9||", "`hap 1-5-9`", "```\nhap 1 5 9\n```", "__*hap*__ **1** **5** **9**", "# Hap #1 #5 #9"),
        *("“Hap 1 5 9”", "hap (1, 5, 9)", "hap [1][5][9]", "hap 1+5+9", "hap 1, 5, & 9", "/hap 1 5 9", "hap 1—5—9…"),
        *("hap 1️⃣ 5️⃣ 9️⃣", "hap 1️⃣5️⃣9️⃣", "hap①⑤⑨", "ｈａｐ　１，５，９！", "hap ١ ٥ ٩", "159합", "\u1112\u1161\u11b8 159"),
        *("\ufeffh\u200bap\u00a01\u200b 5\t9", "hap\n1\n5\n9", "Haaap 1 5 9 😎", "hap 01 05 09", "hap 1. 5 9"),
        *("hap 1 5 9 <:party:123456789012345678>", "<a:party:123456789012345678> hap 1-5-9", "hap 1 5 9 :party:"),
        *("hap 1 5 9 :D", "hap 1 5 9 <3", "hap 159 xD", "hap 1 5 9 ^_^", "hap 1 5 9 :3", "hap:1:5:9", "hap 1 5 9 🫨"),
        *("합 1번 5번 9번", "1 5 9 합이요", "합 159 ㅋㅋ", "1번이랑 5번이랑 9번 합입니다", "합ㅋㅋ 1번5번9번이요"),
        *("합 1ㆍ5ㆍ9", "hap -> 1 5 9", "hap => 1>5>9", "hap = 1 5 9", "hap １ー５ー９", "합 1ㅡ5ㅡ9", "hap 1〜5〜9"),
        *("> your turn\nhap 1 5 9", "```txt\nhap 1 5 9\n```", "```hap\n1 5 9```", "/hap cards:1 5 9"),
        *("hap 1 5 9\n>>> hap 2 6 7\ngyul", "hap ~~1 5 8~~ 1 5 9"),
    ],
)
def test_a_hap_is_read_however_it_is_typed(text):
    assert read_calls(text, 9) == Calls(((1, 5, 9),), bare=False)


@pytest.mark.parametrize(
    "text", ["159", "1 5 9", "9-5-1", "1. 5. 9.", "1.5.9", "(1) (5) (9)", "1. 159", "@bot 159!", "１ー５ー９", "159 😂"]
)
def test_numbers_alone_are_a_bare_hap(text):
    assert read_calls(text, 9) == Calls(((1, 5, 9),), bare=True)


@pytest.mark.parametrize(
    ("text", "trio"),
    [
        ("4 7 12", (4, 7, 12)),
        ("hap 4-7-12", (4, 7, 12)),
        ("4712", (4, 7, 12)),
        ("123", (1, 2, 3)),
        ("101112", (10, 11, 12)),
        ("1112", (1, 2, 11)),
        ("4️⃣ 🔟 1️⃣2️⃣", (4, 10, 12)),
    ],
)
def test_twelve_cards_have_two_digit_numbers(text, trio):
    assert read_calls(text, 12).calls == (trio,)


@pytest.mark.parametrize(
    "text",
    [
        *("4 7 12, 2 5 12", "4-7-12 2-5-12", "4712 2512", "4 7 12 2 5 12", "4,7,12 2,5,12", "4 7 12,2 5 12"),
        *("4 - 7 - 12 2 - 5 - 12", "4 7 12 - 2 5 12", "4-7-12 2 5 12", "4712, 2 5 12", "4/7/12 & 2/5/12"),
        *("4, 7 and 12, 2, 5 and 12", "(4,7,12)(2,5,12)", "4 7 12; 2 5 12;", "4. 7. 12.\n2. 5. 12."),
        *("4 7 12\r\n\r\n2 5 12", "• 4 7 12\n• 2 5 12", "- 4-7-12\n- 2-5-12", "* 4 7 12\n* 2 5 12"),
        *("hap 4 7 12\nhap 2 5 12", "4 7 12 hap 2 5 12 hap", "Haps: 4-7-12 and 2-5-12", "hap ⭐4 7 12 ⭐2 5 12"),
        *("1. 4-7-12\n2. 2-5-12", "1) 4 7 12 2) 2 5 12", "1. 4 7 12\n1. 2 5 12", "1.4 7 12\n2.2 5 12"),
        *("1: 4712\n2: 2512", "1. hap 4 7 12\n2. hap 2 5 12", "**1.** 4, 7, 12.\n**2.** 2, 5, 12."),
        "Hap 1: 4-7-12\nHap 2: 2-5-12",
    ],
)
def test_a_list_is_read_in_order(text):
    assert read_calls(text, 12).calls == ((4, 7, 12), (2, 5, 12))


@pytest.mark.parametrize(
    ("word", "texts"),
    [
        (Word.GYUL, ["gyul", "Gyul!", "GYUL!!!", "gyeol", "결", "**GYUUUL**", "gyul~~", "gyul gyul", "gyul ‼️ 🎉"]),
        (Word.GYUL, ["gyul 😎", "gyul :)", "결이요", "결입니다", "결 ㅎㅎ", "> 1 5 9\ngyul", "```\ngyul\n```"]),
        (Word.READY, ["준비 완료", "준비됐어요", "저 준비 됐습니다", "I'm ready", "I’m ready!", "ready, good luck!"]),
        (
            Word.READY,
            ["ok im ready now", "Ready when you are", "<@1> ready", "I am ready, are you?", "hi! ready to go"],
        ),
        (Word.READY, ["we're ready", "Ready! No mercy", "ready now, sorry for the wait", "준비 ㄱㄱ"]),
        (Word.GYUL, ["결할게요"]),
        (Word.PASS, ["패스할게요", "pass 😭"]),
        (Word.PASS, ["pass", "Pass.", "pass...", "패스", "!pass"]),
        (Word.READY, ["ready", '"Ready!"', "“ready”", "준비", "ready 👍🏽", "ready 😤"]),
    ],
)
def test_a_word_alone_is_that_call(word, texts):
    assert {text: read_calls(text, 9) for text in texts} == dict.fromkeys(texts, Calls((word,), bare=False))


@pytest.mark.parametrize(
    ("text", "calls"),
    [
        ("hap 1 5 9 gyul", ((1, 5, 9), Word.GYUL)),
        ("159 and gyul!", ((1, 5, 9), Word.GYUL)),
        ("hap 1 5 9, pass", ((1, 5, 9), Word.PASS)),
        ("gyul 4 7 12, 2 5 12", (Word.GYUL, (4, 7, 12), (2, 5, 12))),
        ("Gyul!\n1. 4-7-12\n2. 2-5-12", (Word.GYUL, (4, 7, 12), (2, 5, 12))),
        ("hap 159 951", ((1, 5, 9), (1, 5, 9))),
    ],
)
def test_several_calls_keep_their_order(text, calls):
    assert read_calls(text, 12) == Calls(calls, bare=False)


TALK = [
    *("happy 2 see 3 of you at 4", "perhaps 1 5 9", "I got 159 points", "not gyul yet", "gyul?", "not ready"),
    *("> hap 1 5 9", ">>> gyul\n1 5 9", "hap 1 5 9？", "gyul ⁉️", "hap 1 5 9 🤔", "~~hap 1 5 9~~"),
    *("<@123> hap 1 5 9", "@bob hap 1 5 9", "hap @bot 1 5 9", "<:gyul:159>", "https://hap.example/159", "$159", "159%"),
    *("Gyul! Hap!", "결합", "ready 3 2 1", "pass 159", "gyul/pass", "3 haps", "", " ", "...", "and", "👍"),
    *("2026", "10", "1 5", "100", "555", "3:45", "1.5", "1.234", "1,234", "10 20 30", "2-1 3-2", "1:23.456"),
    *("2026-01-05", "01/05/09", "159267", "1.5 2.6 3.7", "1 5 ²", "1²3", "½ 5 9", "1 + 2 = 3"),
    *("결국 못 찾았다", "set a timer for 10", "합니다", "결과", "ㅋㅋㅋ", "준비 중", "준비 안 됐어요", "<t:159:R>"),
    *("ready?", "are you ready", "almost ready", "ready in 5", "ready, but wait", "I'm not ready", "get ready"),
    *("ready... no wait", "ready, set, go"),
]


@pytest.mark.parametrize("text", TALK)
@pytest.mark.parametrize("grid_size", [9, 12])
def test_talk_is_not_a_call(text, grid_size):
    assert read_calls(text, grid_size) is None


@pytest.mark.parametrize("text", ["", "banana", "2026", "1 5", "1 5 9?", "Gyul! Hap!", "1.234"])
def test_what_would_be_talk_is_unclear_where_a_call_is_expected(text):
    assert isinstance(read_calls(text, 9, expected=True), Unclear)


@pytest.mark.parametrize(
    ("text", "grid_size", "cause", "bare"),
    [
        ("hap", 9, "three numbers", False),
        ("hap 1 5", 9, "only 1 and 5", False),
        ("gyul 1 5", 9, "only 1 and 5", False),
        ("hap 1 1 5", 9, "Card 1 is repeated", False),
        ("hap 955", 9, "Card 5 is repeated", False),
        ("hap 0 1 2", 9, "no card 0", False),
        ("hap 1 5 10", 9, "no card 10: pick three from 1 to 9", False),
        ("hap 1 59", 9, "no card 59", False),
        ("hap 1 2 3 4", 9, "4 numbers", False),
        ("hap 1123", 12, "1-12-3 or 11-2-3", False),
        ("hap 4712", 9, "4712 as three different cards from 1 to 9", False),
        ("1 5 10", 9, "no card 10", True),
        ("1123", 12, "1-12-3 or 11-2-3", True),
        ("4 7 12, 2 5", 12, "only 2 and 5", True),
        ("159 266", 9, "Card 6 is repeated", True),
    ],
)
def test_an_unclear_call_names_its_cause(text, grid_size, cause, bare):
    reading = read_calls(text, grid_size)
    assert cause in explain(reading.cause)
    assert reading.bare is bare


@pytest.mark.parametrize(
    "text",
    [
        *("4 7, 2 5 12 6", "4 7,2 5 12 6", "1-5 2-6 3-7", "4 7 12 2\n5 12", "1-5-9-2 6 7", "(1, 5), (9, 2), (6, 7)"),
        *("1. 4-7-12\n2. 3-5", "1. 5\n2. 6\n3. 7", "1 5 hap 9", "4 712"),
    ],
)
def test_numbers_are_not_regrouped_against_their_punctuation(text):
    assert isinstance(read_calls(text, 12, expected=True), Unclear)


def test_a_list_past_the_limit_is_unclear_and_names_the_limit():
    assert len(read_calls(listed(TRIOS_OF_12[:MAX_CALLS]), 12).calls) == MAX_CALLS
    assert str(MAX_CALLS) in explain(read_calls(listed(TRIOS_OF_12[: MAX_CALLS + 1]), 12).cause)


@pytest.mark.parametrize("piece", ["9", "1 ", "1-2 ", "1. ", "159,", "²", "٣", "\ud800", "\u200b", "*", "😀", "a1 "])
def test_the_longest_messages_get_a_short_answer(piece):
    text = "hap " + piece * 5000
    assert len(explain(read_calls(text, 12, expected=True).cause)) < 120
    assert len(read_entries(text, 12).unreadable) <= MAX_CALLS + 1
    assert not isinstance(read_post(text, 12, may_list=True), Calls)
    assert near_call(text, 12) is None
    assert holds_trio(text + " or 4 7 12", 12)


@pytest.mark.parametrize(
    ("text", "unreadable"),
    [
        ("1 5 9, 2 6 7", []),
        ("hap 159 951\n267 gyul", []),
        ("1 5 9, 3 4, 2 6 7", ["3 4"]),
        ("1,5,9 3,4 2,6,7", ["3,4"]),
        ("3 4,1 5 9,2 6 7", ["3 4"]),
        ("1-5-9 no idea 2-6-7", ["no idea"]),
        ("159 1234 267 3-4-8?", ["1234", "3-4-8?"]),
        ("1. 1 5 9\n2. 3 4 x\n3. 2 6 7\n4. 3 4 10", ["3 4 x", "3 4 10"]),
        ("159\n" + "z" * 99 + "\n267\n\ud800", ["z" * 29 + "…", "\ufffd"]),
    ],
)
def test_an_unreadable_answer_is_named_and_the_rest_are_kept(text, unreadable):
    entries = read_entries(text, 9)
    assert entries.trios == ((1, 5, 9), (2, 6, 7))
    assert [entry.text for entry in entries.unreadable] == unreadable


@pytest.mark.parametrize("text", ["", " \n ", "-"])
def test_an_empty_answer_has_no_entries(text):
    assert read_entries(text, 9) == Entries((), ())


def test_answers_past_the_limit_are_named_once():
    entries = read_entries(listed(TRIOS_OF_12), 12)
    assert entries.trios == tuple(TRIOS_OF_12[:MAX_CALLS])
    [rest] = entries.unreadable
    assert rest.text == write_trio(TRIOS_OF_12[MAX_CALLS])
    assert str(MAX_CALLS) in explain(rest.cause)


def test_a_run_of_digits_is_read_exactly_when_only_one_trio_is_written_so():
    meanings = {}
    for cards in permutations(range(1, 13), 3):
        meanings.setdefault("".join(map(str, cards)), set()).add(trio_of(cards))
    for digits, trios in meanings.items():
        reading = read_calls(digits, 12)
        assert reading == Calls(tuple(trios), bare=True) if len(trios) == 1 else isinstance(reading, Unclear)


insides = st.sampled_from([" ", "-", ",", ", ", "/", " – ", "+"])
PIECES = ["hap", "gyul", "pass", "and", "@everyone", "159", "12", *"0123456789 \n,.-:;)*?²①😀\u200b\ud800"]
messy_text = st.text(CHARACTERS) | st.lists(st.sampled_from(PIECES), max_size=30).map("".join)


@given(
    st.lists(typed_trios, min_size=1, max_size=14),
    insides,
    st.sampled_from([" ", ", ", "; ", "\n", " and ", " hap "]),
    st.sampled_from(["{}", "hap {}", "**{}**", "||{}||!"]),
)
def test_any_list_typed_in_one_style_is_read_back(trios, inside, between, frame):
    text = frame.format(between.join(inside.join(map(str, trio)) for trio in trios))
    assert read_calls(text, 12).calls == tuple(map(trio_of, trios))


@given(st.lists(typed_trios, min_size=1, max_size=14), insides, st.sampled_from([". ", ") "]), st.sampled_from(" \n"))
def test_the_numbering_of_a_list_is_never_taken_for_cards(trios, inside, mark, between):
    text = between.join(f"{number}{mark}{inside.join(map(str, trio))}" for number, trio in enumerate(trios, 1))
    assert read_calls(text, 12).calls == tuple(map(trio_of, trios))


@given(st.lists(typed_trios, min_size=2, max_size=8), st.sampled_from([", ", "\n"]), st.data())
def test_a_card_typed_in_the_wrong_trio_makes_a_list_unclear(trios, between, data):
    short, long = data.draw(st.permutations(trios))[:2]
    long.append(short.pop())
    assert isinstance(read_calls("hap " + between.join(" ".join(map(str, trio)) for trio in trios), 12), Unclear)


@given(typed_trios, st.sampled_from(["maybe", "not", "?", "<@1>", "lol"]), st.integers(0, 4))
def test_one_other_word_anywhere_makes_talk(trio, word, place):
    words = ["hap", *map(str, trio)]
    words.insert(place, word)
    assert read_calls(" ".join(words), 12) is None


@settings(max_examples=500)
@given(messy_text, st.sampled_from([9, 12]))
def test_any_text_gives_playable_calls_or_a_cause_that_is_safe_to_post(text, grid_size):
    reading = read_calls(text, grid_size, expected=True)
    assert read_calls(text, grid_size) in (reading, None) or "> " in text
    if isinstance(reading, Unclear):
        assert re.fullmatch(r"[A-Za-z0-9 ,:'…-]+\.", explain(reading.cause))
    else:
        trios = [call for call in reading.calls if not isinstance(call, Word)]
        assert all(1 <= low < middle < high <= grid_size for low, middle, high in trios)
        assert read_entries(text, grid_size) == Entries(tuple(dict.fromkeys(trios)), ())


@given(messy_text)
def test_kept_answers_read_the_same_when_the_form_is_filled_with_them(text):
    trios = read_entries(text, 9).trios
    assert read_entries(listed(trios), 9) == Entries(trios, ())


def test_a_quoted_line_in_a_form_is_part_of_the_answer():
    assert read_calls("> 1 5 9", 9, expected=True).calls == read_entries("> 1 5 9", 9).trios == ((1, 5, 9),)


EMOJI = ["", "😎", "👍🏽", "👩‍👩‍👧", "🇰🇷", "<:party:123456789012345678>", ":tada:", ":D", ";-)", "^^", "ㅋㅋㅋ", "❤️"]
MARKUP = ["{}", "**{}**", "||{}||", "`{}`", "```txt\n{}\n```", "> hap 2 3 4, was it?\n{}", "{}\n> gyul", "-# {}"]


@given(
    typed_trios,
    st.sampled_from([" ", "-", ", ", "ー", "ㆍ", "、", "번 ", " -> ", "번이랑 "]),
    st.sampled_from(["hap {}", "합 {}", "{} 합이요", "{} 합입니다", "Hap -> {}", "/hap cards:{}", "{}"]),
    st.tuples(st.sampled_from(EMOJI), st.sampled_from(EMOJI)),
    st.sampled_from(MARKUP),
)
def test_a_call_is_read_among_any_emoji_and_markup(trio, inside, call, emoji, markup):
    text = markup.format(f"{emoji[0]} {call.format(inside.join(map(str, trio)))} {emoji[1]}")
    assert read_calls(text, 12).calls == (trio_of(trio),)
