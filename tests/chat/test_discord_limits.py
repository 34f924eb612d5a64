import pytest

from tests.club import open_club, said
from triadbot.chat.post import Post
from triadbot.play.tasks import Urgency, with_urgency


@pytest.fixture
async def slow(home, monkeypatch):
    """A bot that may make five requests a second, with a queue of 70 messages for live turns."""
    monkeypatch.setenv("TRIADBOT_REQUESTS_A_SECOND", "5")
    async with open_club() as club:
        await club.wait(2)
        club.busy = club.guild.create_text_channel("busy")
        with club.env._bot_scope(), with_urgency(Urgency.TURN):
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
