"""Measures the real bot over the loopback stand-in, each figure beside its baseline. Linux only."""

from __future__ import annotations

import asyncio
import os
import platform
import sys
from argparse import ArgumentParser

from benchmarks import calls, drawing, history, load, memory, posts, tournaments
from benchmarks.rig import CORES

BENCHMARKS = {
    "requests": calls.requests,
    "drawing": drawing.drawing,
    "latency": calls.latency,
    "load": load.load,
    "memory": memory.memory,
    "history": history.history,
    "posts": posts.posts,
    "tournaments": tournaments.tournaments,
}


def main() -> int:
    parser = ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(BENCHMARKS)}; all by default")
    names = parser.parse_args().names or BENCHMARKS
    if unknown := set(names) - set(BENCHMARKS):
        parser.error(f"there is no benchmark {unknown.pop()}")
    print(f"{len(CORES)} cores, {platform.machine()}, Python {platform.python_version()}\n")
    print("| What | Measured | Beside | Target | |\n| --- | --- | --- | --- | --- |")
    missed = False
    for name in names:
        os.sched_setaffinity(0, CORES)
        for figure in asyncio.run(BENCHMARKS[name]()):
            print(figure, flush=True)
            missed |= figure.met is False
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
