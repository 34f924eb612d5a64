"""Puts the gateway, the REST API and the attachments of a `World` on one loopback port."""

from typing import Self

from aiohttp import web

from triadbot.standin.accounts import Application, User
from triadbot.standin.gateway import Gateway
from triadbot.standin.limits import RateLimits
from triadbot.standin.people import Person
from triadbot.standin.permissions import Permission
from triadbot.standin.places import Server
from triadbot.standin.rest import PREFIX, Rest
from triadbot.standin.wire import snowflakes
from triadbot.standin.world import World


class StandIn(World):
    """Serves Discord's gateway and REST API on loopback for the length of an `async with` block.

    `message_content` is the developer portal's switch for that intent. `round_trip` adds that many seconds of network
    delay, half in each direction. For long runs, `history` bounds the messages kept in each channel, and
    `keep_files=False` keeps only the size of an attachment.
    """

    gateway_type = Gateway
    rest_type = Rest

    def __init__(
        self,
        *,
        shard_count: int = 1,
        message_content: bool = True,
        rate_limits: bool = True,
        round_trip: float = 0.0,
        heartbeat_interval: float = 41.25,
        history: int | None = None,
        keep_files: bool = True,
        bot_id: int | None = None,
    ) -> None:
        bot = User(bot_id or next(snowflakes()) - 1, "Triad Hunt", bot=True)
        gateway = self.gateway_type(Application(bot, message_content, shard_count), heartbeat_interval)
        super().__init__(gateway, history=history, keep_files=keep_files)
        self.api_url = ""
        self.limits = RateLimits(enabled=rate_limits)
        self._rest = self.rest_type(self, self.limits)
        self.gateway.delay = self._rest.delay = round_trip / 2
        app = web.Application(client_max_size=25 << 20)
        app.router.add_get("/gateway", self.gateway.serve)
        app.router.add_get(r"/attachments/{file:\d+}/{name}", self._download)
        self._rest.mount(app.router)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)

    @property
    def token(self) -> str:
        return self.application.token

    def add_person(
        self,
        name: str,
        *servers: Server,
        permissions: Permission = Permission.NONE,
        bot: bool = False,
        id: int | None = None,
        locale: str = "en-US",
        display_name: str | None = None,
        installed: bool = False,
    ) -> Person:
        """Adds a person to these servers, with `permissions` on top of those that everyone has."""
        person = Person(self, name, bot=bot, id=id)
        person.locale, person.display_name, person.installed = locale, display_name, installed
        self.users[person.id] = person
        for server in servers:
            self.add_member(server, person, permissions)
        return person

    async def _download(self, request: web.Request) -> web.Response:
        file = self.files.get(int(request.match_info["file"]))
        if file is None or file.data is None:
            raise web.HTTPNotFound
        return web.Response(body=file.data, content_type="application/octet-stream")

    async def __aenter__(self) -> Self:
        await self._runner.setup()
        # A bot with a thousand games opens as many connections at once, and a full backlog stalls one for a second.
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=4096).start()
        host, port = self._runner.addresses[0]
        self.api_url = f"http://{host}:{port}{PREFIX}"
        self.gateway.url = f"ws://{host}:{port}/gateway"
        self.files_url = f"http://{host}:{port}/attachments"
        return self

    async def __aexit__(self, *_: object) -> None:
        self.gateway.close()
        await self._runner.cleanup()
        if self._rest.crashes:
            raise self._rest.crashes[0]
