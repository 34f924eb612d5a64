"""Simulates Discord's gateway, the WebSocket that sends each shard the events of its servers that its intents allow."""

import asyncio
from collections import Counter
from dataclasses import dataclass
from enum import IntEnum

from aiohttp import WSMsgType, web

from triadbot.standin.accounts import Application
from triadbot.standin.places import Server
from triadbot.standin.session import Connection, Op, Session
from triadbot.standin.waiting import PATIENCE, Signal, sleep_if_positive
from triadbot.standin.wire import Json

SERVERS_IN_A_SHARD = 2500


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
    SHARDING_REQUIRED = 4011
    DISALLOWED_INTENT = 4014


@dataclass(frozen=True, slots=True)
class Event:
    name: str
    data: Json
    server: Server | None
    intent: Intent = Intent.GUILDS
    blanked: Json | None = None
    """A copy of `data` with the message's content removed, for a bot that lacks the message content intent."""


class Gateway:
    def __init__(self, application: Application, heartbeat_interval: float) -> None:
        self.url = ""
        self.heartbeat_interval = heartbeat_interval
        self.delay = 0.0
        """The seconds that a frame takes to travel, in either direction."""
        self.identifies: Counter[int] = Counter()
        self.resumes: Counter[int] = Counter()
        self.refusals = 0
        self.changed = Signal()
        self.application = application
        self.servers: dict[int, Server] = {}
        self._sessions: dict[str, Session] = {}
        self._connections: set[Connection] = set()
        self._refusing = False

    def dispatch(self, event: Event) -> None:
        for session in self._sessions.values():
            shard = event.server.shard(session.shard_count) if event.server else 0
            if shard == session.shard and session.intents & event.intent == event.intent:
                sees_content = session.intents & Intent.MESSAGE_CONTENT and self.application.message_content
                session.dispatch(event.name, event.data if sees_content else event.blanked or event.data)

    async def connected(self, *shards: int, within: float = PATIENCE) -> None:
        """Waits until these shards, or by default all shards, have identified or resumed."""
        wanted = set(shards or range(self.application.shard_count))
        await self.changed.until(
            lambda: wanted <= {session.shard for session in self._sessions.values() if session.connection},
            f"shards {sorted(wanted)} to connect",
            within,
        )

    async def serve(self, request: web.Request) -> web.StreamResponse:
        if self._refusing or request.transport is None:
            self.refusals += 1
            self.changed.notify()
            return web.Response(status=503)
        socket = web.WebSocketResponse(compress=False)
        connection = Connection(socket, request.transport, self.delay)
        await socket.prepare(request)
        self._connections.add(connection)
        sending = asyncio.create_task(connection.send_queued())
        connection.send(Op.HELLO, {"heartbeat_interval": round(self.heartbeat_interval * 1000)})
        try:
            while (frame := await socket.receive()).type is WSMsgType.TEXT:
                await sleep_if_positive(self.delay)
                if code := self._receive(connection, frame.json()):
                    await socket.close(code=code)
            if frame.type is WSMsgType.CLOSE and frame.data in (1000, 1001) and connection.session:
                self._sessions.pop(connection.session.id, None)  # A normal close also ends the session.
        finally:
            sending.cancel()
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
        if server is None or not self._can_reach(server) or self.application.user not in server.members:
            return
        wanted = set(map(int, request.get("user_ids") or ()))
        members = [server.member_payload(user) for user in server.members if user.id in wanted]
        chunk = {"guild_id": str(server.id), "members": members, "chunk_index": 0, "chunk_count": 1}
        self._reply(session, Event("GUILD_MEMBERS_CHUNK", chunk | {"nonce": request.get("nonce")}, server, Intent.NONE))

    def _can_reach(self, server: Server) -> bool:
        return server.available

    def _reply(self, session: Session, event: Event) -> None:
        session.dispatch(event.name, event.data)

    def _identify(self, connection: Connection, data: Json) -> Close | None:
        shard, count = data.get("shard", (0, 1))
        if not 0 <= shard < count:
            return Close.INVALID_SHARD
        if data["intents"] & Intent.MESSAGE_CONTENT and not self.application.message_content:
            return Close.DISALLOWED_INTENT
        if data["intents"] & (Intent.GUILD_MEMBERS | Intent.GUILD_PRESENCES):
            return Close.DISALLOWED_INTENT
        bot = self.application.user
        servers = [server for server in self.servers.values() if bot in server.members and server.shard(count) == shard]
        if len(servers) > SERVERS_IN_A_SHARD:
            return Close.SHARDING_REQUIRED
        for old in self._sessions_of(shard):
            if old.connection is None:  # A crashed bot left this session, and will not resume it.
                del self._sessions[old.id]
        session = Session(shard, count, data["intents"])
        session.attach(connection)
        self._sessions[session.id] = session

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
            if self._can_reach(server):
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
