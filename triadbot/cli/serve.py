"""Runs the bot until it is told to stop."""

from __future__ import annotations

import asyncio
import gc
import logging
import signal
import sys
from argparse import Namespace
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress

import aiohttp
import discord

from triadbot.art import warm_up
from triadbot.errors import SetupError
from triadbot.logs import start_logging
from triadbot.settings import Settings, load_settings
from triadbot.store.lock import sole_use_of
from triadbot.ui.bot import TriadBot

if sys.platform == "win32":
    from asyncio import new_event_loop
else:
    from uvloop import new_event_loop

log = logging.getLogger(__name__)

Assemble = Callable[[Settings], TriadBot]

NO_TOKEN = (
    "DISCORD_TOKEN is not set: make a bot at https://discord.com/developers/applications and put its token in .env, "
    "or try the game without one by running `triadbot demo`."
)
NO_INTENT = (
    "Switch on Message Content Intent on the Bot page of Discord's developer portal, "
    "or set TRIADBOT_MESSAGE_CONTENT=false to play without typed calls."
)
_BAD_TOKEN = (
    "Discord refused DISCORD_TOKEN: reset the token on the Bot page of its developer portal, and use the new one."
)
_CLOSING_SECONDS = 4


def run(args: Namespace) -> int:
    settings = load_settings()
    if not settings.token:
        raise SetupError(NO_TOKEN)
    start_logging(settings)
    bot = args.assemble(settings)
    with sole_use_of(bot.parts.db), explained(), asyncio.Runner(loop_factory=new_event_loop) as runner:
        runner.run(_serve(bot, settings.token.get_secret_value()))
    return 0


@contextmanager
def explained() -> Iterator[None]:
    """Turns Discord's refusals at start-up into sentences."""
    try:
        yield
    except discord.LoginFailure:
        raise SetupError(_BAD_TOKEN) from None
    except discord.PrivilegedIntentsRequired:
        raise SetupError(NO_INTENT) from None
    except discord.ConnectionClosed as error:
        if error.code in (4010, 4011):
            raise SetupError("Discord refused the shards, so mend or unset TRIADBOT_SHARD_COUNT.") from None
        raise SetupError(_BAD_TOKEN if error.code == 4004 else f"Discord closed the gateway ({error.code}).") from None
    except (
        aiohttp.ClientError,
        discord.HTTPException,
        discord.RateLimited,
        discord.GatewayNotFound,
        TimeoutError,
    ) as error:
        why = " ".join(str(error).split())[:200] or type(error).__name__
        raise SetupError(f"Discord can't be reached ({why}), so check the network and TRIADBOT_API_URL.") from None


async def until_stopped(work: Awaitable[object]) -> None:
    """Returns when `work` does, or on SIGTERM or Ctrl-C, leaving it running."""
    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        # Windows has no such handlers. There, Ctrl-C cancels this task instead.
        with suppress(NotImplementedError):
            loop.add_signal_handler(number, stop.set)
    working, stopping = asyncio.ensure_future(work), asyncio.create_task(stop.wait())
    await asyncio.wait([working, stopping], return_when=asyncio.FIRST_COMPLETED)
    stopping.cancel()
    if working.done():
        working.result()


def _spare_the_collector() -> None:
    # A collection stops every game for as long as it takes to walk the heap, and most of that never becomes garbage.
    gc.collect()
    gc.freeze()
    gc.set_threshold(700, 5, 200)


async def _serve(bot: TriadBot, token: str) -> None:
    async def start() -> None:
        await bot.parts.db.open()
        await bot.login(token)
        await asyncio.to_thread(warm_up)
        _spare_the_collector()
        if bot.settings.metrics_address:
            bot.parts.monitor.watch_the_loop()
        await bot.connect()

    try:
        await until_stopped(start())
        log.info("Stopping")
    finally:
        # A silent gateway would take half a minute to close.
        await asyncio.wait([asyncio.create_task(bot.close())], timeout=_CLOSING_SECONDS)
