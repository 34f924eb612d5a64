"""Keeps the requests made with the bot's token within Discord's limit for a second, the most urgent first.

There is one slot for each request of a second. A request holds its slot for a second from when Discord received it, so
Discord never counts too many in one second, as long as none takes over a second to get there. A longer stall can draw a
refusal, which discord.py waits out.
"""

from __future__ import annotations

import asyncio
import heapq
import math
from collections import deque
from dataclasses import dataclass, field

from triadbot.errors import PlayerError
from triadbot.language import tr
from triadbot.play.tasks import Urgency, urgency

BUSY_SECONDS = 10
# Discord bans an address at 10,000 refusals in ten minutes, which is 17 a second.
MOST_REFUSALS_A_SECOND = 12

_LATEST_ARRIVAL_SECONDS = 1.0
# The quickest ways there and back need not have met in one request, and a timer may ring a moment early.
_SPARE_SECONDS = 0.01
# Turns go first, but a queue of them that never empties must not stop all else.
_FIRST_CHOICE = (*[Urgency.TURN] * 8, Urgency.REPLY, *[Urgency.TURN] * 9, Urgency.REPLY, Urgency.AGENDA)


@dataclass(slots=True, eq=False)
class Slot:
    taken_at: float
    frees_at: float = math.inf
    refused: bool = False


@dataclass(order=True, slots=True)
class _Release:
    at: float
    slot: Slot = field(compare=False)


@dataclass(slots=True, eq=False)
class _Waiter:
    since: float
    slot: asyncio.Future[Slot]


class Limiter:
    def __init__(self, requests_a_second: int, share: float = 1.0) -> None:
        """`share` is this process's part of all the shards, and so of the requests that they have between them."""
        self._rate = requests_a_second * share
        self._size = max(1, int(self._rate))
        self._hold = max(1.0, 1 / self._rate)
        self._hold_refused = self._hold * max(1.0, requests_a_second / MOST_REFUSALS_A_SECOND)
        self._held: set[Slot] = set()
        self._releases: list[_Release] = []
        self._queues: dict[Urgency, deque[_Waiter]] = {level: deque() for level in Urgency}
        self._timer: asyncio.TimerHandle | None = None
        self._quickest_response = math.inf
        self._agenda_waits_until = -math.inf
        self.requests = self.refusals = 0

    @property
    def wait(self) -> float:
        """About how many seconds the messages that people are waiting for will take to go out."""
        turns = self._queues[Urgency.TURN]
        waited = _now() - turns[0].since if turns else 0.0
        return max(waited, (len(turns) + len(self._queues[Urgency.REPLY])) / self._rate)

    @property
    def is_near_a_ban(self) -> bool:
        """Whether refusals hold more slots than there are, which only those of interactions can bring about."""
        self._release_due(_now())
        return len(self._held) > self._size and sum(slot.refused for slot in self._held) > self._size

    def check_not_busy(self) -> None:
        """Before a match that a person asks for. Raises PlayerError while the games in play are already slowed."""
        if self.wait > BUSY_SECONDS:
            raise PlayerError(
                tr("So many games are on that a new match would be slow to play. Please try again in a few minutes.")
            )

    async def take(self) -> Slot:
        """Waits until one request may be sent, at the urgency of the work in hand."""
        level, now = urgency(), _now()
        self._release_due(now)
        if not any(queue for each, queue in self._queues.items() if each <= level) and self._has_room(level, now):
            return self._grant(level, now)
        waiter = _Waiter(now, asyncio.get_running_loop().create_future())
        self._queues[level].append(waiter)
        self._admit()
        try:
            return await waiter.slot
        except asyncio.CancelledError:
            if waiter in self._queues[level]:
                self._queues[level].remove(waiter)
            raise

    def responded(self, slot: Slot) -> None:
        """Discord has the request by now, so the slot need not allow for a slow journey."""
        now = _now()
        self._quickest_response = min(self._quickest_response, now - slot.taken_at)
        frees_at = now - self._quickest_response + self._hold + _SPARE_SECONDS
        if frees_at < slot.frees_at and not slot.refused:
            self._hold_until(slot, frees_at)
            self._admit()

    def refused(self, slot: Slot | None) -> None:
        """For a 401, 403 or 429. Its slot is held for so long that refusals can never reach the rate of a ban.

        An interaction's request had no slot, so its refusal takes one now.
        """
        slot = slot or Slot(_now())
        self.refusals += 1
        slot.refused = True
        self._hold_until(slot, _now() + self._hold_refused)

    def _has_room(self, level: Urgency, now: float) -> bool:
        free = self._size - len(self._held)
        if level is not Urgency.AGENDA or free > self._size / 2:
            return free > 0
        # The agenda leaves a few slots for a turn that may come, and spreads its requests so that slots free evenly.
        spared = 0 if self._queues[Urgency.TURN] or self._queues[Urgency.REPLY] else self._size // 12
        return free > spared and now >= self._agenda_waits_until

    def _grant(self, level: Urgency, now: float) -> Slot:
        self.requests += 1
        if level is Urgency.AGENDA:
            # Timers wake late, so a little lost time may be made up.
            self._agenda_waits_until = max(self._agenda_waits_until, now - 2 / self._rate) + 1 / self._rate
        slot = Slot(now)
        self._hold_until(slot, now + _LATEST_ARRIVAL_SECONDS + self._hold)
        return slot

    def _hold_until(self, slot: Slot, at: float) -> None:
        slot.frees_at = at
        self._held.add(slot)
        heapq.heappush(self._releases, _Release(at, slot))

    def _release_due(self, now: float) -> None:
        while self._releases and self._releases[0].at <= now:
            slot = heapq.heappop(self._releases).slot
            if slot.frees_at <= now:
                self._held.discard(slot)

    def _admit(self) -> None:
        """Lets in all who can go now, and sets the timer for the next."""
        now = _now()
        self._release_due(now)
        while (level := self._next_level(now)) is not None:
            waiter = self._queues[level].popleft()
            if not waiter.slot.cancelled():
                waiter.slot.set_result(self._grant(level, now))
        if self._timer:
            self._timer.cancel()
        if any(self._queues.values()):
            times = (self._releases[0].at, self._agenda_waits_until)
            self._timer = asyncio.get_running_loop().call_later(min(at for at in times if at > now) - now, self._admit)

    def _next_level(self, now: float) -> Urgency | None:
        levels = (_FIRST_CHOICE[self.requests % len(_FIRST_CHOICE)], *Urgency)
        return next((level for level in levels if self._queues[level] and self._has_room(level, now)), None)


def _now() -> float:
    return asyncio.get_running_loop().time()
