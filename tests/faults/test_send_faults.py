import asyncio

import pytest

from tests.rig.playing import haps_in, wrongs_in
from triadbot.standin import Permission

SEND = "POST /channels/*/messages"
CALLBACK = "POST /interactions/*"

FAULTS = {
    "429": lambda faults: faults.throttle(SEND, 4.5),
    "global 429": lambda faults: faults.throttle(SEND, 4.5, everywhere=True),
    "long 429": lambda faults: faults.throttle(SEND, 3600, times=2),
    "500": lambda faults: faults.fail(SEND, 500, times=2, after=True),
    "503": lambda faults: faults.fail(SEND, 503, times=3),
    "reset": lambda faults: faults.reset(SEND, times=3, after=True),
    "hang": lambda faults: faults.hang(SEND, after=True),
}


@pytest.mark.parametrize("name", FAULTS)
async def test_a_failed_send_is_retried_appears_once_and_runs_no_clock(scene, name):
    table = await scene.match(seconds=3)
    scene.discord.traffic.clear()
    FAULTS[name](scene.discord.faults)
    table.on_turn.say(table.channel, "pass")
    assert "passed" in (await table.next_turn(within=30)).content
    await scene.until(lambda: any(each.status == 200 for each in scene.discord.traffic.matching(SEND)), within=30)

    await asyncio.sleep(1)
    table.on_turn.say(table.channel, wrongs_in(table.shown)[0])
    assert "is not a Hap" in (await table.next_turn()).content
    assert scene.kinds()[-3:] == ["deal", "pass", "hap"]


async def test_an_answer_whose_receipt_is_lost_appears_once(scene):
    scene.discord.faults.reset(CALLBACK, after=True)
    shown = await scene.practice()
    scene.ann.say(scene.channel, haps_in(shown)[0])
    assert "is a Hap" in (await scene.channel.next_message()).content


async def test_an_interaction_that_has_expired_is_answered_in_the_channel(scene):
    scene.discord.faults.delay(CALLBACK, 3.2)
    scene.ann.run(scene.channel, "practice")
    assert "Practice" in (await scene.channel.next_message()).content


async def test_a_command_stuck_behind_a_slow_send_is_still_acknowledged_in_time(scene):
    first, second, *_ = haps_in(await scene.practice())
    with scene.discord.faults.delay(SEND, 30) as slow:
        scene.ann.say(scene.channel, first)
        await slow.struck()
        await scene.ann.run(scene.channel, "hap", cards=second).acknowledged(within=3)
    await scene.channel.next_message(lambda each: f"**{second}** is a Hap" in each.content)


async def test_twenty_people_calling_at_once_are_judged_in_order_with_no_backlog(scene):
    wrongs = wrongs_in(await scene.ann.run(scene.channel, "hunt").answer())
    crowd = [scene.discord.add_person(f"p{number}", scene.server) for number in range(20)]
    calls, posts = [], []
    for person, wrong in zip(crowd, wrongs, strict=False):
        calls.append(person.say(scene.channel, f"hap {wrong}"))
        await asyncio.sleep(0.05)
    while sum(post.content.count("is not a Hap") for post in posts) < 20:
        posts.append(await scene.channel.next_message())
    assert scene.stored("SELECT source_id FROM actions WHERE kind = 'hap' ORDER BY seq") == [(c.id,) for c in calls]
    # A channel takes five messages in five seconds. The rest follow as soon as it takes more.
    assert len(posts) <= 8


@pytest.mark.parametrize("loss", ["thread", "parent", "permission", "server"])
async def test_a_game_that_loses_its_channel_is_abandoned_without_a_storm(scene, loss):
    discord, room = scene.discord, scene.discord.add_channel(scene.server, "allies")
    admin = discord.add_person("admin", scene.server, permissions=Permission.MANAGE_GUILD)
    await admin.run(scene.channel, "setup room", channel=room).answer()
    table = await scene.match(format="deathmatch")
    assert len(room.overwrites) == 2
    discord.traffic.clear()
    match loss:
        case "thread" | "parent":
            discord.delete_channel(table.channel if loss == "thread" else scene.channel)
        case "permission":
            discord.deny_bot(table.channel)
            scene.ann.say(table.channel, "gyul")
        case "server":
            discord.remove_bot(scene.server)
    await scene.until(lambda: scene.stored("SELECT outcome FROM seats") == [("abandoned",)] * 2)
    await asyncio.sleep(2)
    assert discord.traffic.count(SEND) <= 1
    assert (await scene.bot.metrics())['triadbot_live_games{format="deathmatch"}'] == 0

    if loss == "server":
        discord.add_bot(scene.server)
    await scene.until(lambda: not room.overwrites)
