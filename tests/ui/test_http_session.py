"""The session's own way of sending, against a server on loopback that answers with the bytes that it is given."""

import asyncio
import gzip
import re
import ssl
from contextlib import AsyncExitStack, suppress
from io import BytesIO

import aiohttp
import pytest
import trustme

from triadbot.play.display import UndeliveredError
from triadbot.ui import internals
from triadbot.ui.outbound.failures import reaching_discord
from triadbot.ui.outbound.http_session import LARGEST_SHORT_BODY, HttpSession
from triadbot.ui.outbound.limiter import Limiter
from triadbot.ui.outbound.pacing import Pacing

JSON = {"Content-Type": "application/json", "User-Agent": "DiscordBot", "Authorization": "Bot secret"}
EMPTY = b"HTTP/1.1 204 No Content\r\n\r\n"
HINTS = b"HTTP/1.1 103 Early Hints\r\n\r\n"
CLOSE = None


def ok(body, headers=b""):
    return b"HTTP/1.1 200 OK\r\n%sContent-Length: %d\r\n\r\n%s" % (headers, len(body), body)


class Server:
    def __init__(self):
        self.script, self.requests, self.connections = [], [], 0
        """For each request, the steps of its response: bytes, an event to wait for, or CLOSE."""

    async def serve(self, reader, writer):
        self.connections += 1
        with suppress(asyncio.IncompleteReadError, ConnectionError):
            while not writer.is_closing():
                line, *headers = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
                headers = dict(each.split(": ", 1) for each in headers)
                self.requests.append((line, headers, await reader.readexactly(int(headers.get("Content-Length", 0)))))
                for step in self.script.pop(0) if self.script else [EMPTY]:
                    if step is CLOSE:
                        writer.close()
                    elif isinstance(step, bytes):
                        writer.write(step)
                    else:
                        await step.wait()
        writer.close()

    async def send(self, method="POST", **options):
        with reaching_discord():
            options = {"headers": JSON, "data": "{}"} | options
            async with self.session.request(method, f"{self.url}/channels/1/messages", **options) as response:
                return response.status, await response.text(encoding="utf-8")


@pytest.fixture
async def start():
    async with AsyncExitStack() as stack:

        async def start(certificate=None, trust=True):
            server, trace = Server(), aiohttp.TraceConfig()
            server.left_to_aiohttp = []

            async def note(_session, _context, request):
                server.left_to_aiohttp.append(request.method)

            trace.on_request_start.append(note)
            listening = await asyncio.start_server(server.serve, "127.0.0.1", ssl=certificate)
            stack.callback(listening.close)
            server.url = f"{'https' if certificate else 'http'}://127.0.0.1:{listening.sockets[0].getsockname()[1]}/api"
            server.plain = aiohttp.ClientSession(connector=aiohttp.TCPConnector(ssl=trust), trace_configs=[trace])
            await stack.enter_async_context(server.plain)
            server.session = HttpSession(server.plain, server.url, Pacing(Limiter(50)))
            return server

        yield start


@pytest.fixture
async def server(start):
    return await start()


def form_with(picture):
    form = aiohttp.FormData(quote_fields=False)
    form.add_field("payload_json", '{"content":"결! ✅"}')
    form.add_field("files[0]", BytesIO(picture), filename="grid.png", content_type="application/octet-stream")
    return form


@pytest.mark.parametrize(
    ("method", "options", "is_short"),
    [
        ("POST", lambda: {"headers": JSON, "data": '{"content":"결! ✅"}'}, True),
        ("PATCH", lambda: {"headers": JSON, "data": "{}", "params": {"wait": 1, "with": "a b"}, "proxy": None}, True),
        ("POST", lambda: {"headers": {}, "data": form_with(bytes(range(256)) * 80)}, True),
        ("POST", lambda: {"headers": {}, "data": form_with(bytes(LARGEST_SHORT_BODY))}, False),
        ("PUT", lambda: {"headers": JSON, "data": "[]"}, False),
        ("POST", lambda: {"headers": {}, "data": None}, False),
        ("GET", lambda: {"headers": {}, "data": None, "params": {"limit": 30}}, False),
    ],
)
async def test_a_request_is_what_aiohttp_itself_would_have_sent(server, method, options, is_short):
    await server.send(method, **options())
    assert server.left_to_aiohttp == ([] if is_short else [method])
    async with server.plain.request(method, f"{server.url}/channels/1/messages", **options()):
        pass
    # A form's boundary is random.
    ours, aiohttps = (
        re.sub("[0-9a-f]{32}", "boundary", repr((line, sorted(headers.items()), body)))
        for line, headers, body in server.requests
    )
    assert ours == aiohttps
    assert server.connections == 1


@pytest.mark.parametrize(
    ("response", "connections"),
    [
        ([ok("합".encode())], 1),
        ([ok(gzip.compress("합".encode()), b"Content-Encoding: gzip\r\n")], 1),
        ([b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n1\r\n\xed\r\n", b"2\r\n\x95\xa9\r\n0\r\n\r\n"], 1),
        ([HINTS, ok("합".encode())], 1),
        ([ok("합".encode(), b"Connection: close\r\n")], 2),
        ([b"HTTP/1.1 200 OK\r\n\r\n" + "합".encode(), CLOSE], 2),
    ],
)
async def test_a_response_is_read_whole_and_its_connection_is_kept_only_if_it_may_be(server, response, connections):
    server.script = [response]
    assert [await server.send(), await server.send()] == [(200, "합"), (204, "")]
    assert server.connections == connections


@pytest.mark.parametrize("response", [[CLOSE], [ok(b"cut short")[:-3], CLOSE], [b"<html>Not HTTP</html>\r\n\r\n"]])
async def test_a_broken_response_is_worth_another_try_and_is_not_sent_again_unasked(server, response):
    server.script = [response]
    with pytest.raises(UndeliveredError):
        await server.send()
    assert len(server.requests) == 1
    assert await server.send() == (204, "")


@pytest.mark.parametrize("sent_in_time", [0, len(HINTS), -2])
async def test_a_hung_request_gives_up_and_its_late_response_is_not_taken_for_the_next(
    server, monkeypatch, sent_in_time
):
    late, released = HINTS + ok(b"first"), asyncio.Event()
    server.script = [[late[:sent_in_time], released, late[sent_in_time:]], [ok(b"second")]]
    with monkeypatch.context() as patch:
        patch.setattr(internals, "HANG_SECONDS", 0.2)
        with pytest.raises(UndeliveredError, match="Timeout"):
            await server.send()
    released.set()
    assert await server.send() == (200, "second")


async def test_requests_at_one_time_each_get_their_own_response(server):
    released = asyncio.Event()
    server.script = [[released, ok(b"slow")], [ok(b"quick")]]
    slow = asyncio.create_task(server.send())
    while not server.requests:  # noqa: ASYNC110 - the server has no event for it
        await asyncio.sleep(0.01)
    assert await server.send() == (200, "quick")
    released.set()
    assert await slow == (200, "slow")


async def test_tls_is_used_and_a_certificate_that_is_not_trusted_gets_no_token(start):
    authority, certificate = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(certificate)
    trusting = ssl.create_default_context()
    authority.configure_trust(trusting)
    known, unknown = await start(certificate, trusting), await start(certificate)

    assert [await known.send(), await known.send()] == [(204, "")] * 2
    assert (known.connections, known.left_to_aiohttp) == (1, [])
    with pytest.raises(UndeliveredError, match="Certificate"):
        await unknown.send()
    assert unknown.requests == []


async def test_a_proxy_is_used_if_discord_py_is_given_one(start):
    server, proxy = await start(), await start()
    await server.send(proxy=proxy.url.removesuffix("/api"))
    assert server.requests == []
    assert [line for line, _, _ in proxy.requests] == [f"POST {server.url}/channels/1/messages HTTP/1.1"]


async def test_a_line_break_in_a_header_is_refused(server):
    with pytest.raises(ValueError, match="header"):
        await server.send(headers={"X-Audit-Log-Reason": "one\r\nX-Other: two"})
    assert server.requests == []


async def test_nothing_is_sent_once_the_bot_is_stopping(server):
    await server.session.close()
    with pytest.raises(UndeliveredError, match="stopping"):
        await server.send()
    assert server.connections == 0
