"""The Daily at a large community's scale, under Discord's rate limits, while other games are being played."""

from __future__ import annotations

import asyncio
import re
import time
from datetime import UTC
from itertools import pairwise

from benchmarks.crowd import CALL_EVERY, WARM_UP, Crowd
from benchmarks.posts import beside_the_limit
from benchmarks.rig import Figure, cpu_seconds, ms, real_bot
from tests.rig.reading import haps_in, wrong_in
from tests.rig.standin import StandIn
from triadbot.features.daily import reminders as stored
from triadbot.game.daily import day_at
from triadbot.standin import Channel, Message, Permission, Person
from triadbot.store.database import Database

LIMIT, RATE = 50, 5
RESULTS_SECONDS, HUNT_CALL_EVERY = 20, 2.5


async def reminders(count: int = 10_000) -> list[Figure]:
    """All are due in the same minute."""
    async with StandIn(history=5, keep_files=False) as discord:
        crowd, server = Crowd(discord, RATE * CALL_EVERY, keypad=False), discord.add_server()
        people = [discord.add_person(f"p{number}", server) for number in range(count)]
        dms, least = [discord.dm(person) for person in people], count / LIMIT
        general, admin = (
            discord.add_channel(server),
            discord.add_person("admin", server, permissions=Permission.MANAGE_GUILD),
        )
        async with real_bot(discord) as bot:
            await crowd.open()
            due = time.time() + WARM_UP + count / 500
            minute, day = int(due // 60 % 1440), day_at(int(due * 1000), UTC)
            db = Database(str(bot.database))
            rows = [
                stored.Reminder(person.id, minute, dm.id, "en", day) for person, dm in zip(people, dms, strict=True)
            ]
            await asyncio.gather(*(db.write(stored.save, row, int(due * 1000)) for row in rows))
            await db.close()
            # This makes the bot read its agenda, as a tick would have long before on any real day.
            await admin.run(general, "setup daily", results="board").answer()
            await asyncio.sleep(due - time.time() - WARM_UP)
            began = time.perf_counter() + due - time.time()
            discord.traffic.clear()
            used = cpu_seconds(bot)
            await crowd.play(1.5 * least)
            for dm in dms:
                if not dm.messages:
                    await dm.next_message(within=least)
            used = cpu_seconds(bot) - used
        sent = [[message.at for message in dm.messages.values()] for dm in dms]
    if {len(each) for each in sent} != {1}:
        raise RuntimeError("Not everyone got exactly one reminder.")
    took = max(each[0] for each in sent) - began
    return beside_the_limit(f"{count:,} reminders", took, least, crowd, RATE, discord, f"; {used:.0f} s of CPU")


async def results(count: int = 300) -> list[Figure]:
    """They are all solved in one channel, in which a hunt is being played by typed calls."""
    async with StandIn(keep_files=False) as discord, real_bot(discord):
        return [await _rush(discord, mode, count) for mode in ("board", "each")]


async def _rush(discord: StandIn, mode: str, count: int) -> Figure:
    server = discord.add_server()
    channel, admin = (
        discord.add_channel(server),
        discord.add_person("admin", server, permissions=Permission.MANAGE_GUILD),
    )
    await admin.run(channel, "setup daily", results=mode).answer()
    hunt = await admin.run(channel, "hunt").answer()
    people = [discord.add_person(f"p{number}", server) for number in range(count)]
    for person in people:
        grid = await person.run(channel, "daily").answer()
        await person.run(channel, "hap", cards=", ".join(haps_in(grid))).answer()
    changes: list[tuple[float, str]] = []

    def hear(message: Message) -> None:
        if not message.ephemeral:
            changes.append((time.perf_counter(), message.content))

    discord.listeners.append(hear)
    _, calls = await asyncio.gather(_finish(channel, people), _call_in(channel, admin, wrong_in(hunt)))
    await asyncio.sleep(10)
    discord.listeners.remove(hear)
    told = [(at, text) for at, text in changes if "Daily #" in text]
    verdicts = [at for at, text in changes if "Daily #" not in text]
    slowest = max(min(at for at in verdicts if at > called) - called for called in calls)
    if mode == "board":
        closest = min(after - before for (before, _), (after, _) in pairwise(told))
        shown = sum(map(int, re.findall(r"(\d+) have played", told[-1][1])))
        beside = f"{shown} of them counted in {len(told)} changes, at least {closest:.2f} s apart"
        is_sound = closest >= 5 and shown == count
    else:
        shown = sum(text.count("solved Daily") for _, text in told)
        beside, is_sound = f"{shown} of them posted in {len(told)} messages so far", shown > 0
    what = f"{count} results in {RESULTS_SECONDS} s with `results: {mode}`: a hunt's slowest verdict"
    return Figure(what, ms(slowest), beside, "2 s", slowest <= 2 and is_sound)


async def _finish(channel: Channel, people: list[Person]) -> None:
    began = time.perf_counter()
    for number, person in enumerate(people):
        await asyncio.sleep(began + number * RESULTS_SECONDS / len(people) - time.perf_counter())
        person.run(channel, "gyul")


async def _call_in(channel: Channel, person: Person, trio: str) -> list[float]:
    calls = []
    for _ in range(int(RESULTS_SECONDS / HUNT_CALL_EVERY)):
        await asyncio.sleep(HUNT_CALL_EVERY)
        calls.append(person.say(channel, f"hap {trio}").at)
    return calls
