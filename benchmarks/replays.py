"""How the cost of reading a puzzle or a hunt back from its log grows with the number of players."""

from __future__ import annotations

import gc
import tempfile
import tracemalloc
from collections.abc import Awaitable, Callable
from datetime import UTC
from itertools import combinations
from random import Random
from statistics import median
from time import process_time

from benchmarks.rig import Figure, mb, ms
from triadbot.app import STORAGE_HOOKS
from triadbot.chat.ids import host_time
from triadbot.features.coach.coaching import Coach
from triadbot.features.privacy.export import as_json
from triadbot.game.actions import Action, Entry, Kind, Verdict
from triadbot.game.formats.format import AnyFormat
from triadbot.game.formats.hunt import HUNT
from triadbot.game.formats.puzzle import PUZZLE
from triadbot.play.tasks import Clock
from triadbot.store import games
from triadbot.store.database import Database
from triadbot.store.records import Line, Place, Player, Record

SIZES = (200, 2_000)
MOST_TIMES = 15
READER = 1


def crowded(format_: AnyFormat, players: int) -> Record:
    """Returns a finished game in which each player answers three grids, or makes three wrong calls."""
    now, grids = host_time(), format_.deal(format_.deck, Random(1))
    wrong = next((a, b, c) for a, b, c in combinations(range(1, 10), 3) if (a, b, c) not in grids[0].haps)
    entries = [Entry(Action(Kind.START, now, grids=grids))]
    for seat in range(players):
        if format_ is PUZZLE:
            answers = enumerate((tuple(grid.haps) for grid in grids), 1)
            entries += [Entry(Action(Kind.ANSWER, now, seat, trios=trios, number=number)) for number, trios in answers]
        else:
            entries += [Entry(Action(Kind.HAP, now, seat, trios=(wrong,)), Verdict.WRONG)] * 3
    entries.append(Entry(Action(Kind.CLOSE, now)))
    people = [Player(READER + seat, f"Player {seat}") for seat in range(players)]
    return Record(format_, format_.usual, Place(1, 1), people, [Line(entry) for entry in entries])


async def _cost(read: Callable[[], Awaitable[object]]) -> tuple[float, int]:
    """Returns the CPU time and the peak memory of a read. They are measured apart, since tracing memory is slow."""
    # The first read also compiles its queries.
    if not await read():
        raise RuntimeError("nothing was read")
    times = []
    for _ in range(3):
        gc.collect()
        began = process_time()
        await read()
        times.append(process_time() - began)
    # This empties Python's lists of spare objects, whose reuse tracing does not see.
    gc.collect()
    tracemalloc.start()
    await read()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return median(times), peak


async def _costs(format_: AnyFormat, players: int) -> dict[str, tuple[float, int]]:
    whole = crowded(format_, players)
    *lines, closing = whole.lines
    going = Record(format_, whole.rules, whole.place, whole.players, lines)
    with tempfile.TemporaryDirectory() as folder:
        db = Database(f"{folder}/replays.db")
        await db.open()
        try:
            record = await db.write(games.create, going)
            await db.write(games.extend, record, [closing], [], going.replay(), whole.replay(), STORAGE_HOOKS)
            coach = Coach(db, Clock(host_time, UTC))

            async def review() -> object:
                last, _ = await coach.last_game(READER)
                loaded = last and await coach.game(last.id, READER)
                return loaded and await coach.review(loaded, READER)

            async def stats() -> object:
                return await coach.form(READER), await coach.career(READER, 1, 1, everywhere=True)

            return {
                "`/mydata export`": await _cost(lambda: as_json(db, READER, [record.id], STORAGE_HOOKS)),
                "`/review`": await _cost(review),
                "`/stats`": await _cost(stats),
            }
        finally:
            await db.close()


async def replays(*, quick: bool) -> list[Figure]:
    sizes = (10, 100) if quick else SIZES
    # The bot also does this once it has started.
    gc.freeze()
    figures = []
    for format_ in (PUZZLE, HUNT):
        smaller, larger = [await _costs(format_, players) for players in sizes]
        for what, (took, peak) in larger.items():
            small_took, small_peak = smaller[what]
            slower, bigger = took / small_took, peak / small_peak
            figures.append(
                Figure(
                    f"{what}, after a {format_} of {sizes[1]:,} players",
                    f"{ms(took)} and {mb(peak)}: {slower:.1f} and {bigger:.1f} times",
                    f"with {sizes[0]:,}: {ms(small_took)} and {mb(small_peak)}",
                    f"{MOST_TIMES} times",
                    max(slower, bigger) <= MOST_TIMES,
                )
            )
    gc.unfreeze()
    return figures
