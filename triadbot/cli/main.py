"""The `triadbot` command."""

from __future__ import annotations

import sys
from argparse import ArgumentParser
from collections.abc import Mapping, Sequence
from io import TextIOWrapper

from triadbot import __version__
from triadbot.cli import data, doctor, grids, init, serve
from triadbot.errors import SetupError

MISTAKE = 2


def parsers() -> tuple[ArgumentParser, Mapping[str, ArgumentParser]]:
    """Returns the parser of the whole command line, and each subcommand's parser by name."""
    parser = ArgumentParser(prog="triadbot", description="Triad Hunt. With no command, it starts the bot.")
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND")
    for module in (init, serve, grids, doctor, data):
        module.add_commands(subparsers)
    return parser, subparsers.choices


def run_command(words: Sequence[str], assemble: serve.Assemble) -> int:
    if isinstance(sys.stdout, TextIOWrapper):
        # On Windows, output that goes to a file or a pipe has a code page that may lack the letters of a name.
        sys.stdout.reconfigure(errors="backslashreplace")
    parser, _ = parsers()
    parser.set_defaults(run=serve.run, assemble=assemble)
    args = parser.parse_args(words)
    try:
        return int(args.run(args))
    except SetupError as error:
        print(error, file=sys.stderr)
        return MISTAKE
    except KeyboardInterrupt:
        return 130
