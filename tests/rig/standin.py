"""The stand-in as tests and benchmarks use it: with faults on demand, and a record of the bot's requests."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from aiohttp import web

from tests.rig.faults import Faults
from tests.rig.gateway import FaultyGateway
from tests.rig.traffic import Request, Traffic
from triadbot import standin
from triadbot.standin import Channel, Interaction, Overwrite, Permission, Server
from triadbot.standin.gateway import Event
from triadbot.standin.limits import RateLimits
from triadbot.standin.rest import PREFIX, Rest
from triadbot.standin.routes.call import Handler
from triadbot.standin.waiting import PATIENCE
from triadbot.standin.world import World


class FaultyRest(Rest):
    def __init__(self, world: World, limits: RateLimits) -> None:
        super().__init__(world, limits)
        self.faults = Faults()
        self.traffic = Traffic(world.history)
        self._earlier_servers: set[int] = set()
        self._first_id = 0

    def forget_the_past(self) -> None:
        """From now on, no request about a server, channel or interaction that exists already is recorded or spoilt."""
        self._earlier_servers, self._first_id = set(self._world.servers), next(self._world.ids)
        self.traffic.clear()

    def _is_about_the_past(self, path: Mapping[str, str]) -> bool:
        if "channel" in path:
            return int(path["channel"]) < self._first_id
        if (token := path.get("token", "")) in self._world.interactions:
            return self._world.interactions[token].id < self._first_id
        return int(path.get("server", 0)) in self._earlier_servers

    async def _answer(self, route: str, handler: Handler, request: web.Request, body: bytes) -> web.Response:
        if self._first_id and self._is_about_the_past(request.match_info):
            return await super()._answer(route, handler, request, body)
        arrived = time.perf_counter()
        line = f"{request.method} {request.path.removeprefix(PREFIX)}"
        fault = self.faults.find(line)
        reply = await fault.strike(request) if fault and not fault.after else None
        if reply is None:
            reply = await super()._answer(route, handler, request, body)
        if fault and fault.after and (spoilt := await fault.strike(request)) is not None:
            reply = spoilt
        scope = reply.headers.get("X-RateLimit-Scope")
        self.traffic.record(route, Request(line, reply.status, len(body), arrived, scope))
        return reply


class StandIn(standin.StandIn):
    """A stand-in with faults on demand. It fails the test if Discord would ban the bot for its invalid requests."""

    gateway_type = FaultyGateway
    rest_type = FaultyRest
    gateway: FaultyGateway
    _rest: FaultyRest

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.drops_unnamed_files = True
        # Discord allows 3 seconds, which a busy machine can miss. Tests of that limit use `limit_response`.
        self.interaction_deadline = PATIENCE

    @property
    def faults(self) -> Faults:
        return self._rest.faults

    @property
    def traffic(self) -> Traffic:
        return self._rest.traffic

    def begin_afresh(self) -> None:
        """Prepares for another test of the same bot. What the bot still does for earlier tests goes unnoticed."""
        self._rest.forget_the_past()
        for records in (self.gateway.identifies, self.gateway.resumes, self.listeners, self.watchers, self.deprecated):
            records.clear()
        self.limits.enabled, self.limits.threads = True, RateLimits(enabled=True).threads

    def limit_response(self, interaction: Interaction, seconds: float = 3.0) -> None:
        """Makes an interaction expire unless the bot responds within this many seconds of its start."""
        interaction.at -= self.interaction_deadline - seconds

    def expire_tokens(self) -> None:
        """Makes every interaction's token invalid, as if 15 minutes had passed."""
        self.interactions.clear()

    def deny_bot(
        self, channel: Channel, permissions: Permission = Permission.SEND_MESSAGES | Permission.SEND_MESSAGES_IN_THREADS
    ) -> None:
        """Denies the bot these permissions in a channel. For a thread, they are denied in its parent channel."""
        self.set_overwrite(channel.parent or channel, self.bot.id, Overwrite(deny=int(permissions)))

    def restore_bot(self, channel: Channel) -> None:
        self.set_overwrite(channel.parent or channel, self.bot.id, None)

    def withdraw_message_content(self, *, close: bool = True) -> None:
        self.gateway.withdraw_message_content(close=close)

    @contextmanager
    def outage(self, server: Server) -> Iterator[None]:
        """Makes a server unavailable until the block ends. Its events are lost, and requests about it get a 503."""
        self.gateway.dispatch(Event("GUILD_DELETE", {"id": str(server.id), "unavailable": True}, server))
        server.available = False
        try:
            yield
        finally:
            server.available = True
            self.gateway.dispatch(Event("GUILD_CREATE", server.payload(self.bot) | {"unavailable": False}, server))

    @contextmanager
    def late(self, server: Server) -> Iterator[None]:
        """Keeps the gateway from sending this server until the block ends. REST requests about it still work."""
        self.gateway.late.add(server)
        try:
            yield
        finally:
            self.gateway.late.remove(server)
            self.gateway.dispatch(Event("GUILD_CREATE", server.payload(self.bot) | {"unavailable": False}, server))

    async def __aexit__(self, *error: object) -> None:
        self.faults.lift_all()
        await super().__aexit__(*error)
        if self.traffic.banned_for:
            raise AssertionError(f"Discord would ban this rate of invalid requests: {dict(self.traffic.banned_for)}")
