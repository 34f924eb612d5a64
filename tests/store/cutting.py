"""A relay on loopback between the bot and the tests' PostgreSQL, which cuts connections."""

import asyncio
from contextlib import asynccontextmanager, suppress

from sqlalchemy import make_url


class Relay:
    def __init__(self, address):
        self._target, self._pairs = make_url(address), []
        self.address = None
        self.down = False
        self.cut_at = None
        """If set, the next COMMIT is cut "after" the server has done it, or "before" it gets there.

        With "unnoticed" it never gets there either, and the server's side of the connection stays open.
        """
        self.stay_down = False
        self.was_cut = asyncio.Event()
        self.tls = None
        """If this is a server's SSL context, the relay speaks TLS to the bot."""
        self.heard_anything = False

    def cut_all(self):
        for pair in self._pairs:
            for side in pair:
                side.close()

    async def serve(self, from_bot, to_bot):
        if self.down:
            to_bot.close()
            return
        if self.tls:
            await from_bot.readexactly(8)
            to_bot.write(b"S")
            try:
                await to_bot.start_tls(self.tls)
            except OSError:
                return
        from_server, to_server = await asyncio.open_connection(self._target.host, self._target.port)
        self._pairs.append((to_bot, to_server))
        answers = asyncio.create_task(self._pass_answers(from_server, to_bot))
        with suppress(ConnectionError):
            while data := await from_bot.read(65536):
                self.heard_anything = True
                if self.cut_at and b"COMMIT;" in data:
                    when, self.cut_at, self.down = self.cut_at, None, self.stay_down
                    answers.cancel()
                    await asyncio.wait([answers])
                    if when == "after":
                        to_server.write(data)
                        await from_server.read(65536)
                    to_bot.close()
                    self.was_cut.set()
                    if when == "unnoticed":
                        return
                    break
                to_server.write(data)
        to_server.close()

    async def _pass_answers(self, from_server, to_bot):
        with suppress(ConnectionError):
            while data := await from_server.read(65536):
                to_bot.write(data)
        to_bot.close()


@asynccontextmanager
async def relay_to(address):
    relay = Relay(address)
    server = await asyncio.start_server(relay.serve, "127.0.0.1", 0)
    url = make_url(address).set(host="127.0.0.1", port=server.sockets[0].getsockname()[1], query={"sslmode": "disable"})
    relay.address = url.render_as_string(hide_password=False)
    try:
        yield relay
    finally:
        relay.cut_all()
        server.close()
