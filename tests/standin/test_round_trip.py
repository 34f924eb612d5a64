"""The added network delay. Only the least times are checked, which a slow machine cannot fail."""

import time

import aiohttp
import pytest

from triadbot.standin.session import Op

ROUND_TRIP = 0.1
# An event loop's timer may fire slightly early.
ONE_WAY = ROUND_TRIP / 2 - 0.002


@pytest.fixture
def options():
    return {"round_trip": ROUND_TRIP}


async def test_a_request_and_its_response_each_take_half_of_the_round_trip(channel, general):
    began = time.perf_counter()
    await channel.send("hello")
    ended, message = time.perf_counter(), await general.next_message()
    assert message.at - began >= ONE_WAY
    assert ended - message.at >= ONE_WAY


async def test_events_take_half_of_the_round_trip_and_keep_their_order(bot, general, ann):
    said = [ann.say(general, str(number)) for number in range(20)]
    heard = [await bot.hear()]
    assert time.perf_counter() - said[0].at >= ONE_WAY
    heard += [await bot.hear() for _ in said[1:]]
    assert [each.id for each in heard] == [each.id for each in said]


async def test_a_heartbeat_takes_the_whole_round_trip(standin):
    async with aiohttp.ClientSession() as session, session.ws_connect(standin.gateway.url) as socket:
        await socket.receive_json()
        began = time.perf_counter()
        await socket.send_json({"op": Op.HEARTBEAT, "d": None})
        assert (await socket.receive_json())["op"] == Op.HEARTBEAT_ACK
        assert time.perf_counter() - began >= 2 * ONE_WAY
