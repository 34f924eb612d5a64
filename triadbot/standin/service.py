"""The stand-in itself: a world, served on a loopback port."""

from typing import Self

from aiohttp import web

from triadbot.standin.faults import Faults
from triadbot.standin.limits import RateLimits
from triadbot.standin.people import Person
from triadbot.standin.permissions import Permission
from triadbot.standin.places import Server
from triadbot.standin.rest import PREFIX, Rest
from triadbot.standin.traffic import Traffic
from triadbot.standin.world import World


class StandIn(World):
    """Use with `async with`.

    `message_content` is the developer portal's switch for that intent. For long runs, `history` bounds the messages
    kept in each channel and the log of requests, and `keep_files=False` keeps only the size of an attachment.
    """

    def __init__(
        self,
        *,
        shard_count: int = 1,
        message_content: bool = True,
        rate_limits: bool = True,
        heartbeat_interval: float = 41.25,
        history: int | None = None,
        keep_files: bool = True,
    ) -> None:
        super().__init__(
            shard_count=shard_count,
            message_content=message_content,
            heartbeat_interval=heartbeat_interval,
            history=history,
            keep_files=keep_files,
        )
        self.api_url = ""
        self.faults = Faults()
        self.limits = RateLimits(enabled=rate_limits)
        self.traffic = Traffic(history)
        self._rest = Rest(self, self.faults, self.limits, self.traffic)
        app = web.Application(client_max_size=25 << 20)
        app.router.add_get("/gateway", self.gateway.serve)
        self._rest.mount(app.router)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)

    @property
    def token(self) -> str:
        return self.application.token

    def add_person(
        self, name: str, *servers: Server, permissions: Permission = Permission.NONE, bot: bool = False
    ) -> Person:
        """A member of these servers, with `permissions` on top of everyone's."""
        person = Person(self, name, bot=bot)
        self.users[person.id] = person
        for server in servers:
            self.add_member(server, person, permissions)
        return person

    async def __aenter__(self) -> Self:
        await self._runner.setup()
        # A bot with a thousand games opens as many connections at once, and a full backlog stalls one for a second.
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=4096).start()
        host, port = self._runner.addresses[0]
        self.api_url = f"http://{host}:{port}{PREFIX}"
        self.gateway.url = f"ws://{host}:{port}/gateway"
        return self

    async def __aexit__(self, *_: object) -> None:
        self.faults.lift_all()
        self.gateway.close()
        await self._runner.cleanup()
        if self._rest.crashes:
            raise self._rest.crashes[0]
