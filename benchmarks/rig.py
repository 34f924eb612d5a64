"""What the benchmarks share: a row of the table, the stand-in with its delay, and the two bots."""

from __future__ import annotations

import asyncio
import json
import math
import os
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.rig.process import BotProcess
from tests.rig.standin import StandIn
from triadbot.standin import Message

CORES = sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else []
ROUND_TRIP = 0.05
SETTLING_SECONDS = 2
DISCORDS_DEADLINE = 3.0


@dataclass(frozen=True, slots=True)
class Figure:
    """One row of the table. `met` is None if the row has no target."""

    what: str
    measured: str
    beside: str = ""
    target: str = ""
    met: bool | None = None

    def __str__(self) -> str:
        verdict = {None: "", True: "met", False: "**missed**"}[self.met]
        return f"| {self.what} | {self.measured} | {self.beside} | {self.target} | {verdict} |"


def percentile(values: Sequence[float], share: float) -> float:
    """Returns the value that this share of the values are below, or infinity if there are none."""
    return sorted(values)[int(len(values) * share)] if values else math.inf


def ms(seconds: float) -> str:
    return f"{seconds * 1000:,.1f} ms"


def mb(size: float) -> str:
    return f"{size / 1e6:.1f} MB"


def cpu_seconds(bot: BotProcess) -> float:
    """Returns the CPU time that all of the bot's threads have used, including time in the kernel."""
    user, system = Path(f"/proc/{bot.pid}/stat").read_text("ascii").rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def pin(bot: BotProcess) -> None:
    """Puts every thread of the bot on the last core, and the stand-in on the first."""
    os.sched_setaffinity(0, CORES[:1])
    for thread in Path(f"/proc/{bot.pid}/task").iterdir():
        os.sched_setaffinity(int(thread.name), CORES[-1:])


def distant_discord(*, history: int | None = None, keep_files: bool = True) -> StandIn:
    """Returns a stand-in with Discord's rate limits, its three seconds to respond, and a network's delay."""
    discord = StandIn(round_trip=ROUND_TRIP, history=history, keep_files=keep_files)
    discord.interaction_deadline = DISCORDS_DEADLINE
    return discord


def errors_logged(bot: BotProcess) -> int:
    return bot.log.count(" ERROR ")


@asynccontextmanager
async def real_bot(discord: StandIn, *, allow_errors: bool = False) -> AsyncIterator[BotProcess]:
    """Runs the real bot with its default settings. Unless errors are allowed, one in its log fails the benchmark."""
    async with BotProcess(discord, forked=False) as bot:
        await asyncio.sleep(SETTLING_SECONDS)
        yield bot
        if errors_logged(bot) and not allow_errors:
            raise RuntimeError("The bot logged an error.")


@asynccontextmanager
async def bare_bot(discord: StandIn, board: Message) -> AsyncIterator[BotProcess]:
    """Runs a bot that answers every press with the text and the buttons of `board`."""
    env = {"BOARD": json.dumps({"content": board.content, "rows": board.components})}
    async with BotProcess(discord, Path(__file__).with_name("bare_bot.py"), env=env, forked=False) as bot:
        await asyncio.sleep(SETTLING_SECONDS)
        yield bot
