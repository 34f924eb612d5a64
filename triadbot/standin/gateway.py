"""The gateway: who is connected, which events each hears, and the ways in which that can go wrong."""

import asyncio
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import IntEnum

from aiohttp import WSMsgType, web

from triadbot.standin.accounts import Application
from triadbot.standin.places import Server
from triadbot.standin.session import Connection, Op, Session
from triadbot.standin.waiting import PATIENCE, Signal
from triadbot.standin.wire import Json


class Intent(IntEnum):
    NONE = 0
    GUILDS = 1 << 0
    GUILD_MEMBERS = 1 << 1
    GUILD_PRESENCES = 1 << 8
    GUILD_MESSAGES = 1 << 9
    DIRECT_MESSAGES = 1 << 12
    MESSAGE_CONTENT = 1 << 15


class Close(IntEnum):
    AUTHENTICATION_FAILED = 4004
    INVALID_SHARD = 4010
    DISALLOWED_INTENT = 4014


@dataclass(frozen=True, slots=True)
class Event:
    name: str
    data: Json
    server: Server | None
    intent: Intent = Intent.GUILDS
    blanked: Json | None = None
    """What a session without the message content intent gets instead of `data`."""


class Gateway:
    def __init__(self, application: Application, heartbeat_interval: float) -> None:
        self.url = ""
        self.heartbeat_interval = heartbeat_interval
        self.identifies: Counter[int] = Counter()
        self.resumes: Counter[int] = Counter()
        self.refusals = 0
        self.changed = Signal()
        self.application = application
        self.servers: dict[int, Server] = {}
        self._sessions: dict[str, Session] = {}
        self._connections: set[Connection] = set()
        self._refusing = False
        self._held: dict[Server | None, list[Event]] = {}
        self._route: Callable[[Event], None] = self._deliver

    def dispatch(self, event: Event) -> None:
        if event.server in self._held:
            self._held[event.server].append(event)
        elif event.server is None or event.server.available:
            self._route(event)

    async def connected(self, *shards: int, within: float = PATIENCE) -> None:
        """Wait until these shards, or all that Discord recommends, have identified or resumed."""
        wanted = set(shards or range(self.application.shard_count))
        await self.changed.until(
            lambda: wanted <= {session.shard for session in self._sessions.values() if session.connection},
            f"shards {sorted(wanted)} to connect",
            within,
        )

    # Faults. Where one takes a shard, None means every shard.

    def drop(self, shard: int | None = None, *, resume: bool = True) -> None:
        """Cut the socket. Events from now on are replayed if the bot may resume, and lost if not."""
        for session in self._sessions_of(shard):
            if session.connection:
                session.connection.cut()
            if not resume:
                del self._sessions[session.id]

    def invalidate(self, shard: int | None = None) -> None:
        """End the session by telling the bot so, on a socket that still works."""
        for session in self._sessions_of(shard):
            del self._sessions[session.id]
            if session.connection:
                session.connection.send(Op.INVALID_SESSION, False)

    @contextmanager
    def refusing(self) -> Iterator[None]:
        """Answer new connections with 503. Open ones carry on."""
        before, self._refusing = self._refusing, True
        try:
            yield
        finally:
            self._refusing = before

    @contextmanager
    def silent(self, shard: int | None = None) -> Iterator[None]:
        """Keep the open sockets open and send nothing on them. Their events arrive afterwards; new sockets work."""
        muted = [session.connection for session in self._sessions_of(shard) if session.connection]
        for connection in muted:
            connection.audible.clear()
        try:
            yield
        finally:
            for connection in muted:
                connection.audible.set()

    @contextmanager
    def doubling(self) -> Iterator[None]:
        """Deliver each event twice."""
        with self._routing(lambda event: self.deliver([event, event])):
            yield

    @contextmanager
    def holding(self, server: Server | None = None) -> Iterator[list[Event]]:
        """Collect events instead of delivering them. Pass them to `deliver` later, or lose them.

        Given a server, only its events are held, and with them the replies to requests for its members.
        """
        held: list[Event] = []
        if server is None:
            with self._routing(held.append):
                yield held
            return
        self._held[server] = held
        try:
            yield held
        finally:
            del self._held[server]

    def withdraw_message_content(self, *, close: bool = True) -> None:
        """Switch the intent off in the portal. Sessions that have it are closed, or else hear empty messages."""
        self.application.message_content = False
        for session in self._sessions_of(None) if close else ():
            if session.intents & Intent.MESSAGE_CONTENT:
                del self._sessions[session.id]
                if session.connection:
                    session.connection.close(Close.DISALLOWED_INTENT)

    def deliver(self, events: Iterable[Event]) -> None:
        for event in events:
            self._deliver(event)

    @contextmanager
    def _routing(self, route: Callable[[Event], None]) -> Iterator[None]:
        before, self._route = self._route, route
        try:
            yield
        finally:
            self._route = before

    # The protocol.

    async def serve(self, request: web.Request) -> web.StreamResponse:
        if self._refusing or request.transport is None:
            self.refusals += 1
            self.changed.notify()
            return web.Response(status=503)
        socket = web.WebSocketResponse(compress=False)
        connection = Connection(socket, request.transport)
        await socket.prepare(request)
        self._connections.add(connection)
        pump = asyncio.create_task(connection.pump())
        connection.send(Op.HELLO, {"heartbeat_interval": round(self.heartbeat_interval * 1000)})
        try:
            while (frame := await socket.receive()).type is WSMsgType.TEXT:
                if code := self._receive(connection, frame.json()):
                    await socket.close(code=code)
            if frame.type is WSMsgType.CLOSE and frame.data in (1000, 1001) and connection.session:
                self._sessions.pop(connection.session.id, None)  # A clean goodbye ends the session too.
        finally:
            pump.cancel()
            connection.detach()
            self._connections.remove(connection)
        return socket

    def close(self) -> None:
        self._refusing = True
        for connection in self._connections:
            connection.cut()

    def _receive(self, connection: Connection, frame: Json) -> Close | None:
        op, data = frame["op"], frame["d"]
        if op in (Op.IDENTIFY, Op.RESUME) and data["token"] != self.application.token:
            return Close.AUTHENTICATION_FAILED
        if op == Op.IDENTIFY:
            return self._identify(connection, data)
        if op == Op.RESUME:
            self._resume(connection, data)
        elif op == Op.HEARTBEAT and connection.audible.is_set():
            connection.send(Op.HEARTBEAT_ACK)
        elif op == Op.REQUEST_MEMBERS and connection.session:
            self._send_members(connection.session, data)
        return None

    def _send_members(self, session: Session, request: Json) -> None:
        server = self.servers.get(int(request["guild_id"]))
        if server is None or not server.available or self.application.user not in server.members:
            return
        wanted = set(map(int, request.get("user_ids") or ()))
        members = [server.member_payload(user) for user in server.members if user.id in wanted]
        chunk = {"guild_id": str(server.id), "members": members, "chunk_index": 0, "chunk_count": 1}
        event = Event("GUILD_MEMBERS_CHUNK", chunk | {"nonce": request.get("nonce")}, server, Intent.NONE)
        if server in self._held:
            self.dispatch(event)
        else:
            session.dispatch(event.name, event.data)

    def _identify(self, connection: Connection, data: Json) -> Close | None:
        shard, count = data.get("shard", (0, 1))
        if not 0 <= shard < count:
            return Close.INVALID_SHARD
        if data["intents"] & Intent.MESSAGE_CONTENT and not self.application.message_content:
            return Close.DISALLOWED_INTENT
        if data["intents"] & (Intent.GUILD_MEMBERS | Intent.GUILD_PRESENCES):
            return Close.DISALLOWED_INTENT
        for old in self._sessions_of(shard):
            if old.connection is None:  # Left by a crash: nobody will resume it now.
                del self._sessions[old.id]
        session = Session(shard, count, data["intents"])
        session.attach(connection)
        self._sessions[session.id] = session

        bot = self.application.user
        servers = [server for server in self.servers.values() if bot in server.members]
        servers = [server for server in servers if server.shard(count) == shard]
        ready = {
            "v": 10,
            "user": bot.payload(),
            "application": self.application.payload(),
            "guilds": [{"id": str(server.id), "unavailable": True} for server in servers],
            "session_id": session.id,
            "resume_gateway_url": self.url,
            "shard": [shard, count],
        }
        session.dispatch("READY", ready)
        for server in servers:
            if server.available:
                session.dispatch("GUILD_CREATE", server.payload(bot) | {"unavailable": False})
        self.identifies[shard] += 1
        self.changed.notify()
        return None

    def _resume(self, connection: Connection, data: Json) -> None:
        session = self._sessions.get(data["session_id"])
        if session is None or (missed := session.missed_since(data["seq"] or 0)) is None:
            connection.send(Op.INVALID_SESSION, False)
            return
        session.attach(connection)
        for frame in missed:
            connection.send_frame(frame)
        session.dispatch("RESUMED", {})
        self.resumes[session.shard] += 1
        self.changed.notify()

    def _sessions_of(self, shard: int | None) -> list[Session]:
        return [session for session in self._sessions.values() if shard in (None, session.shard)]

    def _deliver(self, event: Event) -> None:
        for session in self._sessions.values():
            shard = event.server.shard(session.shard_count) if event.server else 0
            if shard == session.shard and session.intents & event.intent == event.intent:
                sees_content = session.intents & Intent.MESSAGE_CONTENT and self.application.message_content
                session.dispatch(event.name, event.data if sees_content else event.blanked or event.data)
