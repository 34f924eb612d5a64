"""How games come into the loop: new ones, stored ones, and those that a restart finds in play."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from dataclasses import replace
from random import Random
from weakref import WeakValueDictionary

from triadbot.game.actions import Action, Entry, Kind
from triadbot.game.cards import PLAIN, Look
from triadbot.play.clock import Clock
from triadbot.play.display import Display, Reply
from triadbot.play.game_loop import GameLoop
from triadbot.play.judging import Judgement, Request
from triadbot.play.live import Index, LiveGame
from triadbot.play.outbox import news_of
from triadbot.play.tasks import Tasks
from triadbot.store import games
from triadbot.store.database import Database
from triadbot.store.games import Link
from triadbot.store.hooks import StorageHooks
from triadbot.store.records import Place, Record, Shards

log = logging.getLogger(__name__)


class Games(GameLoop):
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
        super().__init__(db, live, clock, display, tasks, rng, hooks)
        # One object for each game that anything still refers to, so that there is only ever one lock for it.
        self._known: WeakValueDictionary[int, LiveGame] = WeakValueDictionary()
        self._recovered: list[tuple[LiveGame, list[Entry]]] = []

    async def start(
        self, record: Record, reply: Reply | None, *, look: Look = PLAIN, link: Link | None = None
    ) -> LiveGame:
        """Stores a new game whose log holds its START, and announces it."""
        opening = Judgement(record.replay())
        opening.run_on(self._clock.now(), self._rng)

        record = replace(record, lines=record.lines + opening.lines)
        game = self.adopt(await self._db.write(games.create, record, link))
        game.announcing, game.look_asked = True, look
        log.info("Started %s", game)
        self._tell(game, game.record.log, reply)
        return game

    def show(self, game: LiveGame, reply: Reply | None, place: Place | None = None) -> None:
        """Posts a game again, as it stands."""
        if not game.state.ending:
            self.live.add(game, place)
        if game.out_of_reach and not game.state.ending:
            self._tasks.start(self._act_or_wait(game, Request(reply=reply)), f"Taking up {game}")
        else:
            self._tell(game, [], reply, place)

    def announce_again(self, game: LiveGame) -> None:
        """Resends a game's first message, under its first nonce."""
        self._tell(game, game.record.log, None)

    async def fetch(self, game_id: int) -> LiveGame | None:
        """A game by its id, from the database if it is over or was begun through another process."""
        if game := self._known.get(game_id):
            return None if game.deleted else game
        record = await self._db.read(games.load, game_id)
        return self.adopt(record) if record else None

    async def private_game_of(self, user_id: int) -> LiveGame | None:
        """Returns a person's unfinished private game, through whichever process it was begun."""
        game_id = await self._db.read(games.private_in_play, user_id)
        return await self.fetch(game_id) if game_id else None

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
            game = self._know(record)
            self._timers.follow(game)
            self._outages.watch(game)
        return game

    async def recover(self, shards: Shards) -> None:
        """Loads the games that were in play, before any event can arrive. `resume` starts their clocks."""
        self._timers.up_since = self._clock.now()
        for record in await self._db.read(games.unclosed, shards):
            game = self._know(record)
            untold = _untold(game)
            calls = (each.action for each in untold if each.action.kind in (Kind.HAP, Kind.GYUL))
            game.untold_calls = {(call.seat, call.trios) for call in calls}
            self._recovered.append((game, untold))
        await self._outages.recover(shards, self.live)
        readable = {game.id for game in self.live}
        await self._db.write(games.set_aside, shards, readable, self._clock.now(), self._hooks)

    def resume(self, shards: Shards) -> None:
        """Once these shards can hear: what was untold is told, and each player on turn gets a whole new turn."""
        recovered, self._recovered = self._recovered, []
        for game, untold in recovered:
            if shards.serves(game.record.place.guild_id):
                self._tasks.start(self._resume(game, untold), f"Resuming {game}")
            else:
                self._recovered.append((game, untold))

    async def _resume(self, game: LiveGame, untold: list[Entry]) -> None:
        news = news_of(game, untold, self._clock.now())
        if untold and await self._display.has_told(game, news):
            game.untold_calls.clear()
            self._outbox.count_as_told(game, news.lines)
        # A private grid that nobody has seen waits to be asked for, since showing it starts the clock.
        elif untold and not (game.format.private and game.state.actions_for_showing(0)):
            self._outbox.add(game, untold)
        if game.state.ending or any(line.entry.action.kind is Kind.REPLAY for line in game.record.lines):
            self._close(game)
        if game.state.ending or not game.format.is_match:
            self._timers.follow(game)
            self._show_new_deadline(game)
        elif self._display.can_reach(game):
            await self._act_or_wait(game, Request([Action(Kind.AFRESH, self._clock.now())]))
        else:
            self._timers.hold(game)
        self._start_telling(game)

    def _know(self, record: Record) -> LiveGame:
        game = self._known[record.id] = LiveGame(record, record.replay())
        if not game.state.ending:
            self.live.add(game)
        return game


def _untold(game: LiveGame) -> list[Entry]:
    """The news that was saved, and may never have been sent."""
    record = game.record
    if record.told is None:
        # The first release counted nothing, but kept a game open until its ending was told.
        return record.log[-1:] if game.state.ending else []
    if record.told >= len(record.lines):
        return []
    # Only the rules know which entries were worth no message, so the log is played again.
    entries, known = record.log, max(record.told, 1)
    state, untold = record.format.replay(record.rules, entries[:known]), entries[record.told : known]
    # A puzzle's answers are never news, and a puzzle may have thousands.
    for entry in (each for each in entries[known:] if each.action.kind is not Kind.ANSWER):
        step = state.apply(entry.action)
        state = step.state
        if not step.quiet:
            untold.append(entry)
    return untold
