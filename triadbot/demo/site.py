"""The page's web server. It listens on loopback, and answers only its own page."""

from __future__ import annotations

import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from urllib.parse import quote

from aiohttp import web
from aiohttp.typedefs import Handler

from triadbot.demo.chat import Chat
from triadbot.demo.page_words import PAGE, page_words
from triadbot.demo.view import picture_size
from triadbot.demo.window import Window
from triadbot.errors import SetupError
from triadbot.language import language_for, speaking
from triadbot.standin import Person

_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
# This leaves room for three files of Discord's 10 MB, in base 64.
_LARGEST_REQUEST = 48 << 20


def listen(port: int | None, last_port: int | None) -> socket.socket:
    """Opens the page's listening socket. Without `port` it tries `last_port` first, so open windows reconnect."""
    if not port and last_port:
        with suppress(OSError):
            return socket.create_server(("127.0.0.1", last_port))
    try:
        return socket.create_server(("127.0.0.1", port or 0))
    except OSError as error:
        raise SetupError(f"The demo could not start ({error.strerror}), so try another --port.") from None


@asynccontextmanager
async def serving(chat: Chat, listener: socket.socket) -> AsyncIterator[None]:
    site = _Site(chat, listener.getsockname()[1])
    app = web.Application(middlewares=[site.guard])
    app.router.add_get("/", site.front)
    app.router.add_get("/page/{name}", site.part)
    app.router.add_get(r"/files/{id:\d{1,20}}/{name}", site.file)
    app.router.add_get("/words", site.words)
    app.router.add_get("/socket", site.socket)
    app.on_shutdown.append(site.close_windows)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        await web.SockSite(runner, listener).start()
        yield
    finally:
        await runner.cleanup()


class _Site:
    def __init__(self, chat: Chat, port: int) -> None:
        self._chat = chat
        # A browser leaves out port 80.
        self._hosts = {f"{host}:{port}".removesuffix(":80") for host in ("127.0.0.1", "localhost")}
        self._parts = {file.name: file for file in PAGE.iterdir() if file.suffix in _TYPES}
        self._sockets: set[web.WebSocketResponse] = set()

    @web.middleware
    async def guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        """Refuses requests from other sites, including a site that points its own name at loopback."""
        host = request.headers.get("Host")
        if host not in self._hosts or request.headers.get("Origin") not in (None, f"http://{host}"):
            raise web.HTTPForbidden(text="The demo answers only its own page.")
        response = await handler(request)
        if not response.prepared:
            response.headers.update(_HEADERS)
        return response

    async def front(self, request: web.Request) -> web.StreamResponse:
        person = self._person(request)
        if request.query.get("as") != person.name:
            raise web.HTTPFound(request.rel_url.update_query({"as": person.name}))
        return self._part("index.html")

    async def part(self, request: web.Request) -> web.StreamResponse:
        return self._part(request.match_info["name"])

    async def words(self, request: web.Request) -> web.StreamResponse:
        with speaking(language_for(request.query.get("locale"))):
            return web.json_response(page_words())

    async def file(self, request: web.Request) -> web.StreamResponse:
        if not (file := self._chat.files().get(int(request.match_info["id"]))):
            raise web.HTTPNotFound(text="That file's message is gone.")
        if picture_size(file):
            return web.Response(body=file.data, content_type="image/png", headers={"Cache-Control": "max-age=86400"})
        saved_as = f"attachment; filename*=UTF-8''{quote(file.filename)}"
        return web.Response(body=file.data, headers={"Content-Disposition": saved_as})

    async def socket(self, request: web.Request) -> web.StreamResponse:
        person, socket_ = self._person(request), web.WebSocketResponse(max_msg_size=_LARGEST_REQUEST, compress=False)
        try:
            await socket_.prepare(request)
        except ConnectionResetError:
            # The window was closed or reloaded while it was connecting.
            return web.Response()
        self._sockets.add(socket_)
        try:
            await Window(self._chat, person, request.query.get("locale", "en-US"), socket_).serve()
        finally:
            self._sockets.remove(socket_)
        return socket_

    async def close_windows(self, _app: web.Application) -> None:
        for socket_ in list(self._sockets):
            await socket_.close()

    def _part(self, name: str) -> web.StreamResponse:
        if not (file := self._parts.get(name)):
            raise web.HTTPNotFound
        headers = {"Content-Type": f"{_TYPES[file.suffix]}; charset=utf-8", "Cache-Control": "no-cache"}
        return web.FileResponse(file, headers=headers)

    def _person(self, request: web.Request) -> Person:
        people = self._chat.people
        name = request.query.get("as", next(iter(people)))
        if not (person := people.get(name.capitalize())):
            raise web.HTTPNotFound(text=f"Nobody here is called {name}. Open /?as= with one of: {', '.join(people)}.")
        return person
