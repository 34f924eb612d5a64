"""Measures the real bot over the loopback stand-in, with Discord's limits on, each figure beside its baseline."""

from __future__ import annotations

import os
import platform
import sys
import traceback
from argparse import ArgumentParser
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from time import perf_counter

import uvloop

from benchmarks import daily, drawing, history, load, memory, messages, posts, replays, servers, tournaments
from benchmarks.rig import CORES, Figure

BENCHMARKS = {
    "keypad": load.keypad,
    "typed": load.typed,
    "postgres": load.postgres,
    "servers": servers.servers,
    "tournaments": tournaments.tournaments,
    "drawing": drawing.drawing,
    "messages": messages.messages,
    "results": daily.results,
    "posts": posts.posts,
    "history": history.history,
    "replays": replays.replays,
    "memory": memory.memory,
    "reminders": daily.reminders,
    "threads": tournaments.largest_round,
}
# The lists of a stage run side by side, each in a process. The second stage mostly waits for clocks and limits.
STAGES = (
    [["keypad", "typed", "postgres", "servers", "tournaments", "drawing"]],
    [["messages", "results"], ["posts", "history", "memory"], ["reminders", "replays"], ["threads"]],
)


def run(names: Sequence[str]) -> bool:
    """Prints each figure, and says whether every target was met."""
    met = True
    for name in names:
        os.sched_setaffinity(0, CORES)
        try:
            figures = uvloop.run(BENCHMARKS[name]())
        except Exception as error:
            traceback.print_exc()
            figures = [Figure(name, f"failed with {type(error).__name__}", met=False)]
        print("\n".join(map(str, figures)), flush=True)
        met &= all(figure.met is not False for figure in figures)
    return met


def main() -> int:
    parser = ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(BENCHMARKS)}; all by default")
    names = parser.parse_args().names or list(BENCHMARKS)
    if unknown := set(names) - set(BENCHMARKS):
        parser.error(f"there is no benchmark {unknown.pop()}")
    print(f"{len(CORES)} cores, {platform.machine()}, Python {platform.python_version()}\n")
    print("| What | Measured | Beside | Target | |\n| --- | --- | --- | --- | --- |", flush=True)
    began, met = perf_counter(), []
    for stage in STAGES:
        with ProcessPoolExecutor(len(stage)) as pool:
            met += pool.map(run, [[name for name in each if name in names] for each in stage])
    print(f"\nIt took {(perf_counter() - began) / 60:.1f} minutes.")
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
