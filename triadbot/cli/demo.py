"""`triadbot demo`. The demo and the stand-in are imported only when it is asked for."""

from __future__ import annotations

import asyncio
from argparse import ArgumentParser, Namespace, _SubParsersAction
from importlib.util import find_spec

from triadbot.cli.serve import until_stopped
from triadbot.errors import SetupError
from triadbot.logs import start_logging
from triadbot.settings import Settings, load_settings

DATABASE = "data/demo.db"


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
    # Of the operator's settings, none may apply that points at a real database or a real Discord.
    own = load_settings()
    settings = Settings.model_construct(
        database=DATABASE, timezone=own.timezone, message_content=own.message_content, log_level="WARNING"
    )
    start_logging(settings)
    from triadbot.demo.run import run_demo

    asyncio.run(run_demo(args.assemble, settings, args.port, until_stopped, open_browser=not args.no_browser))
    return 0
