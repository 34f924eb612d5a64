"""Measures the real bot over the stand-in, and prints the table of docs/performance.md."""

from __future__ import annotations

import os
import platform
import sys
import traceback
from argparse import ArgumentParser
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from time import perf_counter

import uvloop

from benchmarks import chatter, costs, decks, drawing, keypad, races, replays, tournaments
from benchmarks.rig import CORES, Figure

BENCHMARKS = {
    "keypad": keypad.keypad,
    "race": races.crowd,
    "racers": races.growth,
    "drawing": drawing.drawing,
    "memory": costs.memory,
    "round": tournaments.opening,
    "requests": costs.requests,
    "chatter": chatter.chatter,
    "decks": decks.decks,
    "growth": tournaments.growth,
    "replays": replays.replays,
}
# The lists of a stage run side by side, each in a process. The first stage needs the machine to itself.
# The second counts things, waits for Discord's limits or measures CPU time, so it can share the cores.
STAGES = (
    [["keypad", "race", "racers", "drawing"]],
    [["memory"], ["round", "chatter"], ["decks"], ["requests", "growth", "replays"]],
)


def run(names: Sequence[str], *, quick: bool) -> bool:
    """Prints each figure, and says whether every target was met."""
    met = True
    for name in names:
        os.sched_setaffinity(0, CORES)
        try:
            figures = uvloop.run(BENCHMARKS[name](quick=quick))
        except Exception as error:
            traceback.print_exc()
            figures = [Figure(name, f"failed with {type(error).__name__}", met=False)]
        print("\n".join(map(str, figures)), flush=True)
        met &= all(figure.met is not False for figure in figures)
    return met


def main() -> int:
    parser = ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(BENCHMARKS)}; all by default")
    parser.add_argument("--quick", action="store_true", help="use tiny sizes, only to check that each benchmark runs")
    arguments = parser.parse_args()
    names = arguments.names or list(BENCHMARKS)
    if unknown := set(names) - set(BENCHMARKS):
        parser.error(f"there is no benchmark {unknown.pop()}")
    print(f"{len(CORES)} cores, {platform.machine()}, Python {platform.python_version()}\n")
    print("| What | Measured | Beside | Target | |\n| --- | --- | --- | --- | --- |", flush=True)
    began, met = perf_counter(), []
    for stage in STAGES:
        wanted = [[name for name in each if name in names] for each in stage]
        with ProcessPoolExecutor(len(stage)) as pool:
            met += pool.map(partial(run, quick=arguments.quick), wanted)
    print(f"\nIt took {(perf_counter() - began) / 60:.1f} minutes.")
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
