"""`triadbot demo`. Only `triadbot.demo` imports SimCord, and only when it is asked for."""

from __future__ import annotations

import asyncio
from argparse import ArgumentParser, Namespace, _SubParsersAction
from importlib.util import find_spec

from triadbot.cli.serve import until_stopped
from triadbot.errors import SetupError
from triadbot.logs import start_logging
from triadbot.settings import Settings, load_settings
from triadbot.store.lock import sole_use_of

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
    from triadbot.demo import serve_demo

    # Of the operator's settings, none may apply that points at a real database or a real Discord.
    own = load_settings()
    settings = Settings.model_construct(
        database=DATABASE, timezone=own.timezone, message_content=own.message_content, log_level="WARNING"
    )
    start_logging(settings)
    bot = args.assemble(settings)
    with sole_use_of(bot.parts.db):
        asyncio.run(serve_demo(bot, args.port or None, until_stopped, open_browser=not args.no_browser))
    return 0
