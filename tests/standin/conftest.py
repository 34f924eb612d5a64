import asyncio
import socket
import time
from types import SimpleNamespace

import pytest
from discord.gateway import DiscordWebSocket
from discord.http import Route

from tests.rig.standin import StandIn
from tests.standin.tiny_bot import PATIENCE, TinyBot
from triadbot.standin import limits


@pytest.fixture
def options():
    """Gives the stand-in's options. A test sets its own by parametrizing this name."""
    return {}


@pytest.fixture
async def standin(options, monkeypatch):
    def no_lookups(host, *args, **kwargs):
        raise socket.gaierror(f"a test tried to look up {host}")

    async with StandIn(**{"rate_limits": False} | options) as standin:
        monkeypatch.setattr(Route, "BASE", standin.api_url)
        # The bot has to set this itself. With None, one that does not has nowhere to connect to.
        monkeypatch.setattr(DiscordWebSocket, "DEFAULT_GATEWAY", None)
        monkeypatch.setattr(socket, "getaddrinfo", no_lookups)
        yield standin


@pytest.fixture
def all_at_once(standin, monkeypatch):
    """Stops the rate limits' clock until a request is refused, so that a slow machine can't spread out a burst."""
    began = time.monotonic()

    def now():
        return time.monotonic() if standin.traffic.rate_limited else began

    monkeypatch.setattr(limits, "time", SimpleNamespace(monotonic=now, time=time.time))


@pytest.fixture
def server(standin):
    return standin.add_server()


@pytest.fixture
def general(standin, server):
    return standin.add_channel(server)


@pytest.fixture
def ann(standin, server):
    return standin.add_person("ann", server)


@pytest.fixture
async def connect(standin):
    running = []

    async def connect(token=standin.token, **options):
        bot = TinyBot(**options)
        task = asyncio.create_task(bot.start(token))
        running.append((bot, task))
        await asyncio.sleep(0)
        ready = asyncio.create_task(bot.wait_until_ready())
        await asyncio.wait([task, ready], timeout=PATIENCE, return_when=asyncio.FIRST_COMPLETED)
        ready.cancel()
        if task.done():
            task.result()
        assert bot.is_ready()
        # On a busy machine, the bot may become ready before all of its servers have arrived.
        while any(each.unavailable and standin.servers[each.id] not in standin.gateway.late for each in bot.guilds):
            await bot.next_event("guild_available")
        return bot

    yield connect
    for bot, task in running:
        await bot.close()
        task.cancel()
        await asyncio.gather(task, return_exceptions=True)


@pytest.fixture
async def bot(connect, general, ann):
    return await connect()


@pytest.fixture
def channel(bot, general):
    """Gives #general as the bot sees it."""
    return bot.get_channel(general.id)
