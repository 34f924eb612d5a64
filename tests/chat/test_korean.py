"""Plays each format and opens each page in Korean. After each test, a fixture checks the language of every text."""

import re
from functools import partial

import pytest

from tests.club import buttons_in, said
from tests.features.daily.dailies import DAY, HOUR, schedule, set_up
from tests.rig.reading import grid_in, haps_in, is_in_play, wrong_in
from triadbot.features.help.topics import TOPICS
from triadbot.game.codes import grid_code

# Code, mentions, times and a few names are the same in every language.
NOT_WORDS = re.compile(
    r"(?s:```.*?```)|`[^`]*`|<[^>]*>|\b(?:Ann|Bo|Cy|Host|AI|DM|ID|UFO|UTC|Discord|Triad Hunt)(?![a-z])"
    r"|\*\*(?:English|한국어)\*\*"
)


# Each pair is the server's language and then its people's.
mixed = pytest.mark.parametrize("spoken", [("ko", "en")], ids="-".join)
both_ways = pytest.mark.parametrize("spoken", [("ko", "en"), ("en", "ko")], ids="-".join)


@pytest.fixture
def spoken():
    return "ko", "ko"


def is_in(language, text):
    return not re.search("[A-Za-z]{2}" if language == "ko" else "[가-힣]", NOT_WORDS.sub("", text))


def texts_of(message):
    yield from message.content.split("\n") if "```" not in message.content else [message.content]
    yield from (button["label"] for row in message.components for button in row["components"])
    # The alt text of a grid in play starts with a figure, and stays English.
    yield from (alt for each in message.attachments if (alt := each.get("description") or "")[:1].isalpha())


@pytest.fixture(autouse=True)
async def each_reader_gets_only_their_language(club, spoken, monkeypatch):
    (public, private), backend = spoken, club.env.backend
    for person in (club.ann, club.bo, club.host):
        await person.slash(club.channel, "settings", language=private)
    await club.host.slash(club.channel, "setup language", language=public)
    texts, publish = set(), backend.emit

    def note(event, payload, *rest, **more):
        if event.startswith("THREAD_"):
            texts.add((public, payload.get("name", "")))
        return publish(event, payload, *rest, **more)

    def note_messages():
        for channel_id, messages in backend.messages.items():
            for message in (each for each in messages.values() if each.author_id == club.env.bot.user.id):
                is_public = backend.get_channel(channel_id).guild_id and message.visible_to(None)
                texts.update((public if is_public else private, text) for text in texts_of(message))

    monkeypatch.setattr(backend, "emit", note)
    club.look = note_messages
    yield
    note_messages()
    texts.update((public, each.reason) for each in club.env.http_requests if each.reason)
    assert len(texts) > 10
    wrong = sorted(f"Not {language}: {text}" for language, text in texts if not is_in(language, text))
    assert not wrong, "\n".join(wrong)


async def press(club, person, message, route):
    """Presses the button that has `route` in its id, since the labels are in Korean."""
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
    shown = (await club.start(club.ann, command)).response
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


@pytest.mark.parametrize(("near", "right"), [("햅 9 5 1", "합 1-5-9"), ("귤", "결")])
async def test_a_near_call_is_shown_its_korean_form(club, near, right):
    await club.ann.slash(club.channel, "practice")
    await say(club, club.ann, club.channel, near)
    assert f"`{right}`" in club.last().content


@mixed
async def test_typed_calls_beside_a_daily(club):
    await club.bo.slash(club.channel, "hunt")
    shown = (await club.start(club.ann, "daily")).response
    for call in ("hap 1 1 2", "hpa 1 5 9", "귤", f"hap {haps_in(shown)[0]}"):
        await say(club, club.ann, club.channel, call, 4)
    await say(club, club.bo, club.channel, "hap 1 1 2")
    assert len(club.posts(viewer=club.ann)) - len(club.posts()) > 3


@mixed
async def test_the_question_which_game_a_call_is_for(club):
    shown = (await club.start(club.ann, "daily")).response
    await club.wait(1)
    await club.bo.slash(club.channel, "hunt")
    await say(club, club.ann, club.channel, f"hap {haps_in(shown)[0]}")
    await press(club, club.ann, club.last(), "which")


@mixed
async def test_notes_on_a_matchs_options(club):
    options = {"format": "show", "prep": 5, "timezone": "UTC"}
    challenge = await club.ann.slash(club.channel, "challenge", at="in 2 hours", **options)
    assert "`prep`" in challenge.response.content
    grids = grid_code(grid_in((await club.ann.slash(club.channel, "practice")).response))
    start = partial(club.host.slash, club.channel, "referee start", first=club.ann, second=club.bo)
    assert (await start(grids=grids, at="21:00", **options)).ephemeral
    await start(format="show", prep=5)
    await club.host.slash(club.channel, "setup matches", private=True)
    assert (await start(format="show", prep=5)).ephemeral


@both_ways
async def test_an_appointment_its_rooms_its_rulings_and_its_log(club, spoken):
    await club.host.slash(club.channel, "setup room", channel=club.guild.create_text_channel("lounge"))
    await club.host.slash(club.channel, "referee start", first=club.ann, second=club.bo, at="in 20 minutes")
    club.look()
    await club.wait(20 * 60 + 1)
    thread = club.channel.threads[0]
    for person in (club.ann, club.bo):
        await say(club, person, thread, "ready")
    await say(club, club.ann, thread, f"gyul {', '.join(haps_in(club.last(thread)))}", 1.01)
    for ruling in ("pause", "resume", "replay", "void"):
        await club.host.slash(thread, f"referee {ruling}")
        club.look()
    log = await (await club.host.slash(thread, "referee log")).response.attachments[0].read()
    assert [line for line in log.decode().splitlines() if not is_in(spoken[1], line)] == []
    assert len({each.reason for each in club.env.http_requests if each.reason}) == 2


@mixed
async def test_a_tournament(club):
    posted = (await club.host.slash(club.channel, "tournament create", name="7", at="in 20 minutes")).response
    for person in (club.ann, club.bo):
        await person.click(posted, custom_id=buttons_in(posted)[0][0].custom_id)
    for command in ("start", "show", "export"):
        await club.host.slash(club.channel, f"tournament {command}")
        await club.wait(6)
        club.look()
    await club.host.slash(club.channel.threads[0], "referee award", player=club.ann)
    await club.wait(6)
    assert "👑" in club.last().content


@both_ways
async def test_the_dailys_scoreboard_champion_and_reminder_and_a_post_that_failed(club):
    await set_up(club, champion=club.guild.create_role("Champion"))
    await schedule(club)
    closed = club.guild.create_text_channel("closed")
    await schedule(club, channel=closed, post="hunt")
    club.env.inject_error("POST", f"/channels/{closed.id}/messages", status=403, code=50013, message="403", times=None)
    await club.solve(club.ann, "daily")
    await club.bo.slash(club.channel, "settings", remind="9:00")
    await club.restart(down_for=4 * DAY + 9 * HOUR - 60)
    await club.wait(120)
    assert club.bo.user.dm_channel.history()
    assert any(each.reason for each in club.env.http_requests)
    assert "(403)" in said(await club.host.slash(club.channel, "setup show"))
    await club.host.slash(club.channel, "setup inspect", player=club.ann)
    await club.ann.slash(club.channel, "leaderboard", board="streak", period="week")
