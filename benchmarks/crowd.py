"""Many matches played at a steady rate, on a schedule that does not wait for the bot."""

from __future__ import annotations

import asyncio
import gc
from collections import deque
from dataclasses import dataclass, field
from random import Random
from time import perf_counter

from tests.rig.playing import haps_in, is_in_play, wrongs_in
from tests.rig.standin import StandIn
from triadbot.standin import Channel, Message, Person

MATCHES_A_SERVER = 10
RAMP_SECONDS = 20


@dataclass(eq=False)
class Seated:
    channel: Channel
    players: list[Person]
    opening: Message | None = None
    shown: Message | None = None
    left: list[str] = field(default_factory=list)
    wrong: str = ""
    call: Message | None = None
    """The call that has not been answered yet."""


class Crowd:
    """Half of all calls are right. Once no Hap is left, the player calls Gyul, so rounds end and are dealt."""

    def __init__(self, discord: StandIn, matches: int, *, against_the_floor: bool = False) -> None:
        self.waits: list[float] = []
        self.calls = self.time_outs = self.rounds = 0
        self.sample: Message | None = None
        self._discord, self._rng, self._is_floor = discord, Random(1), against_the_floor
        self._measured_from = 0.0
        self._tables: dict[Channel, Seated] = {}
        self._due: deque[Seated] = deque()
        for number in range(matches):
            if number % MATCHES_A_SERVER == 0:
                server = discord.add_server()
                parent = discord.add_channel(server)
            thread = discord.add_thread(parent)
            self._tables[thread] = Seated(thread, [discord.add_person(name, server) for name in ("ann", "bo")])

    @property
    def unanswered(self) -> int:
        return sum(table.call is not None for table in self._tables.values())

    async def open(self, pause: float = 0) -> None:
        """Every match up to the last Ready, so that no turn's clock runs yet."""
        for table in self._tables.values():
            first, second = table.players
            second.press(await first.run(table.channel, "challenge", opponent=second).answer(), "Accept")
            table.opening = await table.channel.next_message()
            await first.press(table.opening, "Ready").answer()
            await asyncio.sleep(pause)

    async def play(self, rate: float, seconds: float) -> None:
        """Starts the matches over `RAMP_SECONDS`, as calls rise to `rate`, and then measures for `seconds`."""
        self._discord.listeners.append(self._hear)
        unstarted, matches, owed = deque(self._tables.values()), len(self._tables), 0.0
        # The stand-in's own collections would count as the bot's delay.
        gc.collect()
        gc.disable()
        began = perf_counter()
        self._measured_from = began + RAMP_SECONDS
        for tick in range(round(rate * (RAMP_SECONDS + seconds))):
            await asyncio.sleep(began + tick / rate - perf_counter())
            share = min(1, tick / rate / RAMP_SECONDS)
            while matches - len(unstarted) < share * matches:
                self._start(unstarted.popleft())
            owed += share
            if owed >= 1 and self._due:
                self._call(self._due.popleft())
            owed %= 1
        await asyncio.sleep(2)
        gc.enable()
        self._discord.listeners.remove(self._hear)

    def _start(self, table: Seated) -> None:
        if table.opening:
            table.players[1].press(table.opening, "Ready")
        else:
            self._due.append(table)

    def _call(self, table: Seated) -> None:
        shown = table.shown.content if table.shown else ""
        player = next((each for each in table.players if f"<@{each.id}>" in shown), table.players[0])
        call = table.wrong if self._rng.random() < 0.5 else f"hap {table.left.pop()}" if table.left else "gyul"
        table.call = player.say(table.channel, call or "hap 1 2 3")
        self.calls += 1

    def _hear(self, message: Message) -> None:
        if not (table := self._tables.get(message.channel)):
            return
        if table.call and table.call.at >= self._measured_from:
            self.waits.append(message.at - table.call.at)
        table.call = None
        self.time_outs += "ran out of time" in message.content
        self.rounds += " is over" in message.content
        if is_in_play(message):
            if not self._is_floor and (not table.shown or table.shown.attachments[0].alt != message.attachments[0].alt):
                table.left, table.wrong = haps_in(message), f"hap {wrongs_in(message)[0]}"
            table.shown = self.sample = message
            if table not in self._due:
                self._due.append(table)
