"""Idle memory, and the cost of being in many servers that talk and play nothing, beside the floor."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from itertools import cycle
from random import Random
from time import perf_counter

from benchmarks.rig import SETTLING_SECONDS, Figure, cpu_seconds, floor_bot, mb, real_bot, resident
from tests.rig.process import BotProcess
from tests.rig.standin import StandIn

SERVERS, CHANNELS, ROLES = 2500, 20, 10
LINES_A_SECOND, SECONDS = 1000, 10
TALK = ("good morning", "I got 159 points", "has anyone seen the last episode? no spoilers please", "lol")

Bot = Callable[[StandIn], AbstractAsyncContextManager[BotProcess]]


@dataclass(frozen=True, slots=True)
class Use:
    memory: int
    busy: float
    """The share of a core."""


async def servers() -> list[Figure]:
    async with StandIn() as discord:
        server = discord.add_server()
        channel, person = discord.add_channel(server), discord.add_person("ann", server)
        idle, floor_idle = [await _use(discord, bot, seconds=2) for bot in (real_bot, floor_bot)]
        async with real_bot(discord, watched=True) as bot:
            with_metrics = resident(bot)
            await person.run(channel, "practice").answer()
            after_a_game = resident(bot)
    async with StandIn(history=1) as discord:
        _add_servers(discord)
        ours, floor = [await _use(discord, bot, SECONDS, LINES_A_SECOND) for bot in (real_bot, floor_bot)]
    busy, floor_busy = ours.busy - idle.busy, floor.busy - floor_idle.busy
    memory, floor_memory = ours.memory - idle.memory, floor.memory - floor_idle.memory
    talking = f"{SERVERS:,} servers and {LINES_A_SECOND:,} lines of talk a second: share of the core, above idle"
    return [
        _ratio("Idle memory", mb, idle.memory, floor_idle.memory, 2),
        Figure("… with `TRIADBOT_METRICS_ADDRESS` set", mb(with_metrics)),
        Figure("… and once it has drawn a grid", mb(after_a_game)),
        _ratio(talking, "{:.1%}".format, busy, floor_busy, 1.3),
        _ratio("… memory, above idle", mb, memory, floor_memory, 1.3),
    ]


def _add_servers(discord: StandIn) -> None:
    for _ in range(SERVERS):
        server = discord.add_server()
        discord.add_person("ann", server)
        for number in range(CHANNELS):
            discord.add_channel(server, f"channel-{number}")
        for number in range(ROLES):
            discord.add_role(server, f"role {number}")


async def _use(discord: StandIn, start: Bot, seconds: float, lines_a_second: int = 0) -> Use:
    rng, talk, everywhere = Random(1), cycle(TALK), list(discord.servers.values())
    lines = []
    for server in rng.choices(everywhere, k=int(seconds * lines_a_second)):
        person = next(member for member in server.members if not member.bot)
        lines.append((person, rng.choice(list(server.channels.values())), next(talk)))
    async with start(discord) as bot:
        await asyncio.sleep(SETTLING_SECONDS if lines else 0)
        requests, before, began = discord.traffic.count(), cpu_seconds(bot), perf_counter()
        for number, (person, channel, text) in enumerate(lines):
            await asyncio.sleep(began + number / lines_a_second - perf_counter())
            person.say(channel, text)
        await asyncio.sleep(0.5 if lines else seconds)
        if discord.traffic.count() != requests:
            raise RuntimeError("Talk cost a request.")
        return Use(resident(bot), (cpu_seconds(bot) - before) / seconds)


def _ratio(what: str, write: Callable[[float], str], ours: float, floor: float, most: float) -> Figure:
    measured = f"{write(ours)}: {ours / floor:.2f} times"
    return Figure(what, measured, f"the floor: {write(floor)}", f"{most} times", ours <= most * floor)
