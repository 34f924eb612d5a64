"""What the benchmarks share: their figures, the two bots, and a core for each side."""

from __future__ import annotations

import asyncio
import base64
import json
import os
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.rig.playing import WatchedBot
from tests.rig.process import BotProcess
from tests.rig.standin import StandIn
from triadbot.standin import Message

CORES = sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else []
SETTLING_SECONDS = 2


@dataclass(frozen=True, slots=True)
class Figure:
    what: str
    measured: str
    beside: str = ""
    target: str = ""
    met: bool | None = None

    def __str__(self) -> str:
        verdict = {None: "", True: "met", False: "**missed**"}[self.met]
        return f"| {self.what} | {self.measured} | {self.beside} | {self.target} | {verdict} |"


def percentile(values: Sequence[float], share: float) -> float:
    return sorted(values)[min(len(values) - 1, int(len(values) * share))]


def ms(seconds: float) -> str:
    return f"{seconds * 1000:,.1f} ms"


def mb(size: float) -> str:
    return f"{size / 1e6:.1f} MB"


def resident(bot: BotProcess) -> int:
    """In bytes."""
    return int(Path(f"/proc/{bot.pid}/statm").read_text("ascii").split()[1]) * os.sysconf("SC_PAGE_SIZE")


def cpu_seconds(bot: BotProcess) -> float:
    """Over all its threads, in the kernel too."""
    user, system = Path(f"/proc/{bot.pid}/stat").read_text("ascii").rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def pin(bot: BotProcess) -> None:
    """Every thread of the bot on the last core, and the stand-in on the first."""
    os.sched_setaffinity(0, CORES[:1])
    for thread in Path(f"/proc/{bot.pid}/task").iterdir():
        os.sched_setaffinity(int(thread.name), CORES[-1:])


@asynccontextmanager
async def real_bot(discord: StandIn, *, watched: bool = False, **options: object) -> AsyncIterator[BotProcess]:
    """With its default settings or, if `watched`, with its metrics on."""
    async with (WatchedBot if watched else BotProcess)(discord, forked=False, **options) as bot:
        pin(bot)
        await asyncio.sleep(SETTLING_SECONDS)
        yield bot
        if " ERROR " in bot.log:
            raise RuntimeError("The bot logged an error.")


@asynccontextmanager
async def floor_bot(discord: StandIn, like: Message | None = None) -> AsyncIterator[BotProcess]:
    """A bare bot that answers each press and each typed call with a copy of `like`."""
    board = {}
    if like:
        (picture,) = like.attachments
        board = {"content": like.content, "rows": like.components, "alt": picture.alt}
        board["png"] = base64.b64encode(picture.data or b"").decode()
    script = Path(__file__).with_name("floor.py")
    async with BotProcess(discord, script, env={"BOARD": json.dumps(board)}, forked=False) as bot:
        pin(bot)
        await asyncio.sleep(SETTLING_SECONDS)
        yield bot
