"""Tests Discord's limits and failures where they last minutes, on the virtual clock. Shorter ones are in `faults/`."""

import pytest

from tests.club import open_club, said
from triadbot.chat.post import Post
from triadbot.play.tasks import Urgency, with_urgency


@pytest.fixture
async def slow(home, monkeypatch):
    """Gives a club whose bot may make five requests a second, and has 70 messages for live turns to send."""
    monkeypatch.setenv("TRIADBOT_REQUESTS_A_SECOND", "5")
    async with open_club() as club:
        await club.wait(2)
        club.busy = club.guild.create_text_channel("busy")
        with club.as_the_bot(), with_urgency(Urgency.TURN):
            for number in range(70):
                club.parts.tasks.start(club.parts.sender.send(club.busy.id, Post(str(number))), "A turn")
        await club.env.settle()
        yield club


async def test_the_limiter_follows_the_virtual_clock(slow):
    assert len(slow.posts(slow.busy)) == 5
    await slow.wait(2.1)
    assert [each.content for each in slow.posts(slow.busy)] == [str(number) for number in range(15)]


async def test_new_matches_are_refused_while_turns_wait_over_ten_seconds(slow):
    assert "try again in a few minutes" in said(await slow.ann.slash(slow.channel, "play"))
    assert "try again in a few minutes" in said(await slow.ann.slash(slow.channel, "challenge", opponent=slow.bo))
    await slow.wait(15)
    assert "The match is in" in said(await slow.ann.slash(slow.channel, "play"))


async def test_an_unlock_that_discord_refused_is_tried_again_on_a_timer(club):
    room = club.guild.create_text_channel("allies")
    await club.host.slash(club.channel, "setup room", channel=room)
    table = await club.match(format="deathmatch")
    club.env.inject_error("DELETE", "/channels/*/permissions/*", status=403, code=50013, times=4)
    await club.bo.slash(table.channel, "resign")
    await club.wait(2)
    assert len(club.overwrites(room)) == 2
    await club.wait(120)
    assert club.overwrites(room) == {}


async def test_no_clock_runs_while_a_message_cannot_be_sent(club):
    table = await club.match()
    first, posts = table.on_turn, len(club.posts(table.channel))
    club.env.inject_error("POST", "/channels/*/messages", status=503, times=7)
    await first.send(table.channel, "pass")
    while len(club.posts(table.channel)) == posts:
        await club.wait(1)
    await club.wait(9)
    assert len(club.posts(table.channel)) == posts + 1
    assert table.on_turn is not first


async def test_after_ten_minutes_of_failure_the_game_is_abandoned(club):
    table = await club.match()
    club.env.inject_error("POST", "/channels/*/messages", status=503, times=None)
    before = len(club.env.http_requests)
    await table.on_turn.send(table.channel, "pass")
    await club.wait(570)
    assert (await club.games_of(club.ann))[0]["outcome"] == "playing"
    await club.wait(3600)
    assert (await club.games_of(club.ann))[0]["outcome"] == "abandoned"
    assert len(club.env.http_requests) - before < 35
    assert "no game here" in said(await club.ann.slash(table.channel, "grid"))
