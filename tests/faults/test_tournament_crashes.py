"""`--full-size` runs a Swiss of 64 and a Death Match knockout of 16, which takes some minutes."""

import asyncio
import sqlite3
from collections import Counter
from contextlib import closing
from random import Random

from tests.rig.entrants import Entrants
from tests.rig.playing import WatchedBot
from tests.rig.standin import StandIn


async def test_tournaments_come_to_their_ends_through_kill_9_and_pair_nobody_twice(full_size):
    rng, kills = Random(18), 0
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
            # The first kill comes while the first matches are opening.
            while not (await asyncio.wait([playing], timeout=kills and rng.uniform(1, 40 if full_size else 4)))[0]:
                await bot.kill()
                await bot.start()
                kills += 1
            await playing
            assert " ERROR triadbot" not in bot.log
            sheets = [await each.sheet("matches") for each in (swiss, knockout)]
            with closing(sqlite3.connect(bot.database)) as db:
                winners = dict(db.execute("SELECT game_id, '<@' || user_id || '>' FROM seats WHERE outcome = 'won'"))
                (games,) = db.execute("SELECT count(*) FROM games").fetchone()

    for event, rows in zip((swiss, knockout), sheets, strict=True):
        assert len(event.champions) == 1
        assert {row["result"] for row in rows} <= {"played", "draw", "bye"}
        assert max(Counter(frozenset((row["first_id"], row["second_id"])) for row in rows).values()) == 1
        assert all(row["winner_id"] == winners.get(int(row["game"]), "") for row in rows if row["game"])
        assert len(event.openings) == sum(bool(row["game"]) for row in rows)
    assert games == (6 * 32 + 15 if full_size else 3 * 2 + 2)
    print(f"{games} matches, {kills} kills, {discord.traffic.rate_limited} requests refused with 429")
