"""Commands and start-up with a million stored games, beside a hundred thousand."""

from __future__ import annotations

import asyncio
import sqlite3
from collections import Counter, defaultdict
from contextlib import AsyncExitStack, closing
from pathlib import Path
from statistics import median
from time import perf_counter

from benchmarks.rig import Figure, ms, real_bot
from tests.rig.playing import open_match
from tests.rig.process import BotProcess
from tests.rig.reading import haps_in
from tests.rig.standin import StandIn
from triadbot.standin import Channel, Person

SIZES = (100_000, 1_000_000)
PEOPLE, PEOPLE_A_SERVER = 10_000, 100
REPEATS, STARTS = 25, 3
COMMANDS = {
    "`/leaderboard`, the Daily's month": ("leaderboard", {"period": "month"}),
    "`/leaderboard`, practice": ("leaderboard", {"board": "practice"}),
    "`/leaderboard`, ratings": ("leaderboard", {"board": "show"}),
    "`/stats`": ("stats", {}),
    "Starting a game": ("practice", {}),
}
PRACTICE, DAILY, MATCH = 1, 2, 3


async def _play_one_of_each(channel: Channel, ann: Person, bo: Person) -> None:
    for command in ("practice", "daily"):
        shown = await ann.run(channel, command).answer()
        await ann.run(channel, "hap", cards=" ".join([*haps_in(shown), "gyul"])).answer()
    table = await open_match(channel, ann, bo)
    for _ in range(4):
        table.on_turn.say(table.channel, "pass")
        await table.next_turn()
    await bo.run(table.channel, "resign").answer()
    await asyncio.sleep(0.5)


def _multiply(file: Path, size: int, regular: int, guild_id: int) -> None:
    """Copies the three games among the same people, so each has ten times the past. The regular has 1 in 50."""
    with closing(sqlite3.connect(file)) as db:
        db.executescript("PRAGMA synchronous = OFF; CREATE TEMP TABLE copies (id, like_, guild, first, second, back)")
        days: Counter[int] = Counter()
        copies = []
        for game_id in range(MATCH + 1, size + 1):
            number = 0 if game_id % 50 == 0 else game_id * 7919 // 3 % PEOPLE
            like = (PRACTICE, PRACTICE, PRACTICE, PRACTICE, MATCH, MATCH, DAILY)[game_id % 7]
            days[number] += like == DAILY
            server = number // PEOPLE_A_SERVER
            opponent = server * PEOPLE_A_SERVER + 1 + (number + 1) % (PEOPLE_A_SERVER - 1)
            copies.append((game_id, like, server or guild_id, number or regular, opponent, days[number]))
        db.executemany("INSERT INTO copies VALUES (?, ?, ?, ?, ?, ?)", copies)
        db.executescript(Path(__file__).with_name("history.sql").read_text("utf-8"))


async def history() -> list[Figure]:
    times: defaultdict[tuple[str, int], list[float]] = defaultdict(list)
    async with AsyncExitStack() as stack:
        rigs = {}
        for size in SIZES:
            discord = await stack.enter_async_context(StandIn())
            server = discord.add_server()
            channel, ann, bo = discord.add_channel(server), *(discord.add_person(n, server) for n in ("ann", "bo"))
            bot = await stack.enter_async_context(real_bot(discord, watched=True))
            await _play_one_of_each(channel, ann, bo)
            await bot.terminate()
            await asyncio.to_thread(_multiply, Path(bot.database), size, ann.id, server.id)
            rigs[size] = bot, channel, ann
        for start in range(STARTS):
            for size, (bot, *_) in rigs.items():
                if start:
                    await bot.terminate()
                began = perf_counter()
                await BotProcess.start(bot)
                times["Start-up, until it connects", size].append(perf_counter() - began)
                await bot.until_health(200)
        for what, (command, options) in COMMANDS.items():
            for _ in range(REPEATS):
                for size, (_, channel, ann) in rigs.items():
                    asked = ann.run(channel, command, **options)
                    answer = await asked.answer()
                    if "ann" not in answer.content:
                        raise RuntimeError(f"{command} answered: {answer.content}")
                    times[what, size].append(answer.at - asked.at)
                    await asyncio.sleep(0.02)
    figures = []
    for what in dict.fromkeys(what for what, _ in times):
        small, large = (median(times[what, size]) for size in SIZES)
        measured, beside = f"{ms(large)}: {large / small:.1f} times", f"with {SIZES[0]:,}: {ms(small)}"
        figures.append(Figure(f"{what}, with {SIZES[1]:,} games", measured, beside, "2 times", large <= 2 * small))
    return figures
