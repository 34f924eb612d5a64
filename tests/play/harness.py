"""The game loop alone: on a clock that jumps to each timer, with a database in memory and no Discord."""

import asyncio
from functools import cache
from random import Random
from zoneinfo import ZoneInfo

from sqlalchemy import NullPool, create_engine

from tests.game.tables import NOON, THREE_HAPS, trios
from triadbot.game.actions import Action, Entry, Kind
from triadbot.game.calls import Word
from triadbot.game.formats.show import SHOW
from triadbot.game.formats.solo import PRACTICE
from triadbot.play.display import Delivery
from triadbot.play.games import Games
from triadbot.play.judging import Request
from triadbot.play.live import Index
from triadbot.play.tasks import Clock, Tasks
from triadbot.store.agenda import take_earliest_due
from triadbot.store.engines import StoreError
from triadbot.store.records import Line, Place, Player, Record, Shards
from triadbot.store.tables import metadata

PLAYERS = Player(1, "Ann"), Player(2, "Bo")


class JumpingLoop(asyncio.SelectorEventLoop):
    """Where it would wait for a timer, it moves its own time on instead."""

    def __init__(self):
        super().__init__()
        self._now, select = 0.0, self._selector.select

        def jump(timeout):
            assert timeout is not None, "Everything is waiting, and no timer is set."
            self._now += timeout
            return select(0)

        self._selector.select = jump

    def time(self):
        return self._now


def now():
    return NOON + round(asyncio.get_running_loop().time() * 1000)


# With no pool, each connection has a new database of its own.
_ENGINE = create_engine("sqlite://", poolclass=NullPool)


@cache
def _empty_tables():
    with _ENGINE.connect() as db:
        metadata.create_all(db)
        return db.connection.driver_connection.serialize()


class MemoryDatabase:
    def __init__(self):
        self.connection, self.down = _ENGINE.connect(), False
        self.connection.connection.driver_connection.deserialize(_empty_tables())

    async def read(self, query, *args):
        if self.down:
            raise StoreError("down")
        return query(self.connection, *args)

    async def write(self, query, *args):
        result = await self.read(query, *args)
        if (due_at := take_earliest_due(self.connection)) is not None:
            self.wake_agenda(due_at)
        return result

    def wake_agenda(self, due_at):
        pass


class NotingDisplay:
    def __init__(self):
        self.told, self.failures = [], []
        self.lag, self.hears, self.reaches, self.sessions, self.finds_it_told = 0, True, True, 1, False

    async def tell(self, game, news):
        await asyncio.sleep(self.lag)
        if self.failures:
            raise self.failures.pop(0)
        self.told.append([entry.action.kind.value for entry in news.entries])
        return Delivery(now())

    async def has_told(self, game, news):
        return self.finds_it_told

    def can_reach(self, game):
        return self.reaches

    async def has_heard(self, game, until):
        return self.hears

    def is_silent(self, game):
        return False

    def session(self, game):
        return self.sessions


class Press:
    async def acknowledge(self):
        pass


class Harness:
    def __init__(self):
        self.db, self.game, self.sources = MemoryDatabase(), None, iter(range(1, 10**6))
        self._assemble()

    def _assemble(self):
        self.display, self.tasks, self.clock = NotingDisplay(), Tasks(), Clock(now, ZoneInfo("UTC"))
        self.games = Games(self.db, Index(), self.clock, self.display, self.tasks, Random(1))
        self.games.outages.check_now, self._checking = self._check_now, None

    def _check_now(self):
        async def keep_checking():
            began = now()
            while seconds := await self.games.outages.check():
                await asyncio.sleep(seconds - (now() - began) / 1000)
                began = now()

        if self._checking:
            self._checking.cancel()
        self._checking = self.tasks.start(keep_checking(), "Checking for outages")

    @property
    def kinds(self):
        return [entry.action.kind.value for entry in self.game.record.log]

    async def start(self, format_, players, grids, rules=None):
        start = Line(Entry(Action(Kind.START, now(), 0, grids=grids)))
        record = Record(format_, rules or format_.usual, Place(7, 8), list(players), [start])
        self.game = await self.games.start(record, None)
        await self.game.told()

    async def run(self, format_=PRACTICE):
        await self.start(format_, PLAYERS[:1], (THREE_HAPS,))

    async def match(self, rules=None):
        """Ann is on turn, on a grid whose Haps are 1-2-3, 1-5-9 and 2-4-6."""
        await self.start(SHOW, PLAYERS, (THREE_HAPS,), rules)
        for seat in (0, 1):
            await self.call(seat, "ready")
        await self.game.told()

    async def call(self, seat, text, **fields):
        calls = [Word(text)] if text.isalpha() else trios(text)
        fields = {"at": now(), "source_id": next(self.sources), **fields}
        return await self.games.act(self.game, Request(player=PLAYERS[seat], calls=calls, **fields))

    async def crash(self, down_for=0, *, finds_it_told=False):
        """Nothing more is sent or stored by the old process."""
        self.db.down = True
        self.games.stop()
        await self.tasks.finish(0)
        await asyncio.sleep(down_for)
        self.db.down = False
        self._assemble()
        self.display.finds_it_told = finds_it_told

    async def recover(self):
        await self.games.recover(Shards())
        self._check_now()
        self.games.resume(Shards())
        self.game = await self.games.fetch(self.game.id)
        await asyncio.sleep(0.001)


def on_a_fake_clock(test):
    def run():
        async def whole():
            play = Harness()
            # Left open, it would be collected on some other test's thread, and log an error there.
            with play.db.connection:
                await test(play)
                play.games.stop()
                await play.tasks.finish(0)

        with asyncio.Runner(loop_factory=JumpingLoop) as runner:
            runner.run(whole())

    return run
