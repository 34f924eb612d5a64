"""The time from a press to its board beside the bare bot's, and the most keypad matches that one core holds.

A trial plays some number of matches on the real bot, and then gives the bare bot the same presses. The first trial has
1,000 matches. Each later one adds or takes away half as many as the last step, so the search ends within 125.
"""

from __future__ import annotations

import asyncio
import sys
from dataclasses import dataclass
from time import process_time

from sqlalchemy import func, select

from benchmarks.crowd import REPLAY_WARM_UP, WARM_UP, Crowd, timed_waits
from benchmarks.rig import Figure, bare_bot, cpu_seconds, distant_discord, errors_logged, ms, percentile, pin, real_bot
from tests.rig.process import BotProcess
from triadbot.store.database import Database
from triadbot.store.tables import actions

MATCHES, TRIALS, SECONDS = 1000, 4, 24
# Each is a name, a share of the presses, and how many times the bare bot's wait is allowed at that share.
TARGETS = (("median", 0.5, 1.2), ("99th percentile", 0.99, 2))
_CALLS_STORED = select(func.count()).where(actions.c.kind.in_(["hap", "gyul"]))


@dataclass(frozen=True, slots=True)
class CoreUse:
    """The share of its own core that each side used while presses were timed."""

    bot: float
    stand_in: float


@dataclass(frozen=True, slots=True)
class Trial:
    """The result of one trial. It keeps only numbers, because the presses would keep their stand-in in memory."""

    matches: int
    waits: list[float]
    bare_waits: list[float]
    use: CoreUse
    bare_use: CoreUse
    calls: int
    rounds: int
    faults: dict[str, int]

    def ratio(self, share: float) -> float:
        return percentile(self.waits, share) / percentile(self.bare_waits, share)

    @property
    def held(self) -> bool:
        return all(self.ratio(share) <= most for _, share, most in TARGETS) and not any(self.faults.values())

    @property
    def faults_found(self) -> str:
        return ", ".join(f"{name}: {count:,}" for name, count in self.faults.items() if count) or "no faults"


async def keypad(*, quick: bool) -> list[Figure]:
    first, count, seconds = (16, 2, 8) if quick else (MATCHES, TRIALS, SECONDS)
    trials, matches, step = [], first, first
    for _ in range(count):
        trial = await _trial(matches, seconds)
        print(f"Tried {_summary(trial)}", file=sys.stderr, flush=True)
        trials.append(trial)
        step //= 2
        matches += step if trial.held else -step
    return [*_in_detail(trials[0], seconds), *_search_result(trials)]


async def _trial(matches: int, seconds: int) -> Trial:
    async with distant_discord(history=3) as discord:
        crowd = Crowd(discord, matches)
        # An overloaded bot may log errors. They count against the trial, and the search goes on.
        async with real_bot(discord, allow_errors=True) as bot:
            pin(bot)
            await crowd.open()
            _, use = await asyncio.gather(crowd.play(seconds), _core_use(bot, WARM_UP, seconds))
            await bot.kill()
            stored, errors = await _calls_stored(bot), errors_logged(bot)
        async with bare_bot(discord, crowd.sample) as bot:
            pin(bot)
            replayed, bare_use = await asyncio.gather(crowd.replay(), _core_use(bot, REPLAY_WARM_UP, seconds))
    calls = sum(press.completes_a_call for press in crowd.presses)
    faults = {
        "turns lost": crowd.turns_lost,
        "presses unanswered": sum(press.wait is None for press in crowd.presses),
        "calls not stored": calls - stored,
        "requests refused with 429": discord.traffic.rate_limited,
        "errors logged": errors,
        "presses unanswered by the bare bot": sum(press.wait is None for press in replayed),
    }
    return Trial(matches, timed_waits(crowd.presses), timed_waits(replayed), use, bare_use, calls, crowd.rounds, faults)


async def _core_use(bot: BotProcess, after: float, seconds: float) -> CoreUse:
    await asyncio.sleep(after)
    bot_before, own_before = cpu_seconds(bot), process_time()
    await asyncio.sleep(seconds)
    return CoreUse((cpu_seconds(bot) - bot_before) / seconds, (process_time() - own_before) / seconds)


async def _calls_stored(bot: BotProcess) -> int:
    db = Database(str(bot.database))
    try:
        return await db.read(lambda connection: connection.scalar(_CALLS_STORED))
    finally:
        await db.close()


def _in_detail(trial: Trial, seconds: int) -> list[Figure]:
    what = f"Press to board in {trial.matches:,} keypad matches, {len(trial.waits) / seconds:.0f} presses a second"
    waits = [
        Figure(
            f"{what}: {name}" if share == 0.5 else f"… {name}",
            f"{ms(percentile(trial.waits, share))}: {trial.ratio(share):.2f} times",
            f"the bare bot: {ms(percentile(trial.bare_waits, share))}",
            f"{most} times",
            trial.ratio(share) <= most,
        )
        for name, share, most in TARGETS
    ]
    played, is_sound = f"{trial.calls:,} calls, {trial.rounds:,} rounds ended", not any(trial.faults.values())
    return [*waits, Figure("… turns lost, and other faults", trial.faults_found, played, "none", is_sound)]


def _search_result(trials: list[Trial]) -> list[Figure]:
    most = max((each.matches for each in trials if each.held), default=0)
    too_many = min((each.matches for each in trials if not each.held), default=0)
    found = Figure(
        "The most keypad matches that one core holds within those ratios",
        f"{most:,}" if most else "none of the sizes tried",
        f"not held: {too_many:,}" if too_many else "no larger number was tried",
    )
    return [found, *map(_summary, sorted(trials, key=lambda each: each.matches))]


def _summary(trial: Trial) -> Figure:
    ratios = " and ".join(f"{trial.ratio(share):.2f}" for _, share, _ in TARGETS)
    return Figure(
        f"… {trial.matches:,} matches: {'held' if trial.held else 'not held'}",
        f"{ratios} times, {trial.faults_found}; {trial.use.bot:.0%} of the core",
        f"the bare bot: {trial.bare_use.bot:.0%}; the stand-in: {trial.use.stand_in:.0%} of its own",
    )
