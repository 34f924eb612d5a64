import asyncio
from contextlib import AsyncExitStack

import asyncpg
import pytest

from tests.rig.playing import WatchedBot, open_match
from tests.rig.reading import grid_in, haps_in, wrongs_in
from tests.rig.standin import StandIn
from triadbot.standin import Permission


@pytest.fixture
async def cluster(postgres):
    """Two processes with a shard each, started at the same moment on an empty database, and a channel on each."""
    async with StandIn(shard_count=2) as discord, AsyncExitStack() as stack:
        servers = [discord.add_server(shard=shard) for shard in (0, 1)]
        bots = []
        for shard in "01":
            env = {"TRIADBOT_SHARD_COUNT": "2", "TRIADBOT_SHARD_IDS": shard}
            bots.append(
                await stack.enter_async_context(WatchedBot(discord, database=postgres, env=env, autostart=False))
            )
        await asyncio.gather(*(bot.start() for bot in bots))
        people = [discord.add_person(name, *servers, permissions=Permission.MANAGE_GUILD) for name in ("ann", "bo")]
        yield discord, bots, [discord.add_channel(server) for server in servers], people
        assert not any(" ERROR " in bot.log for bot in bots)


async def test_the_daily_its_attempt_and_settings_are_the_same_through_both(cluster, postgres):
    discord, _, (here, there), (ann, bo) = cluster
    assert discord.application.syncs == 1
    await ann.run(here, "settings", colourblind=True).answer()
    assert "**on**" in (await ann.run(there, "settings").answer()).content

    welcomes = [
        (who, await who.run(where, "daily").answer()) for who, where in ((ann, here), (ann, there), (bo, there))
    ]
    asked = [who.press(welcome, "Start") for who, welcome in welcomes]
    shown = [await each.answer() for each in asked]
    assert len({grid_in(each) for each in shown}) == 1
    first, *rest = haps_in(shown[0])
    await ann.run(there, "hap", cards=first).answer()
    assert "already found" in (await ann.run(here, "hap", cards=first).answer()).content
    await ann.run(there, "hap", cards=", ".join(rest)).answer()
    assert "Solved" in (await ann.run(here, "gyul").answer()).content
    assert "Solved" in (await ann.run(there, "daily").answer()).content

    # Bo began on shard 1, and DMs go to shard 0.
    bo.say(bo.dm, first)
    assert "is a Hap" in (await bo.dm.next_message()).content
    db = await asyncpg.connect(postgres)
    assert await db.fetchval("SELECT count(*) FROM games") == 2
    await db.close()


async def test_killing_one_process_leaves_the_other_playing_and_loses_nothing(cluster):
    _, bots, channels, (ann, bo) = cluster
    kept, hit = [await open_match(channel, ann, bo, seconds=120) for channel in channels]
    hit.on_turn.say(hit.channel, wrongs_in(hit.shown)[0])
    await hit.next_turn()
    await bots[1].kill()

    kept.on_turn.say(kept.channel, "pass")
    assert "passed" in (await kept.next_turn()).content
    await bots[1].start()
    assert "−1" in (await hit.next_turn()).content
    hit.on_turn.say(hit.channel, "pass")
    assert "passed" in (await hit.next_turn()).content
    assert [(await bot.metrics())['triadbot_live_games{format="show"}'] for bot in bots] == [1, 1]
    assert not kept.channel.posts.unread


async def test_each_scheduled_post_is_made_by_its_own_shard_alone(cluster, postgres):
    discord, bots, channels, (ann, _) = cluster
    for channel in channels:
        await ann.run(channel, "setup schedule", channel=channel, time="9").answer()
    for bot in bots:
        await bot.kill()
    db = await asyncpg.connect(postgres)
    await db.execute("UPDATE schedules SET due_at = 0; UPDATE agenda SET due_at = 0")
    await db.close()

    for bot, channel in zip(bots, channels, strict=True):
        discord.traffic.clear()
        await bot.start()
        assert "Daily #" in (await channel.next_message()).content
        await asyncio.sleep(1)
        assert [each.line for each in discord.traffic.matching("POST /channels/*")] == [
            f"POST /channels/{channel.id}/messages"
        ]
