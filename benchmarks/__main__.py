"""Measures the real bot over the loopback stand-in, with Discord's limits on, each figure beside its baseline."""

from __future__ import annotations

import asyncio
import os
import platform
import sys
from argparse import ArgumentParser
from collections.abc import Sequence

import uvloop

from benchmarks import drawing, history, load, memory, messages, posts, servers, tournaments
from benchmarks.rig import CORES, Figure

ALONE = {
    "keypad": load.keypad,
    "typed": load.typed,
    "postgres": load.postgres,
    "servers": servers.servers,
    "drawing": drawing.drawing,
    "tournaments": tournaments.tournaments,
}
WAITING = {"messages": messages.messages, "threads": tournaments.largest_round}
"""These spend minutes waiting for a game's clock or for Discord's limits, so they run behind those below."""
IN_FRONT = {"memory": memory.memory, "posts": posts.posts, "history": history.history}
BENCHMARKS = ALONE | WAITING | IN_FRONT


async def run(names: Sequence[str]) -> list[Figure]:
    figures = []
    for name in filter(names.__contains__, ALONE):
        figures += _printed(await ALONE[name]())
    waiting = [asyncio.create_task(WAITING[name]()) for name in filter(names.__contains__, WAITING)]
    for name in filter(names.__contains__, IN_FRONT):
        figures += _printed(await IN_FRONT[name]())
    for each in waiting:
        figures += _printed(await each)
    return figures


def _printed(figures: list[Figure]) -> list[Figure]:
    print(*figures, sep="\n", flush=True)
    os.sched_setaffinity(0, CORES)
    return figures


def main() -> int:
    parser = ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(BENCHMARKS)}; all by default")
    names = parser.parse_args().names or list(BENCHMARKS)
    if unknown := set(names) - set(BENCHMARKS):
        parser.error(f"there is no benchmark {unknown.pop()}")
    print(f"{len(CORES)} cores, {platform.machine()}, Python {platform.python_version()}\n")
    print("| What | Measured | Beside | Target | |\n| --- | --- | --- | --- | --- |")
    return int(any(figure.met is False for figure in uvloop.run(run(names))))


if __name__ == "__main__":
    sys.exit(main())
