"""A gateway socket and its session. The session outlasts the socket, so a bot can resume and get missed events."""

import asyncio
import contextlib
import json
import secrets
import time
from collections import deque
from dataclasses import dataclass, field
from enum import IntEnum

from aiohttp import web

from triadbot.standin.waiting import sleep_if_positive

REPLAY_LIMIT = 10_000


class Op(IntEnum):
    DISPATCH = 0
    HEARTBEAT = 1
    IDENTIFY = 2
    RESUME = 6
    REQUEST_MEMBERS = 8
    INVALID_SESSION = 9
    HELLO = 10
    HEARTBEAT_ACK = 11


class Connection:
    """One socket to the bot. Frames wait in a queue, so they keep their order when delayed or paused."""

    def __init__(self, socket: web.WebSocketResponse, transport: asyncio.Transport, delay: float) -> None:
        self.session: Session | None = None
        self.audible = asyncio.Event()
        self.audible.set()
        self._socket = socket
        self._transport = transport
        self._delay = delay
        # Each entry is the time when it is due, and a frame or the code to close with.
        self._outbox: asyncio.Queue[tuple[float, str | int]] = asyncio.Queue()

    def send(self, op: Op, data: object = None) -> None:
        self.send_frame(json.dumps({"op": op, "d": data}))

    def send_frame(self, frame: str) -> None:
        self._outbox.put_nowait((time.perf_counter() + self._delay, frame))

    def close(self, code: int) -> None:
        """Closes the socket with this code, after the frames that are already queued."""
        self.detach()
        self._outbox.put_nowait((time.perf_counter() + self._delay, code))

    async def send_queued(self) -> None:
        with contextlib.suppress(ConnectionError):
            while True:
                due, frame = await self._outbox.get()
                await sleep_if_positive(due - time.perf_counter())
                await self.audible.wait()
                if isinstance(frame, int):
                    await self._socket.close(code=frame)
                else:
                    await self._socket.send_str(frame)

    def detach(self) -> None:
        if self.session:
            self.session.connection = None
            self.session = None

    def cut(self) -> None:
        """Drops the socket with no closing handshake, as a failed network does."""
        self.detach()
        self._transport.abort()


@dataclass(eq=False)
class Session:
    shard: int
    shard_count: int
    intents: int
    id: str = field(default_factory=secrets.token_hex)
    connection: Connection | None = None
    sequence: int = 0
    recent: deque[str] = field(default_factory=lambda: deque(maxlen=REPLAY_LIMIT))

    def attach(self, connection: Connection) -> None:
        if self.connection:
            self.connection.cut()
        self.connection, connection.session = connection, self

    def dispatch(self, name: str, data: object) -> None:
        self.sequence += 1
        frame = json.dumps({"op": Op.DISPATCH, "t": name, "s": self.sequence, "d": data})
        self.recent.append(frame)
        if self.connection:
            self.connection.send_frame(frame)

    def missed_since(self, sequence: int) -> list[str] | None:
        """Returns the frames after `sequence`, or None if some of them are too old to have been kept."""
        start = len(self.recent) - (self.sequence - sequence)
        return list(self.recent)[start:] if start >= 0 else None
