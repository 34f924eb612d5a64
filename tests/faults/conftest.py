"""The unchanged `python bot.py`, over real sockets.

Starting it takes seconds, so a module's tests share one process through `scene`, each in a server of its own. A test
that needs other settings, or an empty database, takes `stage` and starts its own.
"""

import asyncio
import sqlite3
from contextlib import closing

import pytest
import pytest_asyncio

from tests.rig.playing import WatchedBot, open_match, set_table
from tests.rig.standin import StandIn
from triadbot.standin.limits import RateLimits


class Scene:
    def __init__(self, discord, bot=None):
        self.discord, self.bot = discord, bot
        self._earlier_games = 0
        if bot:
            [(self._earlier_games,)] = self.stored("SELECT coalesce(max(id), 0) FROM games")
        self.server = discord.add_server(with_bot=False)
        self.channel = discord.add_channel(self.server)
        discord.add_bot(self.server)
        self.ann, self.bo = (discord.add_person(name, self.server) for name in ("ann", "bo"))

    def stored(self, query, *values):
        """Earlier tests' games are left out."""
        with closing(sqlite3.connect(self.bot.database)) as db:
            for table, key in (("games", "id"), ("seats", "game_id"), ("actions", "game_id")):
                db.execute(
                    f"CREATE TEMP VIEW {table} AS SELECT * FROM main.{table} WHERE {key} > {self._earlier_games}"
                )
            return db.execute(query, values).fetchall()

    def kinds(self, channel=None):
        """Of the stored actions, in all games or in one channel's."""
        rows = self.stored("SELECT channel_id, kind FROM actions JOIN games ON id = game_id ORDER BY id, seq")
        return [kind for channel_id, kind in rows if channel is None or channel_id == channel.id]

    async def until(self, condition, within=30):
        """Another process has no event to wait on, so this looks again and again, less often as time goes by."""
        pause = 0.02
        async with asyncio.timeout(within):
            while not condition():
                await asyncio.sleep(pause)
                pause = min(1.3 * pause, 0.15)

    async def practice(self, person=None):
        shown = await (person or self.ann).run(self.channel, "practice").answer()
        await self.until(lambda: self.kinds()[-1] == "shown")
        return shown

    async def first_daily(self, person, channel=None):
        welcome = await person.run(channel or self.channel, "daily").answer()
        return await person.press(welcome, "Start").answer()

    async def match(self, **options):
        return await open_match(self.channel, self.ann, self.bo, **options)

    async def table_elsewhere(self, **options):
        """A match that is still to begin, in a new server and between new people."""
        server = self.discord.add_server()
        people = [self.discord.add_person(name, server) for name in ("cy", "di")]
        return await set_table(self.discord.add_channel(server), *people, **options)


def pytest_itemcollected(item):
    if "scene" in item.fixturenames:
        item.add_marker(pytest.mark.asyncio(loop_scope="module"), append=False)


@pytest.fixture
async def stage():
    """Discord, with no bot running yet."""
    async with StandIn() as discord:
        yield Scene(discord)


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def shared_bot():
    async with StandIn() as discord, WatchedBot(discord, autostart=False) as bot:
        yield discord, bot


@pytest_asyncio.fixture(loop_scope="module")
async def scene(shared_bot):
    discord, bot = shared_bot
    bot.log_file.write_text("")
    await (bot.until_health(200) if bot.running else bot.start())
    scene = Scene(discord, bot)
    await scene.channel.next_message()  # The greeting.
    for counts in (discord.traffic, discord.gateway.identifies, discord.gateway.resumes):
        counts.clear()
    yield scene
    log = bot.log
    print(log)
    discord.faults.lift_all()
    discord.limits.threads = RateLimits(enabled=True).threads
    # This ends the test's games, whose clocks would otherwise run on into the next.
    for server in [each for each in discord.servers.values() if discord.bot in each.members]:
        discord.remove_bot(server)
    if bot.running:
        await scene.until(lambda: not scene.stored("SELECT id FROM games WHERE ended_at IS NULL AND format != 'daily'"))
    assert " ERROR triadbot" not in log
    assert discord.token not in log
    assert not discord.deprecated
