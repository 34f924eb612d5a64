"""`triadbot solve` and `triadbot deal`, for hosts who run the game by hand."""

from __future__ import annotations

import asyncio
import sys
from argparse import ArgumentParser, Namespace, _SubParsersAction
from contextlib import suppress
from pathlib import Path
from random import SystemRandom

from triadbot.art.grids import grid_picture
from triadbot.chat.causes import explain
from triadbot.chat.words import name_key
from triadbot.errors import SetupError
from triadbot.game.alt_text import grid_in_any_words
from triadbot.game.card_text import Vocabulary
from triadbot.game.cards import Deck, Look
from triadbot.game.causes import UnreadableError
from triadbot.game.codes import grid_code
from triadbot.game.designs import FOURTH_SEASON, Design
from triadbot.game.grid import ANY_HAPS, SOLO_HAPS, SOME_HAPS, Grid, deal, write_trio
from triadbot.game.grid_text import read_grid
from triadbot.settings import load_settings
from triadbot.store import decks
from triadbot.store.database import Database
from triadbot.store.engines import StoreError
from triadbot.store.migrate import is_current
from triadbot.textfiles import text_of

_HAPS = {Deck.CLASSIC: SOLO_HAPS, Deck.FINALE: ANY_HAPS, Deck.DEATHMATCH: SOME_HAPS}
_BUILT_IN = (*Deck, FOURTH_SEASON.name)
_MAX_BYTES = 100 * 1024


def add_commands(subparsers: _SubParsersAction[ArgumentParser]) -> None:
    summary = "print the Haps of a grid"
    solve = subparsers.add_parser("solve", help=summary, description=f"{summary}, one a line")
    solve.add_argument("file", metavar="FILE", help="cards like 'red circle on black', one a line; - is standard input")
    solve.add_argument("--code", action="store_true", help="print only the grid's code, for /referee or /practice")
    solve.set_defaults(run=_solve)

    summary = "print a new grid"
    dealer = subparsers.add_parser("deal", help=summary, description=f"{summary} in the form that solve reads")
    dealer.set_defaults(run=_deal)

    for parser in (solve, dealer):
        parser.add_argument("--deck", metavar="NAME", help=f"{', '.join(_BUILT_IN)}, or a name from /deck save")
        parser.add_argument("--server", metavar="ID", type=int, help="whose deck, if several servers have that name")
        parser.add_argument("--image", metavar="PNG", type=Path, help="also draw the grid, with no answers, to a file")
        parser.add_argument("--marks", action="store_true", help="add the colour-blind marks to the picture")


def _solve(args: Namespace) -> int:
    try:
        grid, design = _read(text_of(_read_bytes(args.file), _MAX_BYTES), args)
    except UnreadableError as error:
        raise SetupError(explain(error.cause)) from error
    if args.code and len(grid.cards) != grid.deck.grid_size:
        raise SetupError(f"Only a full grid has a code: that takes {grid.deck.grid_size} cards, not {len(grid.cards)}.")
    _draw(grid, design, args)
    if args.code:
        print(grid_code(grid))
        return 0
    for hap in sorted(grid.haps):
        print(write_trio(hap))
    if not grid.haps:
        print(f"These {len(grid.cards)} cards hold no Hap.", file=sys.stderr)
    return 0


def _read(text: str, args: Namespace) -> tuple[Grid, Design | None]:
    """Reads a grid from its cards' names. Also returns the design that those names come from, or else None."""
    if design := _deck_asked_for(args)[1]:
        return read_grid(text, Vocabulary.of(design)), design
    try:
        return read_grid(text), None
    except UnreadableError:
        with suppress(UnreadableError):
            return read_grid(text, Vocabulary.of(FOURTH_SEASON)), FOURTH_SEASON
        if args.deck or not (grid := grid_in_any_words(text)):
            raise
    if args.code or args.image:
        raise SetupError("Those are the words of a server's own deck. For a code or a picture, name it with --deck.")
    return grid, None


def _deal(args: Namespace) -> int:
    deck, design = _deck_asked_for(args)
    grid = deal(deck, _HAPS[deck], SystemRandom())
    _draw(grid, design, args)
    print(*grid.lines(design), sep="\n")
    return 0


def _deck_asked_for(args: Namespace) -> tuple[Deck, Design | None]:
    key = name_key(args.deck or Deck.CLASSIC)
    if key == FOURTH_SEASON.name:
        return Deck.CLASSIC, FOURTH_SEASON
    if key in _BUILT_IN:
        return Deck(key), None
    if design := asyncio.run(_saved_design(key, args.server)):
        return Deck.CLASSIC, design
    raise SetupError(
        f"There is no deck '{args.deck}'. Give {', '.join(_BUILT_IN)}, or run this where the bot runs for a saved one."
    )


async def _saved_design(key: str, server: int | None) -> Design | None:
    db = Database(load_settings().database)
    try:
        if db.file and not db.file.is_file():
            return None
        db.check_files()
        ids = await db.read(decks.on_any_server, key) if await db.read(is_current) else {}
        if not server and len(ids) > 1:
            raise SetupError(f"Several servers have that deck, so give --server: {', '.join(map(str, sorted(ids)))}.")
        deck_id = ids.get(server or next(iter(ids), 0))
        return await db.read(decks.by_id, deck_id) if deck_id else None
    except StoreError as error:
        raise db.unusable(error, "read") from None
    finally:
        await db.close()


def _draw(grid: Grid, design: Design | None, args: Namespace) -> None:
    if args.image is None:
        if args.marks:
            print("--marks does nothing without --image.", file=sys.stderr)
        return
    try:
        if args.image.is_file() and _read_bytes(str(args.image))[:4] not in (b"", b"\x89PNG"):
            raise SetupError(f"{args.image} exists and is not a PNG picture, so give --image another name.")
        args.image.write_bytes(grid_picture(grid, look=Look(marks=args.marks, design=design)).png)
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
