"""Many matches, each making a call every 8 seconds, on a schedule that does not wait for the bot."""

from __future__ import annotations

import asyncio
import gc
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from operator import itemgetter
from random import Random
from time import perf_counter

from tests.rig.reading import haps_in, is_in_play, wrong_in
from tests.rig.standin import StandIn
from triadbot.standin import Channel, Interaction, Message, Person

CALL_EVERY = 8
PRESS_EVERY = 0.5
WARM_UP = 3 * CALL_EVERY
"""The matches start, and then make two calls each, so that the first rounds end. None of it is timed."""
MATCHES_A_SERVER = 10
_OPENED_AT_ONCE = 10
_LAST_ANSWERS_SECONDS = 1


@dataclass(eq=False)
class Table:
    channel: Channel
    players: list[Person]
    offset: float
    """When in each 8 seconds it calls."""
    board: Message | None = None
    left: list[str] = field(default_factory=list)
    wrong: str = ""
    keys: list[str] = field(default_factory=list)
    """The labels that are still to be pressed for this call."""
    typed: Move | None = None
    """The typed call that has not been answered yet."""


@dataclass(eq=False, slots=True)
class Move:
    due: float
    table: Table
    player: Person
    text: str
    """What is typed, or the id of the button."""
    is_call: bool
    """Whether it gets a verdict, as a first or a second press does not."""
    sent: Message | Interaction | None = None
    reply: Message | None = None

    @property
    def wait(self) -> float | None:
        """Until the stand-in has the board that answers it. None if it got nothing, or only a private refusal."""
        reply = next(iter(self.sent.answers.unread), None) if isinstance(self.sent, Interaction) else self.reply
        return reply.at - self.sent.at if self.sent and reply and not reply.ephemeral else None


def waits(moves: Iterable[Move]) -> list[float]:
    return [wait for move in moves if move.due >= WARM_UP and (wait := move.wait) is not None]


@contextmanager
def _without_collections() -> Iterator[None]:
    """One can stop the stand-in for seconds, which would count as the bot's delay, or bunch its requests."""
    gc.collect()
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


class Crowd:
    """Half of the calls are wrong Haps. The rest are right ones and then Gyul, so rounds end and are dealt."""

    def __init__(self, discord: StandIn, matches: int, *, keypad: bool) -> None:
        self.moves: list[Move] = []
        self.time_outs = self.rounds = self.skipped = 0
        self.sample: Message | None = None
        """A board in the middle of a round."""
        self._discord, self._keypad, self._rng = discord, keypad, Random(1)
        self._tables: dict[Channel, Table] = {}
        for number in range(matches):
            if number % MATCHES_A_SERVER == 0:
                server = discord.add_server()
                parent = discord.add_channel(server)
            thread = discord.add_thread(parent)
            players = [discord.add_person(f"{name}{number}", server) for name in ("ann", "bo")]
            # Typed calls are evenly spaced, as at random a rate near Discord's limit would often pass it.
            offset = CALL_EVERY * (self._rng.random() if keypad else number / matches)
            self._tables[thread] = Table(thread, players, offset)

    async def open(self) -> None:
        """Every match up to the last Ready, so that no turn's clock runs yet."""
        unopened = iter(self._tables.values())

        async def open_some() -> None:
            for table in unopened:
                first, second = table.players
                second.press(await first.run(table.channel, "challenge", opponent=second).answer(), "Accept")
                table.board = await table.channel.next_message()
                await first.press(table.board, "Ready").answer()

        with _without_collections():
            await asyncio.gather(*(open_some() for _ in range(_OPENED_AT_ONCE)))

    async def play(self, seconds: float) -> None:
        """Against the real bot, for this long after the warm-up."""
        steps = [(table.offset, partial(self._start, table)) for table in self._tables.values()]
        for table in self._tables.values():
            for cycle in range(CALL_EVERY, int(WARM_UP + seconds), CALL_EVERY):
                for key in range(3 if self._keypad else 1):
                    due = cycle + table.offset + key * PRESS_EVERY
                    steps.append((due, partial(self._move, table, due, begins_a_call=not key)))
        await self._run(steps, self._follow)

    async def replay(self) -> list[Move]:
        """The same moves at the same moments, for the floor."""
        moves = [replace(move, sent=None, reply=None) for move in self.moves]
        await self._run([(move.due - CALL_EVERY, partial(self._send, move)) for move in moves], self._note_reply)
        return moves

    async def _run(self, steps: list[tuple[float, Callable[[], None]]], hear: Callable[[Message], None]) -> None:
        steps.sort(key=itemgetter(0))
        self._discord.listeners.append(hear)
        with _without_collections():
            began = perf_counter()
            for due, step in steps:
                await asyncio.sleep(began + due - perf_counter())
                step()
            await asyncio.sleep(_LAST_ANSWERS_SECONDS)
        self._discord.listeners.remove(hear)

    def _start(self, table: Table) -> None:
        table.players[1].press(table.board, "Ready")

    def _move(self, table: Table, due: float, *, begins_a_call: bool) -> None:
        player = next((each for each in table.players if f"<@{each.id}>, your turn" in table.board.content), None)
        if not player:
            self.skipped += begins_a_call
            return
        if begins_a_call:
            hap = table.wrong if self._rng.random() < 0.5 else table.left.pop() if table.left else None
            pressed, typed = (hap.split("-"), f"hap {hap}") if hap else (["Gyul"], "gyul")
            table.keys = pressed if self._keypad else [typed]
        if table.keys:
            key = table.keys.pop()
            text = table.board.button(key).custom_id if self._keypad else key
            self.moves.append(Move(due, table, player, text, is_call=not table.keys))
            self._send(self.moves[-1])

    def _send(self, move: Move) -> None:
        if self._keypad:
            move.sent = move.player.click(move.table.board, move.text)
        else:
            move.sent, move.table.typed = move.player.say(move.table.channel, move.text), move

    def _note_reply(self, message: Message) -> None:
        if (table := self._tables.get(message.channel)) and table.typed:
            table.typed.reply, table.typed = message, None

    def _follow(self, message: Message) -> None:
        self._note_reply(message)
        if not (table := self._tables.get(message.channel)) or message.ephemeral:
            return
        self.time_outs += "ran out of time" in message.content
        self.rounds += " is over" in message.content
        if is_in_play(message):
            if is_in_play(table.board) and table.board.attachments[0].alt == message.attachments[0].alt:
                self.sample = message
            else:
                table.left, table.wrong = haps_in(message), wrong_in(message)
        table.board = message
