"""The one path of every action: it is judged under the game's lock, saved and told, and then a clock starts."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count
from random import Random

from triadbot.game.actions import Action, Entry, Kind, Refusal
from triadbot.game.calls import Word
from triadbot.game.formats.state import State
from triadbot.play.clock import Clock
from triadbot.play.display import Display, GoneError, News, OutOfReachError, Reply, UndeliveredError
from triadbot.play.judging import TIMED, Judgement, Request, judge
from triadbot.play.live import Index, LiveGame
from triadbot.play.outages import Outages
from triadbot.play.outbox import Outbox
from triadbot.play.tasks import Tasks
from triadbot.play.timers import Timers
from triadbot.store import games
from triadbot.store.database import Database
from triadbot.store.errors import ConflictError, StoreError
from triadbot.store.hooks import StorageHooks
from triadbot.store.records import Place

log = logging.getLogger(__name__)

SAVE_AGAIN_SECONDS = 30

_LONGEST_PAUSE_SECONDS = 60

Listener = Callable[[LiveGame], Awaitable[None]]
"""It gets the game as it is stored by then, which is in play again if a referee has reopened it.

It is called again after a crash, and after a StoreError or an UndeliveredError, so it must be safe to repeat.
"""

HOLD_SECONDS = 0.25


class GameLoop:
    def __init__(
        self,
        db: Database,
        live: Index,
        clock: Clock,
        display: Display,
        tasks: Tasks,
        rng: Random,
        hooks: Sequence[StorageHooks] = (),
    ) -> None:
        self.live, self.endings = live, Endings()
        self._db, self._clock, self._display, self._tasks, self._rng = db, clock, display, tasks, rng
        self._timers = Timers(clock, display, rng, self._ring)
        self._outbox = Outbox(db, clock, display, tasks)
        self._outages = Outages(db, clock, display, tasks, self._interrupt)
        self._hooks = hooks
        self._stopped = False

    @property
    def failing(self) -> int:
        """How many games have a message that Discord has not taken."""
        return sum(not game.state.ending for game in self._outbox.failing)

    async def act(self, game: LiveGame, request: Request) -> Judgement:
        """Raises StoreError if the request could not be recorded. The game is then as it was."""
        if self._outages.has_interrupted(game):
            await self._interrupt(game)
        return await self._act(game, request)

    async def _interrupt(self, run: LiveGame) -> None:
        await self._act(run, Request([Action(Kind.AFRESH, self._clock.now())]))

    async def _act(self, game: LiveGame, request: Request) -> Judgement:
        if game.out_of_reach and request.reply:
            request = self._taking_up(game, request)
        if game.announcing and any(action.kind in TIMED for action in request.actions_in(game)):
            await game.announced()
        await let_earlier_calls_in(game, request)
        async with game.lock:
            while True:
                was_over = game.state.ending is not None
                judgement = judge(game, request, self._clock.now(), self._rng)
                try:
                    await self._save(game, judgement)
                    break
                except ConflictError:
                    if not await self._reload(game):
                        return Judgement(game.state, refusal=Refusal.OVER)
                except StoreError:
                    if game.deadline:
                        game.deadline.interrupted = True
                    raise
            game.untold_calls -= {(call.seat, call.trios) for call in judgement.asked_again}
            if judgement.is_shown:
                self._tell(game, judgement.news, request.reply, request.place)
            if judgement.lines and (was_over or game.state.ending):
                self._close(game)
            return judgement

    async def order(self, game: LiveGame, kind: Kind) -> Judgement:
        """An action of the bot's own."""
        return await self.act(game, Request([Action(kind, self._clock.now())]))

    async def abandon(self, game: LiveGame, gone: str | None = None) -> None:
        """Ends a game that can't go on. With `gone`, nothing more is sent to its channel."""
        game.gone = game.gone or gone
        while True:
            with suppress(StoreError):
                await self.order(game, Kind.ABANDON)
                return
            await asyncio.sleep(SAVE_AGAIN_SECONDS)

    async def answer_key(self, game: LiveGame, press: Reply) -> None:
        """For a press that makes no call. It must be the last thing that its task does, as others may wait for that."""
        self._outbox.add(game, [], press, keys_only=True)
        if not game.teller:
            # A new task would wait behind all else that a busy loop has to do.
            game.teller = asyncio.current_task()
            await self._tell_next(game)

    def show_keys(self, game: LiveGame) -> None:
        """When they have changed without a press."""
        self._outbox.add(game, [], keys_only=True)
        self._start_telling(game)

    def stop(self) -> None:
        """At shutdown. No clock runs out after this, whatever is still being told."""
        self._stopped = True
        self._outages.stop()
        self._outbox.note_told()
        for game in self.live:
            self._timers.stop(game)

    def _taking_up(self, game: LiveGame, request: Request) -> Request:
        """The players have not seen how the match stands, so it gets a fresh clock and takes no call."""
        game.out_of_reach = False
        actions = [Action(Kind.AFRESH, self._clock.now()), *(a for a in request.actions if a.kind not in TIMED)]
        return replace(request, actions=actions, calls=[c for c in request.calls if c is Word.READY], deal=None)

    async def _save(self, game: LiveGame, judgement: Judgement) -> None:
        if not judgement.lines:
            return
        record, after = game.record, judgement.state
        record.players = await self._db.write(
            games.extend, record, judgement.lines, judgement.joining, game.state, after, self._hooks
        )
        record.lines += judgement.lines
        game.announcing |= after.floor != game.state.floor
        self._become(game, after)

    async def _reload(self, game: LiveGame) -> bool:
        """Says whether the stored game was ahead."""
        record = await self._db.read(games.load, game.id)
        if record is None:
            game.deleted = True
            self._retire(game)
            return False
        ahead = len(record.lines) > len(game.record.lines)
        game.record = record
        self._become(game, record.replay())
        return ahead

    def _become(self, game: LiveGame, state: State) -> None:
        before, game.state = game.state, state
        self._outages.watch(game)
        if state.deals != before.deals:
            game.untold_calls.clear()
        if state.ending and not before.ending:
            log.info("Ended %s: %s", game, state.ending)
            self._retire(game)
        elif not state.ending:
            if before.ending:
                self.live.add(game)
            if not game.out_of_reach:
                self._timers.follow(game)

    def _retire(self, game: LiveGame) -> None:
        self.live.remove(game)
        self._outages.forget(game)
        self._timers.stop(game)
        game.open_floor(self._clock.now())

    def _tell(self, game: LiveGame, entries: Sequence[Entry], reply: Reply | None, place: Place | None = None) -> None:
        self._outbox.add(game, entries, reply, place)
        self._start_telling(game)

    def _start_telling(self, game: LiveGame) -> None:
        if not game.teller and self._outbox.holds(game):
            game.teller = self._tasks.start(self._tell_next(game), f"Telling {game}")

    async def _tell_next(self, game: LiveGame) -> None:
        news = self._outbox.take(game)
        try:
            await self._deliver(game, news)
            if news.reply:
                await news.reply.acknowledge()
        finally:
            game.teller = None
        self._start_telling(game)

    async def _deliver(self, game: LiveGame, news: News) -> None:
        try:
            if game.gone:
                raise GoneError(game.gone)
            delivery = await self._outbox.deliver(game, news)
        except OutOfReachError:
            if game.format.is_match and not game.state.ending:
                self._timers.hold(game)
        except (GoneError, UndeliveredError) as error:
            # A private game can go on wherever its player asks for it.
            is_needed = news.entries or game.announcing or isinstance(error, GoneError)
            if is_needed and not news.keys_only and not game.format.private:
                log.warning("Gave up on a message of %s: %s", game, error)
                await self.abandon(game, str(error) if isinstance(error, GoneError) else None)
        else:
            game.echo_due = delivery.at if delivery.echoed else game.echo_due
            if news.keys_only:
                return
            game.delivered_at = delivery.at
            self._timers.delivered(game, news.deadline, delivery)
            if showing := news.state.actions_for_showing(delivery.at):
                # If this is lost, a run is timed from its request, a moment earlier.
                with suppress(StoreError):
                    await self.act(game, Request(showing))
            if news.state.floor == game.state.floor:
                game.open_floor(delivery.at)

    def _ring(self, game: LiveGame, move: Action | None) -> None:
        if not self._stopped:
            self._tasks.start(self._act_on_time(game, move), f"The clock of {game}")

    async def _act_on_time(self, game: LiveGame, move: Action | None) -> None:
        if game.out_of_reach:
            await self.abandon(game)
        elif deadline := game.deadline:
            since = deadline.since
            if action := await self._timers.due(game, deadline, move):
                await self._act_or_wait(game, Request([action], wait=deadline.wait))
            elif deadline.since != since:
                self._show_new_deadline(game)

    def _show_new_deadline(self, game: LiveGame) -> None:
        """Downtime is nobody's idleness, so it moves the closing time that a hunt's board shows."""
        if game.format.is_open and game.deadline and game.deadline.wait.on_a_person and not self._outbox.holds(game):
            self._tell(game, [], None)

    async def _act_or_wait(self, game: LiveGame, request: Request) -> None:
        try:
            await self.act(game, request)
        except StoreError as error:
            log.warning("The clock of %s waits for the database: %s", game, error)
            self._timers.follow(game)
            self._timers.interrupt(game)

    def _close(self, game: LiveGame) -> None:
        self._tasks.start(self._close_when_heard(game, len(game.record.lines)), f"Closing {game}")

    async def _close_when_heard(self, game: LiveGame, lines: int) -> None:
        await self.endings.announce(game)
        await game.told()
        # If this is lost, the ending is heard once more after the next start.
        with suppress(StoreError):
            await self._db.write(games.close, game.id, lines)


class Endings:
    def __init__(self) -> None:
        self._listeners: list[Listener] = []

    def listen(self, listener: Listener) -> None:
        self._listeners.append(listener)

    async def announce(self, game: LiveGame) -> None:
        """Returns once every listener has finished."""
        await asyncio.gather(*(_until_heard(listener, game) for listener in self._listeners))


async def _until_heard(listener: Listener, game: LiveGame) -> None:
    for tries in count():
        try:
            await listener(game)
            return
        except GoneError as error:
            log.warning("What follows the end of %s has nowhere to go: %s", game, error)
            return
        except (StoreError, UndeliveredError) as error:
            log.warning("What follows the end of %s will be tried again: %s", game, error)
            await asyncio.sleep(min(2**tries, _LONGEST_PAUSE_SECONDS))


async def let_earlier_calls_in(game: LiveGame, request: Request) -> None:
    """Only what Discord stamped earlier gets past a call that is held, so the wait gives nobody a second chance."""
    if request.source_id and game.state.may_have_overtaken(request.actions_in(game), request.seat_in(game.record)):
        game.holds.append((request.source_id, asyncio.create_task(asyncio.sleep(HOLD_SECONDS))))
    if game.holds:
        game.holds = [(source_id, hold) for source_id, hold in game.holds if not hold.done()]
        if ahead := [hold for source_id, hold in game.holds if source_id <= (request.source_id or source_id)]:
            await asyncio.wait(ahead)
