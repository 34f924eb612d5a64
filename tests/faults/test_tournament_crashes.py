"""`--full-size` runs a Swiss of 64 and a Death Match knockout of 16, and then a Swiss of 64 in private threads.

The last needs 192 new threads, so Discord's limit makes it take over 15 minutes.
"""

import asyncio
import sqlite3
import time
from collections import Counter
from contextlib import closing
from fnmatch import fnmatchcase
from random import Random

from tests.rig.entrants import Entrants
from tests.rig.playing import WatchedBot
from tests.rig.reading import is_in_play
from tests.rig.standin import StandIn
from triadbot.standin import Permission

ADMIN = Permission.MANAGE_GUILD
PICTURES_OF_RESULTS = {"standings.png", "champion.png"}


async def kill_until_done(bot, playing, rng, most_seconds):
    """Returns the times of the kills. The first comes while the first matches are opening."""
    kills = []
    while not (await asyncio.wait([playing], timeout=len(kills) and rng.uniform(1, most_seconds)))[0]:
        await bot.kill()
        kills.append(time.perf_counter())
        await bot.start()
    await playing
    return kills


async def test_tournaments_come_to_their_ends_through_kill_9_and_pair_nobody_twice(full_size):
    rng = Random(18)
    async with StandIn() as discord:
        server = discord.add_server()
        swiss = Entrants(discord, server, "swiss", 64 if full_size else 5)
        knockout = Entrants(discord, server, "knockout", 16 if full_size else 3)
        async with WatchedBot(discord) as bot, asyncio.timeout(3600 if full_size else 120):
            for base in ("show", "deathmatch"):
                await swiss.host.run(swiss.channel, "rules save", name=f"one {base}", base=base, rounds=1).answer()
            await swiss.sign_up(system="swiss", rules="one show")
            await knockout.sign_up(**({"format": "deathmatch"} if full_size else {"rules": "one deathmatch"}))
            await asyncio.gather(swiss.start(), knockout.start())
            playing = asyncio.gather(swiss.play(), knockout.play())
            kills = await kill_until_done(bot, playing, rng, 40 if full_size else 4)
            assert " ERROR triadbot" not in bot.log
            matches = [await each.check_results(bot.database) for each in (swiss, knockout)]
            with closing(sqlite3.connect(bot.database)) as db:
                (games,) = db.execute("SELECT count(*) FROM games").fetchone()

    assert games == sum(matches) == (6 * 32 + 15 if full_size else 3 * 2 + 2)
    print(f"{games} matches, {len(kills)} kills, {discord.traffic.rate_limited} requests refused with 429")


async def test_a_swiss_in_private_threads_ends_through_kill_9_within_the_limits_with_no_spare_thread_or_leak(full_size):
    players, rounds = (64, 6) if full_size else (4, 2)
    async with StandIn() as discord:
        server = discord.add_server()
        swiss, admin = (
            Entrants(discord, server, "swiss", players),
            discord.add_person("admin", server, permissions=ADMIN),
        )
        audience_saw, grids = [], set()

        def watch(message):
            if message.channel is swiss.channel and not message.ephemeral:
                audience_saw.append(message)
            elif is_in_play(message):
                grids.add(message.attachments[0].description)

        discord.listeners.append(watch)
        async with WatchedBot(discord) as bot, asyncio.timeout(3600 if full_size else 120):
            await admin.run(swiss.channel, "setup matches", private=True).answer()
            await swiss.host.run(swiss.channel, "rules save", name="one", base="show", rounds=1).answer()
            await swiss.sign_up(system="swiss", rules="one", at="in 10 minutes")
            await swiss.start()
            kills = await kill_until_done(bot, asyncio.create_task(swiss.play()), Random(29), 40 if full_size else 4)
            rows = await swiss.sheet("matches")
            assert " ERROR triadbot" not in bot.log

    refusals = [each for each in discord.traffic.log if each.invalid]
    print(f"{len(rows)} matches, {len(swiss.threads)} threads, {len(kills)} kills, refusals: {refusals}")
    assert [row["result"] in ("played", "draw") for row in rows] == [True] * (players // 2 * rounds)
    assert Counter(swiss.threads) == Counter(thread for thread, _ in swiss.openings)
    assert len(swiss.threads) == len(rows)
    for (thread, _), opening in swiss.openings.items():
        assert (thread.members - {discord.bot}, thread.invitable) == (set(swiss.named_in(opening)), False)
    # A tournament's message shows only scores, so the channel is never sent any grid at all.
    shown = "\n".join(f"{each.content} {[file.description for file in each.attachments]}" for each in audience_saw)
    assert len(grids) == len(rows)
    assert not any(grid in shown for grid in grids)
    assert {file.filename for each in audience_saw for file in each.attachments} <= PICTURES_OF_RESULTS
    # The bot is back within a second, and can't know what the killed process used of a channel's five seconds.
    for each in refusals:
        assert (each.status, fnmatchcase(each.line, "* /channels/*/messages*")) == (429, True)
        assert any(0 < each.at - killed_at < discord.limits.sends.seconds for killed_at in kills)
