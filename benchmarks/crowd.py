"""Many keypad matches, each making a call every 8 seconds, on a schedule that does not wait for the bot.

Half of the calls are wrong Haps. The rest are right Haps and then Gyul, so rounds end and new grids are drawn.
"""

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
"""These first seconds are not timed. In them the matches start and make two calls each, so the first rounds end."""
REPLAY_WARM_UP = 4
"""The bare bot has no rounds, so it needs only these seconds to open its connections."""
MATCHES_A_SERVER = 10
_OPENED_AT_ONCE = 20
_LAST_ANSWERS_SECONDS = 1
_TIMED_OUT = "ran out of time"


@dataclass(eq=False)
class Match:
    channel: Channel
    players: list[Person]
    offset: float
    """The match begins its call this far into each 8 seconds."""
    board: Message | None = None
    haps_left: list[str] = field(default_factory=list)
    wrong_hap: str = ""
    keys_left: list[str] = field(default_factory=list)


@dataclass(eq=False, slots=True)
class Press:
    due: float
    match: Match
    player: Person
    button_id: str
    completes_a_call: bool
    sent: Interaction | None = None

    @property
    def wait(self) -> float | None:
        """Returns the seconds until the stand-in had the new board, or None if there was no public answer."""
        reply = next(iter(self.sent.answers.unread), None)
        return reply.at - self.sent.at if reply and not reply.ephemeral else None

    def send(self) -> None:
        self.sent = self.player.click(self.match.board, self.button_id)


def timed_waits(presses: Iterable[Press]) -> list[float]:
    """Returns the wait of each answered press that came after the warm-up."""
    return [wait for press in presses if press.due >= WARM_UP and (wait := press.wait) is not None]


def _asks_for_ready(message: Message) -> bool:
    return any(button.label == "Ready" for button in message.buttons)


@contextmanager
def _without_collections() -> Iterator[None]:
    """Pauses garbage collection, which can stop the stand-in for seconds and would count as the bot's delay."""
    gc.collect()
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


async def _on_schedule(steps: list[tuple[float, Callable[[], None]]]) -> None:
    """Takes each step at its number of seconds from now, and then allows time for the last answers."""
    steps.sort(key=itemgetter(0))
    with _without_collections():
        began = perf_counter()
        for due, step in steps:
            await asyncio.sleep(began + due - perf_counter())
            step()
        await asyncio.sleep(_LAST_ANSWERS_SECONDS)


class Crowd:
    def __init__(self, discord: StandIn, matches: int) -> None:
        self.presses: list[Press] = []
        self.turns_lost = self.rounds = 0
        self.sample: Message | None = None
        """This is some board from the middle of a round, for the bare bot to copy."""
        self._discord, self._rng = discord, Random(1)
        self._matches: dict[Channel, Match] = {}
        for number in range(matches):
            if number % MATCHES_A_SERVER == 0:
                server = discord.add_server()
                parent = discord.add_channel(server)
            thread = discord.add_thread(parent)
            players = [discord.add_person(f"{name}{number}", server) for name in ("ann", "bo")]
            self._matches[thread] = Match(thread, players, CALL_EVERY * self._rng.random())

    async def open(self) -> None:
        """Takes every match as far as its first Ready, so that no turn's clock runs yet."""
        unopened = iter(self._matches.values())

        async def open_some() -> None:
            for match in unopened:
                first, second = match.players
                second.press(await first.run(match.channel, "challenge", opponent=second).answer(), "Accept")
                match.board = await match.channel.next_message(_asks_for_ready)
                await first.press(match.board, "Ready").answer()

        with _without_collections():
            await asyncio.gather(*(open_some() for _ in range(_OPENED_AT_ONCE)))

    async def play(self, seconds: float) -> None:
        """Starts the matches, and plays them through the warm-up and for `seconds` more."""
        steps = [(match.offset, partial(self._start, match)) for match in self._matches.values()]
        for match in self._matches.values():
            for cycle in range(CALL_EVERY, int(WARM_UP + seconds), CALL_EVERY):
                for key in range(3):
                    due = cycle + match.offset + key * PRESS_EVERY
                    steps.append((due, partial(self._press, match, due, begins_a_call=not key)))
        self._discord.listeners.append(self._follow)
        await _on_schedule(steps)
        self._discord.listeners.remove(self._follow)

    async def replay(self) -> list[Press]:
        """Makes the timed presses again with the same spacing, after a short warm-up, and returns the new ones."""
        skipped = WARM_UP - REPLAY_WARM_UP
        presses = [replace(press, sent=None) for press in self.presses if press.due >= skipped]
        await _on_schedule([(press.due - skipped, press.send) for press in presses])
        return presses

    def _start(self, match: Match) -> None:
        match.players[1].press(match.board, "Ready")

    def _press(self, match: Match, due: float, *, begins_a_call: bool) -> None:
        player = next((each for each in match.players if f"<@{each.id}>, your turn" in match.board.content), None)
        if not player:
            self.turns_lost += begins_a_call
            return
        if begins_a_call:
            hap = match.wrong_hap if self._rng.random() < 0.5 else match.haps_left.pop() if match.haps_left else None
            match.keys_left = hap.split("-") if hap else ["Gyul"]
        if match.keys_left:
            button = match.board.button(match.keys_left.pop())
            self.presses.append(Press(due, match, player, button.custom_id, completes_a_call=not match.keys_left))
            self.presses[-1].send()

    def _follow(self, message: Message) -> None:
        if not (match := self._matches.get(message.channel)) or message.ephemeral:
            return
        # The thread's other messages, such as the rules, have no keypad.
        if not is_in_play(message) and message.id != match.board.id:
            return
        # A board repeats its last few events, so a timeout is counted only when it first appears.
        self.turns_lost += message.content.count(_TIMED_OUT) > match.board.content.count(_TIMED_OUT)
        if is_in_play(message):
            if is_in_play(match.board) and match.board.attachments[0].alt == message.attachments[0].alt:
                self.sample = message
            else:
                self.rounds += bool(match.wrong_hap)
                match.haps_left, match.wrong_hap = haps_in(message), wrong_in(message)
        match.board = message
