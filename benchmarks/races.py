"""A race with a crowd: the time from a press to its board, and how memory and the close grow with the racers."""

from __future__ import annotations

import asyncio
from dataclasses import dataclass
from random import Random
from time import perf_counter

from benchmarks.costs import resident_bytes
from benchmarks.rig import Figure, bare_bot, distant_discord, mb, ms, percentile, pin, real_bot
from tests.rig.reading import haps_in, is_in_play
from tests.rig.standin import StandIn
from triadbot.standin import Channel, Message, Permission, Person

RACERS, GRIDS, START_WITHIN = 200, 3, 5
CALL_EVERY, PRESS_EVERY = 4, 0.5
DEADLINE = 3
TIMES_THE_BARE_BOT = 1.5
SIZES = (125, 500)
IN_LINE = 1.5
"""A cost grows in line with the racers if each racer of the larger race costs at most this many times as much."""


@dataclass(frozen=True, slots=True)
class Press:
    due: float
    racer: Person
    message: Message
    button_id: str


class Field:
    """The racers of one race. It notes each press, so that the bare bot can be given the same ones."""

    def __init__(self, discord: StandIn, size: int) -> None:
        server = discord.add_server()
        self.channel: Channel = discord.add_channel(server)
        self.host = discord.add_person("host", server, permissions=Permission.ADMINISTRATOR)
        self.racers = [discord.add_person(f"racer{number}", server) for number in range(size)]
        self.presses: list[Press] = []
        self.waits: list[float] = []
        self.refused = 0
        self._rng, self._began = Random(1), 0.0

    async def race(self, grids: int, *, to_the_end: bool) -> Message:
        """Posts a race, and has everyone start, at most 200 in five seconds. Returns some racer's board."""
        post = await self.host.run(self.channel, "race", count=grids).answer()
        self._began = perf_counter()
        boards = await asyncio.gather(*(self._run(racer, post, to_the_end=to_the_end) for racer in self.racers))
        return boards[0]

    async def replay(self) -> list[float]:
        """Makes the same presses at the same times, and returns their waits."""
        presses, self.presses, self.waits, self._began = self.presses, [], [], perf_counter()
        await asyncio.gather(*map(self._send, presses))
        return self.waits

    async def _run(self, racer: Person, post: Message, *, to_the_end: bool) -> Message:
        due = START_WITHIN * max(1, len(self.racers) / RACERS) * self._rng.random()
        board = first = await self._press(due, racer, post, "Start")
        while to_the_end and is_in_play(board):
            for call in [*(hap.split("-") for hap in haps_in(board)), ["Gyul"]]:
                due += CALL_EVERY
                for number, label in enumerate(call):
                    board = await self._press(due + number * PRESS_EVERY, racer, board, label)
        return first

    async def _press(self, due: float, racer: Person, message: Message, label: str) -> Message:
        answer = await self._send(Press(due, racer, message, message.button(label).custom_id))
        # A board has buttons, and a refusal has none.
        self.refused += not answer.buttons
        return answer if answer.buttons else message

    async def _send(self, press: Press) -> Message:
        await asyncio.sleep(self._began + press.due - perf_counter())
        sent = press.racer.click(press.message, press.button_id)
        answer = await sent.answer()
        self.presses.append(press)
        self.waits.append(answer.at - sent.at)
        return answer


async def crowd(*, quick: bool) -> list[Figure]:
    size, grids = (8, 1) if quick else (RACERS, GRIDS)
    async with distant_discord() as discord:
        field = Field(discord, size)
        async with real_bot(discord) as bot:
            pin(bot)
            discord.traffic.clear()
            board = await field.race(grids, to_the_end=True)
            waits, limited = field.waits, discord.traffic.rate_limited
            with_token = discord.traffic.count("* /channels/*")
        async with bare_bot(discord, board) as bot:
            pin(bot)
            bare = percentile(await field.replay(), 0.5)
    median, late = percentile(waits, 0.5), sum(wait >= DEADLINE for wait in waits)
    return [
        Figure(
            f"Press to board for {size} racers who start within {START_WITHIN} s: median of {len(waits):,}",
            f"{ms(median)}: {median / bare:.2f} times",
            f"the bare bot: {ms(bare)}",
            f"{TIMES_THE_BARE_BOT} times",
            median <= TIMES_THE_BARE_BOT * bare,
        ),
        Figure(
            "… refusals, requests refused with 429, missed deadlines, and bot-token requests",
            f"{field.refused}, {limited}, {late} and {with_token}",
            f"the longest wait: {ms(max(waits))}",
            "none",
            not (field.refused or limited or late or with_token),
        ),
    ]


async def growth(*, quick: bool) -> list[Figure]:
    few, many = (4, 16) if quick else SIZES
    small, large = await _costs(few), await _costs(many)
    names = "Memory taken by", "Closing a race with"
    return [
        Figure(
            f"{name} {many} runs in play",
            written(of_many),
            f"{few} runs: {written(of_few)}",
            f"{IN_LINE} times as much for each",
            of_many / many <= IN_LINE * of_few / few,
        )
        for name, written, of_few, of_many in zip(names, (mb, ms), small, large, strict=True)
    ]


async def _costs(size: int) -> tuple[float, float]:
    """Returns the memory that a race's runs add, and the time from `/referee close` to its results."""
    async with distant_discord() as discord, real_bot(discord) as bot:
        # A first race loads the fonts and the cards, which would otherwise count as the racers'.
        await Field(discord, 4).race(GRIDS, to_the_end=False)
        field, before = Field(discord, size), resident_bytes(bot)
        await field.race(GRIDS, to_the_end=False)
        added, results = resident_bytes(bot) - before, asyncio.Event()
        discord.listeners.append(lambda message: results.set() if ": results" in message.content else None)
        began = perf_counter()
        field.host.run(field.channel, "referee close")
        await asyncio.wait_for(results.wait(), 120)
        return added, perf_counter() - began
