"""One call at a time: the requests that it costs, and how long its answer takes."""

from __future__ import annotations

import asyncio
from statistics import median

from benchmarks.rig import Figure, floor_bot, ms, real_bot
from tests.rig.playing import Table, is_in_play, open_match, wrongs_in
from tests.rig.standin import StandIn

CALLS = 500
EACH_KIND = 30


async def _table(discord: StandIn) -> Table:
    server = discord.add_server()
    people = [discord.add_person(name, server) for name in ("ann", "bo")]
    return await open_match(discord.add_channel(server), *people, seconds=600)


async def requests() -> list[Figure]:
    async with StandIn(rate_limits=False) as discord, real_bot(discord) as bot:
        table = await _table(discord)
        solo, person = table.channel.parent, table.players[0]
        run = await person.run(solo, "practice").answer()
        await asyncio.sleep(0.5)
        discord.traffic.clear()
        for _ in range(EACH_KIND):
            person.say(solo, wrongs_in(run)[0])
            run = await solo.next_message(is_in_play)
            table.on_turn.say(table.channel, wrongs_in(table.shown)[0])
            await table.next_turn()
        for _ in range(EACH_KIND // 3):
            for number in wrongs_in(run)[0].split("-"):
                await person.press(run, number).acknowledged()
            for number in wrongs_in(table.shown)[0].split("-"):
                await table.on_turn.press(table.shown, number).acknowledged()
            await table.next_turn()
        await asyncio.sleep(0.5)
        a_call = discord.traffic.count() / (4 * EACH_KIND)

        discord.traffic.clear()
        before = await bot.metrics()
        for number in range(CALLS):
            person.say((solo, table.channel)[number % 2], "I got 159 points")
        await asyncio.sleep(1)
        after = await bot.metrics()
        queries = sum(after[name] - before[name] for name in ("triadbot_reads_total", "triadbot_writes_total"))
        talk = discord.traffic.count()
    return [
        Figure("Requests for a typed call or a press", f"{a_call:g}", "the limit: 1", "1", a_call == 1),
        Figure(
            f"Requests and queries for {CALLS} lines of talk", f"{talk} and {queries:g}", "", "0", talk == queries == 0
        ),
    ]


async def latency() -> list[Figure]:
    ours, floors = [], []
    async with StandIn(rate_limits=False) as discord, StandIn(rate_limits=False) as bare, real_bot(discord):
        table, server = await _table(discord), bare.add_server()
        channel, person = bare.add_channel(server), bare.add_person("ann", server)
        wrong = f"hap {wrongs_in(table.shown)[0]}"
        async with floor_bot(bare, table.shown):
            await asyncio.sleep(1)
            # By turns, so that both meet the same noise.
            for _ in range(CALLS):
                call = table.on_turn.say(table.channel, wrong)
                ours.append((await table.next_turn()).at - call.at)
                await asyncio.sleep(0.01)
                call = person.say(channel, wrong)
                floors.append((await channel.next_message()).at - call.at)
                await asyncio.sleep(0.01)
    times = median(ours) / median(floors)
    measured = f"{ms(median(ours))}: {times:.1f} times"
    return [Figure("A call to its reply, median", measured, f"the floor: {ms(median(floors))}", "3 times", times <= 3)]
