import asyncio

import pytest

from tests.rig.playing import next_board
from tests.rig.reading import haps_in, wrongs_in


async def test_events_that_come_twice_count_once(scene):
    with scene.discord.gateway.doubling():
        shown = await scene.practice()
        scene.ann.say(scene.channel, wrongs_in(shown)[0])
        keypad = await scene.channel.next_message()
        for number in haps_in(shown)[0].split("-"):
            verdict = await scene.ann.press(keypad, number).answer()
    assert "is a Hap" in verdict.content
    assert scene.kinds() == ["start", "shown", "hap", "hap"]


async def test_a_call_that_comes_again_after_a_restart_counts_once(scene):
    first, second, *_ = wrongs_in(await scene.practice())
    with scene.discord.gateway.holding() as events:
        scene.ann.say(scene.channel, first)
    scene.discord.gateway.deliver(events)
    await scene.channel.next_message()
    await scene.bot.kill()
    await scene.bot.start()
    scene.discord.gateway.deliver(events)
    scene.ann.say(scene.channel, second)
    assert "Penalties: +20 s" in (await scene.channel.next_message(lambda each: second in each.content)).content


async def test_a_double_click_on_accept_starts_one_match(scene):
    challenge = await scene.ann.run(scene.channel, "challenge", opponent=scene.bo).answer()
    clicks = [scene.bo.press(challenge, "Accept") for _ in range(2)]
    answers = sorted([(await click.answer()).content for click in clicks])
    assert ["Accepted" in answers[0], "already been answered" in answers[1]] == [True, True]
    assert scene.stored("SELECT count(*) FROM games") == [(1,)]


async def test_the_gyul_race_goes_to_the_earlier_post_though_it_arrives_later(scene):
    table = await scene.match(format="deathmatch")
    with scene.discord.gateway.holding() as events:
        scene.bo.say(table.channel, "gyul")
        await asyncio.sleep(0.01)
        scene.ann.say(table.channel, "gyul")
    await scene.deliver_at_once(reversed(events))
    await table.next_turn()
    assert table.on_turn is scene.bo


@pytest.mark.parametrize(("order", "ending"), [("hap, gyul", "Solved"), ("gyul, hap", "failed")])
async def test_a_gyul_is_judged_after_an_earlier_hap_that_it_overtook_but_before_a_later_one(scene, order, ending):
    calls = {"hap": ", ".join(haps_in(await scene.practice())), "gyul": "gyul"}
    with scene.discord.gateway.holding() as events:
        for call in order.split(", "):
            scene.ann.say(scene.channel, calls[call])
    await scene.deliver_at_once(sorted(events, key=lambda event: event.data["content"] != "gyul"))
    assert ending in (await next_board(scene.channel, lambda each: "Game " in each.content)).content


async def test_a_list_that_overtakes_its_own_gyul_still_counts(scene):
    table = await scene.match(format="deathmatch")
    with scene.discord.gateway.holding() as events:
        scene.bo.say(table.channel, "gyul")
        scene.bo.say(table.channel, ", ".join(haps_in(table.shown)))
    await scene.deliver_at_once(reversed(events))
    await next_board(table.channel, lambda each: "wins the round" in each.content)


async def test_a_call_made_in_time_counts_though_it_arrives_after_the_turn_and_nobody_is_timed_out_too(scene):
    table = await scene.match(seconds=3)
    with scene.discord.gateway.silent():
        table.on_turn.say(table.channel, wrongs_in(table.shown)[0])
        await asyncio.sleep(4.5)
    assert "is not a Hap" in (await table.next_turn()).content
    assert scene.kinds_after_deal(table.channel)[0] == "hap"


async def test_a_stalled_host_costs_nobody_a_turn(scene):
    table = await scene.match(seconds=3)
    with scene.discord.gateway.holding(scene.server) as events:
        table.on_turn.say(table.channel, wrongs_in(table.shown)[0])
        await scene.until_told(table.channel)
    with scene.bot.frozen():
        scene.discord.gateway.deliver(events)
        await asyncio.sleep(4)
    assert "is not a Hap" in (await table.next_turn()).content


async def test_a_call_made_while_the_gateway_resumes_counts(scene):
    table = await scene.match()
    scene.discord.gateway.drop(resume=True)
    table.on_turn.say(table.channel, "pass")
    assert "passed" in (await table.next_turn()).content
    assert (scene.discord.gateway.resumes[0], scene.discord.gateway.identifies[0]) == (1, 0)


async def test_nobody_is_timed_out_while_the_gateway_is_down_and_cannot_resume(scene):
    table = await scene.match(seconds=3)
    on_turn = table.on_turn
    with scene.discord.gateway.refusing():
        scene.discord.gateway.drop(resume=False)
        on_turn.say(table.channel, "pass")
        await asyncio.sleep(5)
    assert "starts afresh" in (await table.next_turn(within=90)).content
    assert table.on_turn is on_turn
    assert scene.kinds_after_deal(table.channel)[0] == "afresh"
    assert scene.discord.gateway.identifies[0] == 1


async def wait_out_a_turn_and_a_probe(scene):
    """Waits until the bot has given up on a probe for a 3-second turn that has just been shown.

    Each step waits for an answer from the bot, so a stall makes the wait longer.
    """
    for _ in range(14):
        await scene.bot.until_health(200)
        await asyncio.sleep(0.5)
    await asyncio.sleep(1)


async def test_nobody_is_timed_out_while_the_gateway_is_silent(scene):
    """In one match it falls silent after the echo of a turn's board, and in the other before that board is posted."""
    echoed, unechoed = tables = [await scene.table_elsewhere(seconds=3) for _ in range(2)]
    slow = scene.discord.faults.delay(f"POST /channels/{unechoed.channel.id}/messages", 60, times=None)
    await unechoed.begin()
    unechoed.on_turn.say(unechoed.channel, "pass")
    await slow.struck()
    await echoed.begin()
    with scene.discord.gateway.silent():
        slow.lift()
        await unechoed.next_turn()
        await wait_out_a_turn_and_a_probe(scene)
    for table in tables:
        on_turn = table.on_turn
        assert "starts afresh" in (await table.next_turn()).content
        assert table.on_turn is on_turn
    assert scene.kinds_after_deal(echoed.channel)[:1] == ["afresh"]
    assert scene.kinds_after_deal(unechoed.channel)[:2] == ["pass", "afresh"]


async def test_a_silent_player_on_a_sound_gateway_is_timed_out(scene):
    table = await scene.match(seconds=3)
    await next_board(table.channel, lambda each: "ran out of time" in each.content)
