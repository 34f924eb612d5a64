"""A server that is unavailable when the bot connects has not lost its channels."""

import asyncio
import sqlite3
from contextlib import closing

from tests.rig.entrants import Entrants
from tests.rig.playing import WatchedBot
from tests.rig.standin import StandIn


async def test_a_start_that_is_due_waits_for_its_server_and_follows_as_soon_as_that_arrives():
    async with StandIn() as discord:
        server = discord.add_server()
        event = Entrants(discord, server, "cup", 2)
        async with WatchedBot(discord) as bot:
            await event.sign_up(hours=24, at="in 1 hour")
            await bot.kill()
            with closing(sqlite3.connect(bot.database)) as db, db:
                db.execute("UPDATE tournaments SET starts_at = 1")
                db.execute("UPDATE agenda SET due_at = 1")
            with discord.late(server):
                await bot.start()
                await asyncio.sleep(1)
            # Anything that had been put off would wait for a minute.
            async with asyncio.timeout(25):
                while not event.openings:  # noqa: ASYNC110 - the stand-in has no event for this
                    await asyncio.sleep(0.1)
            assert [row["result"] for row in await event.sheet("matches")] == ["playing"]
            assert "Tournament 1 can't be shown" not in bot.log
