import ast
import asyncio
import re
from datetime import UTC
from functools import cache

import pytest
from babel.messages import Catalog

from scripts import catalogue
from triadbot.game.calls import read_calls
from triadbot.game.moments import read_moment
from triadbot.game.near_calls import near_call
from triadbot.language import language_for, languages, own_name, speaking, tr_lines

read = cache(catalogue.read)


@pytest.fixture(scope="module")
def source():
    return asyncio.run(catalogue.source_messages())


def is_in_the_catalogue(text):
    """Says whether an argument of `tr` is a literal, or can be a constant that `tr_later` has marked."""
    if isinstance(text, ast.IfExp):
        return all(
            is_in_the_catalogue(each) and not isinstance(each, ast.Constant) for each in (text.body, text.orelse)
        )
    return not isinstance(text, ast.JoinedStr | ast.BinOp | ast.BoolOp)


def test_every_sentence_is_a_whole_literal_and_is_given_its_values():
    wrong = []
    for file, function, call in catalogue.tr_calls():
        texts = catalogue.literal_texts(function, call)[function == "tr_as" :]
        given = {keyword.arg for keyword in call.keywords} | ({"count"} if function == "tr_count" else set())
        arguments = call.args[: catalogue.TEXTS_TAKEN[function]]
        if not all(map(is_in_the_catalogue, arguments)):
            wrong.append(f"{file}:{call.lineno} is not a literal")
        elif function != "tr_later" and None not in given and any(catalogue.placeholders(t) - given for t in texts):
            wrong.append(f"{file}:{call.lineno} lacks a value")
    assert wrong == []


@pytest.mark.parametrize("language", languages()[1:])
def test_translations_keep_their_placeholders_and_fit_discords_limits(language):
    assert list(catalogue.faults(read(language))) == []


@pytest.mark.parametrize("language", languages()[1:])
def test_every_message_is_translated(source, language):
    left = [message.id for message in catalogue.untranslated(source, read(language))]
    assert not left, (
        f"Run `.venv/bin/python -m scripts.catalogue {language}`, "
        f"then translate the empty and fuzzy messages in triadbot/locale/{language}.po: {left}"
    )


@pytest.mark.parametrize(("text", "flags"), [("", ()), ("패스", ("fuzzy",))])
def test_an_empty_a_fuzzy_and_a_missing_translation_are_found(text, flags):
    wanted, there = Catalog(), Catalog("ko")
    wanted.add("Pass")
    wanted.add("Gyul")
    there.add("Pass", text, flags=flags)
    assert [message.id for message in catalogue.untranslated(wanted, there)] == ["Pass", "Gyul"]


@pytest.mark.parametrize("language", languages()[1:])
def test_a_sentence_names_a_button_by_its_label(language):
    messages = read(language)
    wrong = [
        (name, text)
        for message in messages
        for name in re.findall(r"\*\*([A-Z][\w ]+)\*\*", str(message.id))
        if (label := messages.get(name, "button") or messages.get(name))
        for text in catalogue.translations(message)
        if f"**{label.string}**" not in text
    ]
    assert wrong == []


def test_no_korean_particle_follows_a_placeholder():
    particle = re.compile(r"\}[*`”')]*(?:[은는이가을를와과의에도만로나랑예입]|라고|으로|까지|부터|보다|처럼)")
    assert particle.search("**{name}**가 패스했습니다")
    texts = [text for message in read("ko") for text in catalogue.translations(message)]
    assert list(filter(particle.search, texts)) == []


def test_the_bot_reads_every_korean_example_of_a_call_or_a_time():
    texts = " ".join(text for message in read("ko") for text in catalogue.translations(message))
    examples = {each for each in texts.split("`")[1::2] if re.search("[가-힣]", each) and ": " not in each}
    calls = {each for each in examples if read_calls(each, 9) or near_call(each, 9)}
    assert "합 1 5 9" in calls
    assert "내일 오후 9시" in examples - calls
    for time in examples - calls:
        assert read_moment(time, 0, lambda _named: UTC) > 0


@pytest.mark.parametrize(
    ("context", "english", "translated", "fault"),
    [
        (None, "{name} passed", "{이름} 패스", "other placeholders"),
        (None, "{name} passed", "{name 패스", "other placeholders"),
        (None, "Try `/daily`", "`/데일리`", "other commands"),
        ("option", "Who", "누" * 101, "too long"),
    ],
)
def test_a_bad_translation_is_found(context, english, translated, fault):
    bad = Catalog("ko")
    bad.add(english, translated, context=context)
    assert list(catalogue.faults(bad)) == [f"{fault}: {english!r}"]


def test_messages_come_from_the_code_the_help_and_the_commands(source):
    assert source.get("That time has already passed.")
    assert source.get("## How to play")
    assert source.get("See what you missed in your last game, with a tip", "command")
    assert source.get("Finale", "choice")
    assert not source.get("review", "command")


@pytest.mark.parametrize(("locale", "language"), [("ko", "ko"), ("en-GB", "en"), ("xx", "en"), (None, "en")])
def test_discords_locale_falls_back_to_english(locale, language):
    assert language_for(locale) == language


def test_a_language_is_named_in_itself():
    assert (own_name("en"), own_name("ko")) == ("English", "한국어")


def test_a_blank_line_of_help_stays_blank():
    with speaking("ko"):
        assert tr_lines("a {n}\n\nb", n=1) == "a 1\n\nb"
