import asyncio
import errno
import time

import aiohttp
import discord
import pytest

from tests.standin.tiny_bot import USER_AGENT
from triadbot.standin.limits import Rate

SEND = "POST /channels/*/messages"


@pytest.mark.parametrize("options", [{"rate_limits": True}])
async def test_discord_py_paces_itself_by_a_channels_headers(standin, channel, general):
    standin.limits.sends = Rate(5, 0.3)
    began = time.perf_counter()
    await asyncio.gather(*(channel.send(str(number)) for number in range(6)))
    *_, sixth = general.messages.values()
    assert sixth.at - began > 0.29
    assert standin.traffic.rate_limited == 0


@pytest.mark.parametrize("options", [{"rate_limits": True}])
@pytest.mark.usefixtures("all_at_once")
async def test_a_sixth_send_in_five_seconds_is_refused_in_that_channel_alone(standin, server, general):
    other = standin.add_channel(server, "other")
    async with aiohttp.ClientSession(headers=USER_AGENT | {"Authorization": f"Bot {standin.token}"}) as session:
        for place in [general] * 6 + [other]:
            await session.post(f"{standin.api_url}/channels/{place.id}/messages", json={"content": "hi"})
    assert [request.status for request in standin.traffic.log] == [200] * 5 + [429, 200]


@pytest.mark.parametrize(("options", "limited"), [({"rate_limits": True}, True), ({"rate_limits": False}, False)])
@pytest.mark.usefixtures("all_at_once")
async def test_a_burst_meets_the_overall_limit_if_it_is_on_and_still_arrives(standin, connect, server, limited):
    places = [standin.add_channel(server) for _ in range(70)]
    bot = await connect()
    await asyncio.gather(*(bot.get_channel(place.id).send("daily") for place in places))
    assert all(len(place.messages) == 1 for place in places)
    assert (standin.traffic.rate_limited > 0) is limited


@pytest.mark.parametrize(
    ("status", "error", "code"),
    [(403, discord.Forbidden, 50013), (404, discord.NotFound, 10003), (503, discord.DiscordServerError, 0)],
)
async def test_as_many_requests_fail_as_were_asked_for(standin, channel, general, status, error, code):
    standin.faults.fail(SEND, status, times=2)
    for _ in range(2):
        with pytest.raises(error) as caught:
            await channel.send("refused")
        assert caught.value.code == code
    await channel.send("sent")
    assert [message.content for message in general.messages.values()] == ["sent"]


@pytest.mark.parametrize("status", [429, 502])
async def test_discord_pys_retry_after_a_lost_response_makes_no_duplicate(standin, channel, general, status):
    standin.faults.fail(SEND, status, after=True)
    await channel.send("once")
    assert [request.status for request in standin.traffic.matching(SEND)] == [status, 200]
    assert len(general.messages) == 1


async def test_a_fault_keeps_to_its_pattern_and_lasts_until_it_is_lifted(standin, bot, server, channel):
    other = bot.get_partial_messageable(standin.add_channel(server).id)
    with standin.faults.fail(f"POST /channels/{channel.id}/messages", 503, times=None) as fault:
        results = await asyncio.gather(*(channel.send("no") for _ in range(3)), return_exceptions=True)
        await other.send("yes")
    await channel.send("yes")
    assert fault.hits == sum(isinstance(result, discord.DiscordServerError) for result in results) == 3


@pytest.mark.parametrize("after", [False, True])
async def test_a_reset_comes_before_or_after_the_message_is_posted(standin, channel, general, after):
    standin.faults.reset(SEND, after=after)
    with pytest.raises(aiohttp.ClientOSError) as caught:
        await channel.send("maybe")
    assert caught.value.errno == errno.ECONNRESET
    assert bool(general.messages) is after


@pytest.mark.parametrize("after", [False, True])
async def test_a_hang_holds_the_request_until_it_is_lifted(standin, channel, general, after):
    with standin.faults.hang(SEND, after=after) as fault:
        sending = asyncio.create_task(channel.send("maybe"))
        await fault.struck()
        await asyncio.sleep(0.05)
        assert not sending.done()
    with pytest.raises(aiohttp.ClientError):
        await sending
    assert bool(general.messages) is after


@pytest.mark.parametrize("after", [False, True])
async def test_a_delay_holds_back_the_request_or_only_its_response(standin, channel, general, after):
    fault = standin.faults.delay(SEND, 0.2, after=after)
    began = time.perf_counter()
    sending = asyncio.create_task(channel.send("slow"))
    await fault.struck()
    assert bool(general.messages) is after
    await sending
    assert time.perf_counter() - began >= 0.2
