"""`triadbot demo` from outside, with no browser."""

import sqlite3
from contextlib import closing
from urllib.parse import urlsplit

import aiohttp
import pytest

from scripts.demo_page import Demo
from triadbot.demo.server import DAILY, GAMES
from triadbot.demo.site import listen
from triadbot.errors import SetupError


def has_started(home):
    with closing(sqlite3.connect(home / "data" / "demo.db")) as db:
        return bool(db.execute("SELECT * FROM servers").fetchall())


async def test_a_new_demo_waits_for_its_own_page_and_takes_each_action_once(home):
    with Demo(home) as demo:
        async with aiohttp.ClientSession(demo.url) as session:
            page = await session.get("/")
            assert page.url.query["as"] == "Ann"
            assert "default-src 'self'" in page.headers["Content-Security-Policy"]
            assert (await session.get("/?as=Zed")).status == 404
            for foreign in ({"Host": f"other.invalid:{urlsplit(demo.url).port}"}, {"Origin": "http://other.invalid"}):
                assert (await session.get("/", headers=foreign)).status == 403
                with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
                    await session.ws_connect("/socket", headers=foreign)
            assert not has_started(home)

            async with session.ws_connect("/socket?as=Bo") as socket:
                for key in ("one", "one", "two"):
                    await socket.send_json({"type": "send", "key": key, "channel": GAMES, "text": key})
                messages = []
                while not any(each["text"] == "two" for each in messages):
                    messages += (await socket.receive_json(timeout=60)).get("messages", [])
                assert [each["text"] for each in messages if each["text"]] == ["one", "two"]
                assert any(each["channel"] == str(DAILY) and each["buttons"] for each in messages)
                assert has_started(home)
        assert demo.stop() == 0
    assert demo.errors.read_text() == ""
    assert [file.name for file in (home / "data").iterdir() if file.stat().st_mode & 0o077] == []


def test_the_demo_listens_on_loopback_and_names_a_port_that_is_taken():
    with listen(None, None) as first:
        host, port = first.getsockname()
        assert host == "127.0.0.1"
        with pytest.raises(SetupError, match="another --port"):
            listen(port, None)
        with listen(None, last_port=port) as second:
            assert second.getsockname()[1] != port
