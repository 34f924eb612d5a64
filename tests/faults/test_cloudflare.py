import asyncio

import pytest

from tests.rig.playing import next_board


@pytest.mark.parametrize("status", [403, 429])
async def test_a_match_outlasts_two_seconds_of_cloudflares_refusals(scene, status):
    table = await scene.match(format="show")
    with scene.discord.faults.cloudflare("*", status, times=None) as fault:
        table.on_turn.say(table.channel, "pass")
        await fault.struck()
        await asyncio.sleep(2)
    await next_board(table.channel, lambda each: "passed" in each.content, within=30)
    assert scene.stored("SELECT ended_at FROM games") == [(None,)]
