"""`triadbot solve` and `triadbot deal`, for hosts who run the game by hand."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace, _SubParsersAction
from pathlib import Path
from random import SystemRandom

from triadbot.art.grids import grid_picture
from triadbot.chat.causes import explain
from triadbot.errors import SetupError
from triadbot.game.cards import Deck, Look
from triadbot.game.causes import UnreadableError
from triadbot.game.codes import grid_code
from triadbot.game.grid import ANY_HAPS, SOLO_HAPS, SOME_HAPS, Grid, deal, write_trio
from triadbot.game.grid_text import read_grid
from triadbot.textfiles import text_of

_HAPS = {Deck.CLASSIC: SOLO_HAPS, Deck.FINALE: ANY_HAPS, Deck.DEATHMATCH: SOME_HAPS}
_MAX_BYTES = 100 * 1024


def add_commands(subparsers: _SubParsersAction[ArgumentParser]) -> None:
    summary = "print the Haps of a grid"
    solve = subparsers.add_parser("solve", help=summary, description=f"{summary}, one a line")
    solve.add_argument("file", metavar="FILE", help="cards like 'red circle on black', one a line; - is standard input")
    solve.add_argument("--code", action="store_true", help="print only the grid's code, for /referee or /practice")
    solve.set_defaults(run=_solve)

    summary = "print a new grid"
    dealer = subparsers.add_parser("deal", help=summary, description=f"{summary} in the form that solve reads")
    decks = [deck.value for deck in Deck]
    dealer.add_argument(
        "--deck", metavar="NAME", type=str.lower, choices=decks, default=decks[0], help="%(choices)s (default: classic)"
    )
    dealer.set_defaults(run=_deal)

    for parser in (solve, dealer):
        parser.add_argument("--image", metavar="PNG", type=Path, help="also draw the grid, with no answers, to a file")
        parser.add_argument("--marks", action="store_true", help="add the colour-blind marks to the picture")


def _solve(args: Namespace) -> int:
    try:
        grid = read_grid(text_of(_read_bytes(args.file), _MAX_BYTES))
    except UnreadableError as error:
        raise SetupError(explain(error.cause)) from error
    if args.code and len(grid.cards) != grid.deck.grid_size:
        raise SetupError(f"Only a full grid has a code: that takes {grid.deck.grid_size} cards, not {len(grid.cards)}.")
    _draw(grid, args)
    if args.code:
        print(grid_code(grid))
        return 0
    for hap in sorted(grid.haps):
        print(write_trio(hap))
    if not grid.haps:
        print(f"These {len(grid.cards)} cards hold no Hap.", file=sys.stderr)
    return 0


def _deal(args: Namespace) -> int:
    deck = Deck(args.deck)
    grid = deal(deck, _HAPS[deck], SystemRandom())
    _draw(grid, args)
    print(*grid.lines(), sep="\n")
    return 0


def _draw(grid: Grid, args: Namespace) -> None:
    if args.image is None:
        return
    try:
        if args.image.is_file() and _read_bytes(str(args.image))[:4] not in (b"", b"\x89PNG"):
            raise SetupError(f"{args.image} exists and is not a PNG picture, so give --image another name.")
        args.image.write_bytes(grid_picture(grid, look=Look(marks=args.marks)).png)
    except OSError as error:
        raise SetupError(f"Can't write the picture to {args.image}: {error.strerror}.") from error


def _read_bytes(name: str) -> bytes:
    try:
        if name == "-":
            return sys.stdin.buffer.read(_MAX_BYTES + 1)
        with Path(name).open("rb") as file:
            return file.read(_MAX_BYTES + 1)
    except OSError as error:
        raise SetupError(f"Can't read {name}: {error.strerror}.") from error
