"""Runs the bot until it is told to stop, either on Discord or in the local demo."""

from __future__ import annotations

import asyncio
import gc
import logging
import signal
import sys
from argparse import ArgumentParser, Namespace, _SubParsersAction
from collections.abc import Awaitable, Callable
from enum import Enum, auto
from importlib.util import find_spec

import discord

from triadbot import __version__
from triadbot.chat.bot import TriadBot
from triadbot.cli.connection import NO_INTENT, explained, obstacles, required_token
from triadbot.errors import SetupError
from triadbot.logs import start_logging
from triadbot.settings import Settings, load_settings
from triadbot.store.lock import serving, sole_use_of

if sys.platform == "win32":
    from asyncio import new_event_loop
else:
    from uvloop import new_event_loop

log = logging.getLogger(__name__)

Assemble = Callable[[Settings], TriadBot]

_CLOSING_SECONDS = 4
_DEMO_DATABASE = "data/demo.db"


class _Stop(Enum):
    ASKED = auto()
    INTENT_WITHDRAWN = auto()


def run(args: Namespace) -> int:
    settings = load_settings()
    token = required_token(settings)
    start_logging(settings)
    bot = args.assemble(settings)
    log.info("Triad Hunt %s starts, with the database %s", __version__, bot.parts.db.name)
    if _run_until_stopped(bot, token) is _Stop.INTENT_WITHDRAWN:
        log.warning(NO_INTENT)
        # A client's intents can't be changed, so a new bot is built, which resumes the games as after a restart.
        bot = args.assemble(settings.model_copy(update={"message_content": False}))
        bot.message_intent.withdrawn = True
        _run_until_stopped(bot, token)
    return 0


def _run_until_stopped(bot: TriadBot, token: str) -> _Stop:
    with sole_use_of(bot.parts.db), explained(token), asyncio.Runner(loop_factory=new_event_loop) as runner:
        return runner.run(_serve(bot, token))


async def until_stopped(work: Awaitable[object], *others: Awaitable[object]) -> None:
    """Waits until `work` or one of `others` finishes, or until SIGTERM or Ctrl-C. It cancels none of them."""
    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    if sys.platform == "win32":
        # The event loop on Windows takes no signal handlers. SIGBREAK is Ctrl-Break.
        for number in (signal.SIGINT, signal.SIGBREAK):
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    else:
        for number in (signal.SIGTERM, signal.SIGINT):
            loop.add_signal_handler(number, stop.set)
    working, stopping = asyncio.ensure_future(work), asyncio.create_task(stop.wait())
    await asyncio.wait([working, stopping, *map(asyncio.ensure_future, others)], return_when=asyncio.FIRST_COMPLETED)
    stopping.cancel()
    if working.done():
        working.result()


def _shorten_garbage_collections() -> None:
    # A collection pauses every game while it walks the heap, so the objects made at start-up are left out of it.
    gc.collect()
    gc.freeze()
    # Nearly all garbage is discord.py's views, which live for one request. Collecting less often lets them die young,
    # so the long pause of a full collection can be rare.
    gc.set_threshold(2000, 1, 100)


async def _serve(bot: TriadBot, token: str) -> _Stop:
    async def start() -> None:
        await bot.login(token)
        for obstacle in obstacles(bot.application):
            log.warning(obstacle)
        _shorten_garbage_collections()
        if bot.monitor:
            bot.monitor.watch_the_loop()
        await bot.connect()

    try:
        await until_stopped(serving(bot.parts.db, bot.served, start), bot.message_intent.lost.wait())
    except discord.PrivilegedIntentsRequired:
        return _Stop.INTENT_WITHDRAWN
    else:
        log.info("Stopping")
        return _Stop.INTENT_WITHDRAWN if bot.message_intent.lost.is_set() else _Stop.ASKED
    finally:
        # If Discord has stopped answering, closing the connection would take half a minute.
        await asyncio.wait([asyncio.create_task(bot.close())], timeout=_CLOSING_SECONDS)


def add_commands(subparsers: _SubParsersAction[ArgumentParser]) -> None:
    summary = "play in a local Discord-like page, with no token"
    demo = subparsers.add_parser("demo", help=summary, description=summary)
    demo.add_argument("--port", metavar="N", type=int, help="the last one or a free one, unless you choose")
    demo.add_argument("--no-browser", action="store_true", help="only print the page's address")
    demo.set_defaults(run=_demo)


def _demo(args: Namespace) -> int:
    if not find_spec("markdown_it"):
        raise SetupError("The demo needs markdown-it-py, so install triadbot's `demo` extra, or use scripts/run.")
    if args.port is not None and not 0 <= args.port <= 65535:
        raise SetupError("A port is a number from 0 to 65535.")
    # The demo copies only harmless settings, so that it never reaches a real database or the real Discord.
    own = load_settings()
    settings = Settings.model_construct(
        database=_DEMO_DATABASE,
        backups="off",
        timezone=own.timezone,
        message_content=own.message_content,
        log_level="WARNING",
    )
    start_logging(settings)
    # The demo is an optional extra, so the plain bot never imports it.
    from triadbot.demo.run import run_demo

    asyncio.run(run_demo(args.assemble, settings, args.port, until_stopped, open_browser=not args.no_browser))
    return 0
