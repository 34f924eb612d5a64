"""`triadbot demo`. Only `triadbot.demo` imports SimCord, and only when it is asked for."""

from __future__ import annotations

import asyncio
import logging
from argparse import ArgumentParser, Namespace, _SubParsersAction
from importlib.util import find_spec

from triadbot.cli.serve import until_stopped
from triadbot.errors import SetupError
from triadbot.logs import start_logging
from triadbot.settings import Settings, load_settings
from triadbot.store.lock import sole_use_of
from triadbot.ui.bot import TriadBot

DATABASE = "data/demo.db"


def add_commands(subparsers: _SubParsersAction[ArgumentParser]) -> None:
    summary = "play in a local Discord-like page, with no token"
    demo = subparsers.add_parser("demo", help=summary, description=summary)
    demo.add_argument("--port", metavar="N", type=int, help="a free one unless you choose")
    demo.add_argument("--no-browser", action="store_true", help="only print the page's address")
    demo.set_defaults(run=_demo)


def _demo(args: Namespace) -> int:
    if not find_spec("simcord"):
        raise SetupError("The demo needs SimCord, so install triadbot with its `demo` extra, or use scripts/run.")
    if args.port is not None and not 0 <= args.port <= 65535:
        raise SetupError("A port is a number from 0 to 65535.")
    # Of the operator's settings, none may apply that points at a real database or a real Discord.
    own = load_settings()
    settings = Settings.model_construct(
        database=DATABASE, timezone=own.timezone, message_content=own.message_content, log_level="WARNING"
    )
    start_logging(settings)
    # Importing SimCord makes discord.py warn about the intents of a client that is not ours.
    logging.getLogger("discord.state").setLevel(logging.ERROR)
    bot = args.assemble(settings)
    with sole_use_of(bot.parts.db):
        asyncio.run(_serve(bot, args))
    return 0


async def _serve(bot: TriadBot, args: Namespace) -> None:
    from triadbot.demo.server import demo_page

    async with demo_page(bot, args.port or None, open_browser=not args.no_browser) as page:
        print(f"The demo is at {page.url}\nIts games are kept in {bot.parts.db.name}. Ctrl-C stops it.", flush=True)
        await until_stopped(page.wait_closed())
