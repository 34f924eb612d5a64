import asyncio
import time
from itertools import product

import pytest

from tests.rig.playing import next_board
from tests.rig.reading import haps_in, wrongs_in
from triadbot.standin import Callback, Permission

SEND = "POST /channels/*/messages"
CALLBACK = "POST /interactions/*"

FAULTS = {
    "429": lambda faults, request: faults.throttle(request, 4.5),
    "global 429": lambda faults, request: faults.throttle(request, 4.5, everywhere=True),
    "long 429": lambda faults, request: faults.throttle(request, 3600, times=2),
    "500": lambda faults, request: faults.fail(request, 500, times=2, after=True),
    "503": lambda faults, request: faults.fail(request, 503, times=3),
    "reset": lambda faults, request: faults.reset(request, times=3, after=True),
    "hang": lambda faults, request: faults.hang(request, after=True),
}


# Each way makes a move, and returns the request that will carry the next board, and the moves that it will show.
async def by_a_new_message(table):
    table.on_turn.say(table.channel, "pass")
    return f"POST /channels/{table.channel.id}/messages", ["pass"]


async def by_the_response_to_a_press(table):
    press = table.on_turn.press(table.shown, "Pass")
    return f"POST /interactions/{press.id}/*", ["pass"]


async def by_the_token_of_a_press(table):
    press = table.on_turn.press(table.shown, "Pass")
    await press.answer()
    return f"PATCH /webhooks/*/{press.token}/*", ["pass", "timeout"]


async def by_an_edit_in_the_channel(table):
    table.on_turn.say(table.channel, "pass")
    await table.next_turn(within=30)
    return f"PATCH /channels/{table.channel.id}/*", ["pass", "timeout"]


WAYS = (by_a_new_message, by_the_response_to_a_press, by_the_token_of_a_press, by_an_edit_in_the_channel)
NEWS = {"pass": "passed", "timeout": "ran out of time"}


async def send_through_a_fault(scene, table, way, name):
    discord, channel = scene.discord, table.channel
    await scene.until(lambda: all(each.label != "Ready" for post in channel.messages.values() for each in post.buttons))
    request, moves = await way(table)
    since, news = time.perf_counter(), NEWS[moves[-1]]
    fault = FAULTS[name](discord.faults, request)

    def is_taken(each):
        parts = each.line.split("/")
        tokens = [part for part in parts if part in discord.interactions]
        is_ours = str(channel.id) in parts or any(discord.interactions[token].channel is channel for token in tokens)
        return is_ours and each.status < 300 and not each.line.startswith(("GET", "DELETE"))

    await scene.until(lambda: any(is_taken(each) for each in discord.traffic.log if each.at > since), within=40)
    assert fault.hits
    (table.shown,) = [each for each in channel.messages.values() if news in each.content]
    # The fault has outlasted a turn, and this one still has time left.
    await asyncio.sleep(0.5)
    table.on_turn.say(channel, wrongs_in(table.shown)[0])
    await next_board(channel, lambda each: "is not a Hap" in each.content, within=30)
    log = scene.kinds(channel)
    assert log[log.index("deal") + 1 :][: len(moves) + 1] == [*moves, "hap"]


async def test_a_failed_send_or_edit_is_retried_appears_once_and_runs_no_clock(scene):
    """Every fault on every way to a board, each in a match of its own, and all at once."""

    async def case(table, way, name):
        try:
            await send_through_a_fault(scene, table, way, name)
        except Exception as error:
            error.add_note(f"{name} {way.__name__}")
            raise

    tables = {(way, name): await scene.table_elsewhere(seconds=3) for name, way in product(FAULTS, WAYS)}
    async with asyncio.TaskGroup() as cases:
        for (way, name), table in tables.items():
            cases.create_task(case(await table.begin(), way, name))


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
    await next_board(scene.channel, lambda each: f"**{second}** is a Hap" in each.content)


async def test_a_public_command_that_had_to_be_deferred_ends_as_one_public_message(scene):
    scene.discord.faults.delay("POST /channels/*/threads", 2.5)
    command = scene.ann.run(scene.channel, "play")
    assert await command.acknowledged(within=3) is Callback.DEFERRED_MESSAGE
    answer = await command.answer()
    assert "The match is in" in answer.content
    assert not answer.ephemeral
    await scene.until(lambda: command.original_id not in scene.channel.messages)
    assert answer.id in scene.channel.messages


async def test_twenty_people_calling_at_once_are_judged_in_order_with_no_backlog(scene):
    wrongs = wrongs_in(await scene.ann.run(scene.channel, "hunt").answer())
    crowd = [scene.discord.add_person(f"p{number}", scene.server) for number in range(20)]
    calls, posts = [], []
    for person, wrong in zip(crowd, wrongs, strict=False):
        calls.append(person.say(scene.channel, f"hap {wrong}"))
        await asyncio.sleep(0.02)
    while not all(any(f"**{wrong}** is not a Hap" in post.content for post in posts) for wrong in wrongs[:20]):
        posts.append(await next_board(scene.channel))
    assert scene.stored("SELECT source_id FROM actions WHERE kind = 'hap' ORDER BY seq") == [(c.id,) for c in calls]
    # A channel takes five messages in five seconds. The rest are all told as soon as it takes more.
    assert len({post.id for post in posts}) <= 8


@pytest.mark.parametrize("loss", ["thread", "parent", "permission", "server"])
async def test_a_game_that_loses_its_channel_is_abandoned_without_a_storm(scene, loss):
    discord, room = scene.discord, scene.discord.add_channel(scene.server, "allies")
    admin = discord.add_person("admin", scene.server, permissions=Permission.MANAGE_GUILD)
    await admin.run(scene.channel, "setup room", channel=room).answer()
    table = await scene.match(format="deathmatch")
    await scene.until(lambda: len(room.overwrites) == 2)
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
    # Once a game is closed, it has nothing left to send.
    await scene.until(lambda: scene.stored("SELECT id FROM games WHERE closed_at IS NOT NULL"))
    assert discord.traffic.count(SEND) <= 1
    assert (await scene.bot.metrics())['triadbot_live_games{format="deathmatch"}'] == 0

    if loss == "server":
        discord.add_bot(scene.server)
    await scene.until(lambda: not room.overwrites)
