"""SimCord, adapted so that a test never depends on the real clock or on a thread, and so that it runs quickly."""

import asyncio
import pickle
from contextlib import ExitStack
from contextvars import Context
from functools import partial
from hashlib import sha256
from types import SimpleNamespace
from unittest.mock import patch

import simcord
from apscheduler.schedulers.asyncio import AsyncIOScheduler
from discord import app_commands
from simcord._settlement import _run_due_virtual_callbacks

from triadbot.art import picture

# A timer of less than this many seconds runs out by itself. A longer one needs `advance_time`.
SHORT = 0.3
# SimCord gives up after this many real seconds. Its own limit of 5 is too short for a busy machine.
PATIENCE = 120


def quick_copy(payload):
    return pickle.loads(pickle.dumps(payload))


# SimCord copies each payload several times, and `deepcopy` would take an eighth of a test's time.
simcord.components.deepcopy = simcord.results.deepcopy = quick_copy
simcord.gateway.copy = SimpleNamespace(deepcopy=quick_copy)
# The log of requests needs no copy, since discord.py builds each request anew.
simcord.http.router.copy = SimpleNamespace(deepcopy=lambda payload: payload)


def is_parked(bot, future, is_listener_future=simcord._dpy_internals.is_listener_future):
    """Says whether SimCord should treat this future as idle.

    A request that waits in the bot's limiter counts as idle, since the limiter follows the virtual clock.
    """
    queues = bot.limiter._queues.values() if hasattr(bot, "limiter") else ()
    waiting = (waiter.slot for queue in queues for waiter in queue)
    return is_listener_future(bot, future) or future in waiting


simcord._dpy_internals.is_listener_future = is_parked


def run_on_the_loop(loop, run_in_executor, executor, function, *args):
    """Does at once what the bot would give to a thread. The bot gets the result after other tasks have had a turn."""
    if executor is None and not simcord._runtime._BOT_SCOPE.get():
        return run_in_executor(executor, function, *args)
    done = loop.create_future()
    try:
        result = Context().run(function, *args)
    except Exception as error:
        settle = partial(done.set_exception, error)
    else:
        settle = partial(done.set_result, result)
    type(loop).call_soon(loop, lambda: done.cancelled() or settle())
    return done


_ENCODED = {}


def write_once(canvas, palette, alt, name, write=picture._write):
    """Encodes each distinct picture once. Every test deals the same seeded grids, so most pictures repeat."""
    key = sha256(canvas.tobytes()).digest(), canvas.size, palette, alt, name
    if key not in _ENCODED:
        _ENCODED[key] = write(canvas, palette, alt, name)
    return _ENCODED[key]


TRANSLATED = {}


def translating_once(kind):
    """Returns a patch that caches translated commands across tests. `kind` is the class Command or Group."""
    translate = kind.get_translated_payload

    async def get_translated_payload(command, tree, translator):
        key = command.qualified_name, command.module, type(translator)
        if key not in TRANSLATED:
            TRANSLATED[key] = await translate(command, tree, translator)
        return dict(TRANSLATED[key])

    return patch.object(kind, "get_translated_payload", get_translated_payload)


class VirtualEnv(simcord.Env):
    """A SimCord environment in which the bot's timers follow only the virtual clock, and it uses no threads.

    The tests in `store/`, `play/` and `faults/` use the real threads.
    """

    def __init__(self, bot):
        super().__init__(bot, shard_count=1, settle_timeout=PATIENCE)
        self._patches = ExitStack()
        self._short_timers = []

    async def start(self):
        # APScheduler reads the real clock, so it would wake in each virtual minute and find nothing due.
        self._patches.enter_context(patch.object(AsyncIOScheduler, "wakeup", lambda _: None))
        self._patches.enter_context(patch.object(picture, "_write", write_once))
        self._patches.enter_context(translating_once(app_commands.Command))
        self._patches.enter_context(translating_once(app_commands.Group))
        try:
            await super().start()
        except BaseException:
            self._patches.close()
            raise

    async def shutdown(self):
        with self._patches:
            await super().shutdown()

    def _capture_errors(self):
        # SimCord calls this for each bot, after it has put its own hooks on the loop. It restores the loop later.
        super()._capture_errors()
        self._loop.run_in_executor = partial(run_on_the_loop, self._loop, self._loop.run_in_executor)

    def _schedule_timer(self, record, *_):
        if record.when - self._virtual_time < SHORT:
            self._short_timers.append(record)

    def _next_short_timer(self):
        self._short_timers = [
            each for each in self._short_timers if each.when > self._virtual_time and not each.handle.cancelled()
        ]
        return min((each.when for each in self._short_timers), default=None)

    async def _run_until_idle(self, deadline):
        while self._loop.time() < deadline:
            _run_due_virtual_callbacks(self._settlement_state(), deadline)
            if not self._loop._ready:
                return
            await asyncio.sleep(0)
        raise TimeoutError("The bot is never idle.")

    async def _settle_internal(self, *, dispatch=None, _deadline=None, **_):
        deadline = _deadline or self._loop.time() + PATIENCE
        await self._run_until_idle(deadline)
        if not self._advancing:
            while when := self._next_short_timer():
                await self._advance_to(when, deadline)
            # This fails if a task is stuck. It is slow, so it is left until the bot is idle.
            await super()._settle_internal(dispatch=dispatch, _deadline=deadline)
