"""The unchanged `python bot.py`, over real sockets."""

import asyncio
import sqlite3
from contextlib import closing

import pytest

from tests.rig.playing import WatchedBot, open_match
from tests.rig.standin import StandIn


class Scene:
    def __init__(self, discord):
        self.discord, self.bot = discord, None
        self.server = discord.add_server()
        self.channel = discord.add_channel(self.server)
        self.ann, self.bo = (discord.add_person(name, self.server) for name in ("ann", "bo"))

    def stored(self, query, *values):
        with closing(sqlite3.connect(self.bot.database)) as db:
            return db.execute(query, values).fetchall()

    def kinds(self):
        return [kind for (kind,) in self.stored("SELECT kind FROM actions ORDER BY game_id, seq")]

    async def until(self, condition, within=15):
        async with asyncio.timeout(within):
            while not condition():  # noqa: ASYNC110 - another process has no event to wait on
                await asyncio.sleep(0.05)

    async def practice(self, person=None):
        shown = await (person or self.ann).run(self.channel, "practice").answer()
        await self.until(lambda: self.kinds()[-1] == "shown")
        return shown

    async def match(self, **options):
        return await open_match(self.channel, self.ann, self.bo, **options)


@pytest.fixture
async def stage():
    """Discord, with no bot running yet."""
    async with StandIn() as discord:
        yield Scene(discord)


@pytest.fixture
async def scene(stage):
    async with WatchedBot(stage.discord) as stage.bot:
        yield stage
        assert " ERROR triadbot" not in stage.bot.log
        assert stage.discord.token not in stage.bot.log
