import asyncio
from contextlib import AsyncExitStack

import asyncpg
import pytest

from tests.rig.playing import WatchedBot, open_match
from tests.rig.reading import grid_in, haps_in, wrongs_in
from tests.rig.standin import StandIn
from triadbot.standin import Permission
from triadbot.store.database import Database
from triadbot.store.records import Shards


@pytest.fixture
async def cluster(postgres):
    """Starts two processes at the same moment on an empty database. Each has a shard, with a channel on it."""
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


async def test_a_dm_to_one_process_answers_a_puzzle_in_a_private_thread_of_the_other(cluster):
    discord, _, (here, there), (ann, bo) = cluster
    host = discord.add_person("host", there.server, permissions=Permission.MANAGE_THREADS)
    role, stranger = discord.add_role(there.server, "League"), discord.add_person("stranger", here.server)
    thread = discord.add_thread(there, private=True, owner=discord.bot)
    thread.members |= {host, ann}
    await host.run(thread, "referee puzzle", role=role).answer()
    hap = haps_in(post := await thread.next_message())[0]

    async def answer(person):
        return (await person.run(person.dm, "answer", grid=1, cards=hap).answer()).content

    assert "only for holders" in await answer(ann)
    for person in (ann, bo):
        discord.give_role(there.server, person, role)
    assert "no puzzle" in await answer(bo)
    assert "no puzzle" in await answer(stranger)
    assert f"Grid 1: {hap}" in await answer(ann)
    assert "- ann" in (await host.run(thread, "referee entries").answer()).content
    assert "ann · **1**" in (await host.run(thread, "referee close").answer()).content
    assert "closed" in (await ann.press(post, "Answer").answer()).content
    assert "no puzzle" in await answer(ann)
    (file,) = (await host.run(thread, "referee export").answer()).attachments
    assert f"<@{ann.id}>,ann,finished,1,".encode() in file.data


async def test_a_second_process_on_a_shard_is_refused_before_it_reaches_discord(stage, postgres):
    first = Database(postgres)
    await first.writer.hold(Shards())
    async with WatchedBot(stage.discord, database=postgres, autostart=False) as second:
        await second.spawn()
        assert await second.wait(within=60) == 2
        assert second.log.strip().endswith("serves shard 0 from this database, so stop it first.")
    assert not stage.discord.gateway.identifies
    await first.close()
