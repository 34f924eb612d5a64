"""These tests run `python bot.py` over real sockets.

Starting it is costly, so a module's tests share one process through `scene`, each in a server of its own. A test
that needs other settings, or an empty database, takes `stage` and starts its own.

Either process may stall for seconds. So a test that has 3-second turns makes its call as soon as the board appears,
with no other wait in between, and holds the event back if the call should arrive later.
"""

import asyncio
import re
import sqlite3
from contextlib import closing

import pytest
import pytest_asyncio

from tests.rig.playing import WatchedBot, open_match, set_table, until
from tests.rig.standin import StandIn
from triadbot.standin.waiting import PATIENCE


class Scene:
    def __init__(self, discord, bot=None):
        self.discord, self.bot = discord, bot
        self._earlier_games, self._earlier_servers = 0, ", ".join(map(str, discord.servers))
        if bot:
            [(self._earlier_games,)] = self.stored("SELECT coalesce(max(id), 0) FROM main.games")

    def furnish(self):
        """Adds a server with the bot, a channel and two people."""
        self.server = self.discord.add_server(with_bot=False)
        self.channel = self.discord.add_channel(self.server)
        self.discord.add_bot(self.server)
        self.ann, self.bo = (self.discord.add_person(name, self.server) for name in ("ann", "bo"))
        return self

    def stored(self, query, *values):
        """Runs a query on the bot's database, leaving out the rows of earlier tests' games and servers."""
        with closing(sqlite3.connect(self.bot.database, timeout=PATIENCE)) as db:
            for table in set(re.findall(r"(?:FROM|JOIN) (\w+)\b(?!\.)", query)):
                columns = {name for _, name, *_ in db.execute(f"PRAGMA table_info({table})")}
                if table in ("games", "seats", "actions"):
                    is_ours = f"{'id' if table == 'games' else 'game_id'} > {self._earlier_games}"
                else:
                    is_ours = f"guild_id NOT IN ({self._earlier_servers})" if "guild_id" in columns else "TRUE"
                db.execute(f"CREATE TEMP VIEW {table} AS SELECT * FROM main.{table} WHERE {is_ours}")
            return db.execute(query, values).fetchall()

    def change(self, *statements):
        """Runs SQL statements on the bot's database, in one transaction."""
        with closing(sqlite3.connect(self.bot.database, timeout=PATIENCE)) as db, db:
            for statement in statements:
                db.execute(statement)

    def kinds(self, channel=None):
        """Returns the kinds of the stored actions, in all games or in one channel's."""
        rows = self.stored("SELECT channel_id, kind FROM actions JOIN games ON id = game_id ORDER BY id, seq")
        return [kind for channel_id, kind in rows if channel is None or channel_id == channel.id]

    def kinds_after_deal(self, channel):
        """Returns the kinds of a match's actions since its first grid. A 3-second turn may add one at any moment."""
        kinds = self.kinds(channel)
        return kinds[kinds.index("deal") + 1 :]

    until = staticmethod(until)

    async def until_told(self, channel):
        """Waits until the bot has stored that Discord took a match's board. The turn's clock has started by then."""
        told = "SELECT id FROM games JOIN actions ON id = game_id WHERE channel_id = ? AND kind = 'deal' AND told > seq"
        await self.until(lambda: self.stored(told, channel.id))

    async def deliver_at_once(self, events):
        """Delivers events that were held, so that no stall of this process can come between them."""
        with self.bot.frozen():
            self.discord.gateway.deliver(events)
            await asyncio.sleep(0)  # The stand-in writes them to its socket.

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
        """Returns a match that is still to begin, in a new server and between new people."""
        server = self.discord.add_server()
        people = [self.discord.add_person(name, server) for name in ("cy", "di")]
        return await set_table(self.discord.add_channel(server), *people, **options)


def pytest_itemcollected(item):
    if "scene" in item.fixturenames:
        item.add_marker(pytest.mark.asyncio(loop_scope="module"), append=False)


@pytest.fixture
async def stage():
    """Gives a scene whose bot has yet to be started."""
    async with StandIn() as discord:
        yield Scene(discord).furnish()
        assert not discord.deprecated


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def shared_bot():
    async with StandIn() as discord, WatchedBot(discord, autostart=False) as bot:
        yield discord, bot


async def clear_away(scene):
    """Takes the bot out of every server, which ends the games there, and drops the work that is due in them later."""
    discord = scene.discord
    for server in [each for each in discord.servers.values() if discord.bot in each.members]:
        discord.remove_bot(server)
    if scene.bot.running:
        # A Daily goes on without its server, but sends nothing unless its player asks.
        unclosed = "SELECT id FROM main.games WHERE closed_at IS NULL AND guild_id AND format != 'daily'"
        await scene.until(lambda: not scene.stored(unclosed))
    scene.change("DELETE FROM agenda WHERE guild_id")


@pytest_asyncio.fixture(loop_scope="module")
async def scene(shared_bot):
    discord, bot = shared_bot
    if not bot.running:
        await bot.start()
        await clear_away(Scene(discord, bot))
    await bot.until_health(200)
    discord.begin_afresh()
    scene = Scene(discord, bot).furnish()
    await scene.channel.next_message()  # The greeting.
    discord.traffic.clear()
    take_log(bot, discord)
    yield scene
    discord.faults.lift_all()
    discord.application.message_content = True
    try:
        await clear_away(scene)
    finally:
        take_log(bot, discord)
    assert not discord.deprecated


def take_log(bot, discord):
    """Prints the bot's log, empties it, and checks that it held no error and no token."""
    log = bot.log
    print(log)
    bot.log_file.write_text("")
    assert " ERROR triadbot" not in log
    assert discord.token not in log
