"""A whole game of each format, and the pages around it, for Korean readers in a Korean server."""

import re

import pytest

from tests.club import buttons_in, haps_in, is_in_play, wrong_in
from triadbot.ui.pages.help import TOPICS

# What is the same in every language: code, mentions and times, people, and a few names.
NOT_WORDS = re.compile(
    r"(?s:```.*?```)|`[^`]*`|<[^>]*>|\b(?:Ann|Bo|Cy|Host|AI|DM|ID|UFO|UTC|Discord|Triad Hunt)(?![a-z])"
)


@pytest.fixture(autouse=True)
async def shows_no_english(club, monkeypatch):
    for person in (club.ann, club.bo, club.host):
        await person.slash(club.channel, "settings", language="ko")
    await club.host.slash(club.channel, "setup language", language="ko")
    texts, publish = set(), club.env.backend.emit

    def note(event, payload, *rest, **more):
        if event.startswith("THREAD_"):
            texts.add(payload.get("name", ""))
        return publish(event, payload, *rest, **more)

    def note_messages():
        for messages in club.env.backend.messages.values():
            for message in (each for each in messages.values() if each.author_id == club.env.bot.user.id):
                texts.update(message.content.split("\n") if "```" not in message.content else [message.content])
                texts.update(button["label"] for row in message.components for button in row["components"])
                # The alt text of a grid in play starts with a figure, and stays English.
                texts.update(
                    alt for each in message.attachments if (alt := each.get("description") or "")[:1].isalpha()
                )

    monkeypatch.setattr(club.env.backend, "emit", note)
    club.look = note_messages
    yield
    note_messages()
    assert len(texts) > 10
    english = sorted(text for text in texts if re.search("[A-Za-z]{2}", NOT_WORDS.sub("", text)))
    assert not english, "\n".join(english)


async def press(club, person, message, route):
    """Labels are Korean, so a button is found by the start or the end of its id."""
    ids = [button.custom_id for row in buttons_in(message) for button in row]
    result = await person.click(message, custom_id=next(each for each in ids if route in each.split(":")))
    club.look()
    return result


async def say(club, person, channel, text, wait=0.01):
    await person.send(channel, text)
    club.look()
    await club.wait(wait)
    club.look()


async def look_back(club, *boards):
    await club.ann.slash(club.channel, "review")
    await club.ann.slash(club.channel, "stats")
    await club.ann.slash(club.channel, "stats", player=club.bo)
    for board in boards:
        await club.ann.slash(club.channel, "leaderboard", board=board)


@pytest.mark.parametrize("command", ["practice", "daily", "hunt"])
async def test_a_game_on_one_grid(club, command):
    shown = (await club.ann.slash(club.channel, command)).response
    for cards in (wrong_in(shown), "1 1 2", *haps_in(shown), haps_in(shown)[0]):
        await club.ann.slash(club.channel, "hap", cards=cards)
        club.look()
    await club.restart()
    await club.ann.slash(club.channel, "gyul")
    await look_back(club, command, "streak")


async def test_a_puzzle(club):
    shown = (await club.ann.slash(club.channel, "puzzle")).response
    await club.ann.slash(club.channel, "answer", grid=1, cards=f"{haps_in(shown)[0]}, {wrong_in(shown)}, 1 1")
    club.look()
    await club.restart(down_for=30 * 3600)
    await look_back(club, "puzzle")


@pytest.mark.parametrize("format_", ["show", "finale", "deathmatch"])
async def test_a_match(club, format_):
    challenge = (await club.ann.slash(club.channel, "challenge", opponent=club.bo, format=format_)).response
    club.look()
    await club.bo.click(challenge, custom_id=buttons_in(challenge)[0][0].custom_id)
    thread = club.channel.threads[0]
    for person in (club.ann, club.bo):
        await say(club, person, thread, "준비")
    shown = next(filter(is_in_play, club.newest_first(thread)))
    if format_ == "deathmatch":
        await say(club, club.ann, thread, f"결 {wrong_in(shown)}", 1.01)
        await say(club, club.bo, thread, ", ".join(haps_in(shown)), 6.01)
    else:
        for call in (wrong_in(shown), "결", *haps_in(shown), "결"):
            for person in (club.ann, club.bo):
                await say(club, person, thread, call)
        await club.restart()
        await club.wait(17)
        club.look()
    await club.bo.slash(thread, "resign")
    await look_back(club, format_)


async def test_the_help_the_lesson_the_drill_and_the_settings(club):
    for topic in TOPICS:
        page = (await club.ann.slash(club.channel, "help", topic=topic)).response
    lesson = (await press(club, club.ann, page, "lesson")).response
    for choice in ("next", "shape", "colour", "8", "9", "gyul"):
        await press(club, club.ann, lesson, choice)
    drill = (await club.ann.slash(club.channel, "drill")).response
    for _ in range(10):
        await press(club, club.ann, drill, "pick")
    await club.ann.slash(club.channel, "mydata delete")
    await club.host.slash(club.channel, "setup schedule", channel=club.channel, time="21시")
    await club.host.slash(club.channel, "setup show")
