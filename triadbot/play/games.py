"""The one path for every action: judged under the game's lock, saved, and only then told."""

from __future__ import annotations

import asyncio
import logging
from contextlib import suppress
from dataclasses import replace
from random import Random
from weakref import WeakValueDictionary

from triadbot.game.actions import CALLS, Action, Kind, Refusal
from triadbot.game.formats.state import State
from triadbot.play.clock import Clock
from triadbot.play.deadlines import Deadlines
from triadbot.play.display import Delivery, Display, Reply
from triadbot.play.endings import Endings
from triadbot.play.judging import Judgement, Request, judge
from triadbot.play.live import Index, LiveGame
from triadbot.play.outbox import Outbox
from triadbot.play.overtaking import let_earlier_calls_in
from triadbot.play.tasks import Tasks
from triadbot.store import games as stored
from triadbot.store.database import ConflictError, Database, StoreError
from triadbot.store.records import Place, Record, Shards
from triadbot.store.schedules import Claim

log = logging.getLogger(__name__)

SAVE_AGAIN_SECONDS = 30


class Games:
    def __init__(self, db: Database, live: Index, clock: Clock, display: Display, tasks: Tasks, rng: Random) -> None:
        self.live = live
        self._db, self._clock, self._display, self._tasks, self._rng = db, clock, display, tasks, rng
        self._deadlines = Deadlines(clock, display, rng, self._wake)
        self._outbox = Outbox(clock, display, self._deadlines, tasks, self._told)
        # One object for each game that anything still refers to, so that there is only ever one lock for it.
        self._known: WeakValueDictionary[int, LiveGame] = WeakValueDictionary()
        self._recovered: list[LiveGame] = []
        self._stopped = False
        self.endings = Endings()

    async def start(
        self, record: Record, reply: Reply | None, *, marks: bool = False, post: Claim | None = None
    ) -> LiveGame:
        """Stores a new game whose log holds its START, and announces it."""
        opening = Judgement(record.replay())
        opening.run_on(self._clock.now(), self._rng)
        game = self.adopt(
            await self._db.write(stored.create, replace(record, lines=record.lines + opening.lines), post)
        )
        game.announcing, game.marks_asked = True, marks
        log.info("Started %s", game)
        self._outbox.post(game, game.record.log, reply)
        return game

    async def act(self, game: LiveGame, request: Request) -> Judgement:
        """Raises StoreError if the request could not be recorded. The game is then as it was."""
        while game.announcing and game.teller and any(action.kind in CALLS for action in request.actions_in(game)):
            # A call can overtake Discord's answer to our send, and only that answer tells whether it was early.
            await game.told()
        await let_earlier_calls_in(game, request)
        async with game.lock:
            while True:
                was_over = game.state.ending is not None
                judgement = judge(game, request, self._clock.now(), self._rng)
                try:
                    await self._save(game, judgement)
                except ConflictError:
                    if not await self._reload(game):
                        return Judgement(game.state, refusal=Refusal.OVER)
                except StoreError:
                    if game.timer:
                        game.timer.interrupt()
                    raise
                else:
                    if judgement.news:
                        self._outbox.post(game, judgement.news, request.reply, request.place)
                    if judgement.lines and (was_over or game.state.ending):
                        self._tasks.start(self._close(game), f"Closing {game}")
                    return judgement

    async def order(self, game: LiveGame, kind: Kind) -> Judgement:
        """An action of the bot's own."""
        return await self.act(game, Request([Action(kind, self._clock.now())]))

    def show(self, game: LiveGame, reply: Reply | None, place: Place | None = None) -> None:
        """Posts a game again, as it stands."""
        if not game.state.ending:
            self.live.add(game, place)
        self._outbox.post(game, [], reply, place)

    def announce_again(self, game: LiveGame) -> None:
        """Resends a game's first message, under its first nonce."""
        self._outbox.post(game, game.record.log, None)

    async def abandon(self, game: LiveGame, gone: str | None = None) -> None:
        """Ends a game that can't go on. With `gone`, nothing more is sent to its channel."""
        game.gone = game.gone or gone
        while True:
            with suppress(StoreError):
                await self.order(game, Kind.ABANDON)
                return
            await asyncio.sleep(SAVE_AGAIN_SECONDS)

    async def fetch(self, game_id: int) -> LiveGame | None:
        """A game by its id, from the database if it is over or was begun through another process."""
        if game := self._known.get(game_id):
            return game
        record = await self._db.read(stored.load, game_id)
        return self.adopt(record) if record else None

    async def refresh(self, game: LiveGame) -> None:
        """Takes in what other processes have stored: a Daily's calls, and its players' settings."""
        async with game.lock:
            await self._reload(game)

    async def refresh_all(self, user_id: int) -> None:
        """After a change to a person: their settings, or the removal of their data."""
        for game in [game for game in self._known.values() if game.record.seat_of(user_id) is not None]:
            await self.refresh(game)

    def adopt(self, record: Record) -> LiveGame:
        if not (game := self._known.get(record.id)):
            game = self._known[record.id] = LiveGame(record, record.replay())
            if not game.state.ending:
                self.live.add(game)
                self._deadlines.follow(game)
        return game

    async def recover(self, shards: Shards) -> None:
        """Loads the games that were in play, before any event can arrive. `resume` starts their clocks."""
        for record in await self._db.read(stored.unclosed, shards):
            game = self._known[record.id] = LiveGame(record, record.replay())
            self._recovered.append(game)
            if not game.state.ending:
                self.live.add(game)

    def resume(self, shards: Shards) -> None:
        """Once these shards can hear: each player on turn gets a whole new turn, and untold endings are told."""
        ready = [game for game in self._recovered if shards.serves(game.record.place.guild_id)]
        self._recovered = [game for game in self._recovered if not shards.serves(game.record.place.guild_id)]
        for game in ready:
            if game.state.ending or any(entry.action.kind is Kind.REPLAY for entry in game.record.log):
                self._tasks.start(self._close(game), f"Closing {game}")
            if game.state.ending:
                self._outbox.post(game, game.record.log[-1:], None)
            elif game.format.is_match:
                self._wake(game, Request([Action(Kind.AFRESH, self._clock.now())]))
            else:
                self._deadlines.follow(game)

    def stop(self) -> None:
        """At shutdown. No clock runs out after this, whatever is still being told."""
        self._stopped = True
        for game in self.live:
            self._deadlines.stop(game)

    async def _save(self, game: LiveGame, judgement: Judgement) -> None:
        if not judgement.lines:
            return
        record, after = game.record, judgement.state
        record.players += await self._db.write(
            stored.extend, record, judgement.lines, judgement.joining, game.state, after
        )
        record.lines += judgement.lines
        if after.floor != game.state.floor:
            game.announcing = True
        self._become(game, after)

    async def _reload(self, game: LiveGame) -> bool:
        """Says whether the stored game was ahead."""
        record = await self._db.read(stored.load, game.id)
        if record is None:
            # Its player has had their data deleted.
            self._known.pop(game.id, None)
            self._retire(game)
            return False
        ahead = len(record.lines) > len(game.record.lines)
        game.record = record
        self._become(game, record.replay())
        return ahead

    def _become(self, game: LiveGame, state: State) -> None:
        before, game.state = game.state, state
        if state.ending and not before.ending:
            log.info("Ended %s: %s", game, state.ending)
            self._retire(game)
            self._tasks.start(self._display.clear(game), f"Clearing up after {game}")
        elif not state.ending:
            if before.ending:
                self.live.add(game)
            self._deadlines.follow(game)

    def _retire(self, game: LiveGame) -> None:
        self.live.remove(game)
        self._deadlines.stop(game)
        game.open_floor(self._clock.now())

    def _wake(self, game: LiveGame, request: Request) -> None:
        if not self._stopped:
            self._tasks.start(self._act_on_time(game, request), f"The clock of {game}")

    async def _act_on_time(self, game: LiveGame, request: Request) -> None:
        if _costs_a_turn(game, request) and not await self._display.has_heard_all(game):
            if request.wait == game.state.wait:
                self._deadlines.try_again(game)
            return
        try:
            await self.act(game, request)
        except StoreError as error:
            log.warning("The clock of %s waits for the database: %s", game, error)
            self._deadlines.follow(game)
            self._deadlines.try_again(game)

    async def _told(self, game: LiveGame, state: State, delivery: Delivery | None) -> None:
        if state.ending:
            return
        if delivery is None:
            await self.abandon(game)
        else:
            if showing := state.actions_for_showing(delivery.at):
                # If this is lost, the run is timed from its request, a moment earlier.
                with suppress(StoreError):
                    await self.act(game, Request(showing))
            if state.floor == game.state.floor:
                game.open_floor(delivery.at)

    async def _close(self, game: LiveGame) -> None:
        lines = len(game.record.lines)
        await self.endings.announce(game)
        await game.told()
        # If this is lost, the ending is heard once more after the next start.
        with suppress(StoreError):
            await self._db.write(stored.close, game.id, lines)


def _costs_a_turn(game: LiveGame, request: Request) -> bool:
    # A turn that was given afresh is not doubted twice, or a check that always failed would stall the match.
    doubted = game.record.lines[-1].entry.action.kind is Kind.AFRESH
    return game.format.is_match and request.actions[0].kind is Kind.TIMEOUT and not doubted
