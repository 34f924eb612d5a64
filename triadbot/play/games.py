"""Handles every action in a game: judges it under the game's lock, saves it, shows it, and starts the next clock.

Only this module changes a `LiveGame`. It changes the record and the state only after the database has them, so a crash
loses nothing that a player was told.
"""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from random import Random
from weakref import WeakValueDictionary

from triadbot.game.actions import DAY, Action, Entry, Kind, Refusal
from triadbot.game.calls import Word
from triadbot.game.cards import PLAIN, Look
from triadbot.game.formats.state import State
from triadbot.play.bars import Bars
from triadbot.play.display import Display, GoneError, News, OutOfReachError, Reply, UndeliveredError
from triadbot.play.judging import TIMED, Judgement, Request, judge
from triadbot.play.live import Deadline, Index, LiveGame
from triadbot.play.outages import Outages
from triadbot.play.outbox import Endings, Outbox, untold_before_restart
from triadbot.play.tasks import Clock, Tasks
from triadbot.play.timers import Timers
from triadbot.retries import Tries
from triadbot.store import games
from triadbot.store.database import Database
from triadbot.store.engines import ConflictError, StoreError
from triadbot.store.games import Link
from triadbot.store.records import Place, Record, Shards
from triadbot.store.results import StorageHooks

log = logging.getLogger(__name__)

HOLD_SECONDS = 0.25
OUT_OF_REACH_FOR = DAY


class Games:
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
        self.live, self.endings, self.bars = live, Endings(), Bars(db)
        self._db, self._clock, self._display, self._tasks, self._rng = db, clock, display, tasks, rng
        self._hooks = hooks
        self._timers = Timers(clock, display, tasks, self._act_on_time)
        self._outbox = Outbox(db, clock, display, tasks)
        self.outages = Outages(db, clock, display, tasks, self._interrupt)
        # A game has one object for as long as anything refers to it, so that it never has two locks.
        self._known: WeakValueDictionary[int, LiveGame] = WeakValueDictionary()
        self._recovered: list[tuple[LiveGame, list[Entry]]] = []

    @property
    def failing(self) -> int:
        """Returns how many games in play have a board that failed to send and has not been sent since."""
        return sum(not game.state.ending for game in self._outbox.failing)

    # Starting and finding games

    async def start(
        self, record: Record, reply: Reply | None, *, look: Look = PLAIN, link: Link | None = None
    ) -> LiveGame:
        """Stores a new game, queues its first message, and returns it. The record's log must hold its START action."""
        opening = Judgement(record.replay())
        opening.run_on(self._clock.now(), self._rng)
        record = replace(record, lines=record.lines + opening.lines)
        game = self._adopt(await self._db.write(games.create, record, link))
        game.announcing, game.look_asked = True, look
        log.info("Started %s", game)
        self._tell(game, game.record.log, reply)
        return game

    async def fetch(self, game_id: int) -> LiveGame | None:
        """Returns the game with this id, loading it from the database if it is not in memory."""
        if game := self._known.get(game_id):
            return None if game.deleted else game
        record = await self._db.read(games.load, game_id)
        return self._adopt(record) if record else None

    async def private_game_of(self, user_id: int) -> LiveGame | None:
        """Returns a person's unfinished private game, whichever process began it."""
        game_id = await self._db.read(games.private_in_play, user_id)
        return await self.fetch(game_id) if game_id else None

    async def refresh(self, game: LiveGame) -> None:
        """Loads a game again, to take in any calls or players' settings that another process has stored."""
        async with game.lock:
            await self._reload(game)

    async def refresh_all(self, user_id: int) -> None:
        """Loads a person's games again, after their settings have changed or their data has been deleted."""
        for game in [game for game in self._known.values() if game.involves(user_id)]:
            await self.refresh(game)

    def _adopt(self, record: Record) -> LiveGame:
        if not (game := self._known.get(record.id)):
            game = self._know(record)
            self._set_clock(game)
            self.outages.watch(game)
        return game

    def _know(self, record: Record) -> LiveGame:
        game = self._known[record.id] = LiveGame(record, record.replay())
        if not game.state.ending:
            self.live.add(game)
        return game

    # Judging and saving

    async def act(self, game: LiveGame, request: Request) -> Judgement:
        """Judges a request, saves the result and queues it for the board. A StoreError leaves the game as it was."""
        if request.player and request.player.user_id and game.format.audience.seats_newcomers:
            # Such a game may be answered from a DM, where the server's bars are not otherwise checked.
            await self.bars.check_anywhere(game.record.place.guild_id, request.player.user_id)
        if self.outages.has_interrupted(game):
            await self._interrupt(game)
        return await self._act(game, request)

    async def order(self, game: LiveGame, kind: Kind) -> Judgement:
        """Applies an action that comes from the bot and not from a player, such as closing the game."""
        return await self.act(game, Request([Action(kind, self._clock.now())]))

    async def lose_channel(self, game: LiveGame, gone: str | None) -> None:
        """Abandons a game that can't be shown in its channel. A private game goes on wherever its player asks for it.

        `gone` is the reason why the channel is closed to the bot for good, if it is. Nothing more is then sent there.
        """
        if not game.format.audience.follows_player:
            game.gone = game.gone or gone
            await self.abandon(game)

    async def abandon(self, game: LiveGame) -> None:
        """Ends a game as abandoned, trying until that is stored."""
        async for _ in Tries(longest_pause=30):
            with suppress(StoreError):
                await self.order(game, Kind.ABANDON)
                return

    async def _interrupt(self, run: LiveGame) -> None:
        await self._act(run, Request([Action(Kind.AFRESH, self._clock.now())]))

    async def _act(self, game: LiveGame, request: Request) -> Judgement:
        if game.out_of_reach and request.reply:
            request = self._take_up(game, request)
        if game.announcing and any(action.kind in TIMED for action in request.actions_in(game)):
            await game.announced()
        await _let_earlier_calls_in(game, request)
        async with game.lock:
            while True:
                was_over = game.state.ending is not None
                judgement = judge(game, request, self._clock.now(), self._rng)
                try:
                    await self._save(game, judgement)
                    break
                except ConflictError:
                    # Another process has moved the game on, so the request is judged against what it stored.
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

    def _take_up(self, game: LiveGame, request: Request) -> Request:
        """Marks a match's players as reachable again, and returns their request changed to restart the turn's clock.

        The request's calls are dropped, except Ready, since the players have not seen how the match stands.
        """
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
        """Reloads the game from the database, and says whether the stored log was longer than the log in memory."""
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
        self.outages.watch(game)
        if state.deals != before.deals:
            game.untold_calls.clear()
        if state.ending and not before.ending:
            log.info("Ended %s: %s", game, state.ending)
            self._retire(game)
        elif not state.ending:
            if before.ending:
                self.live.add(game)
            if not game.out_of_reach:
                self._set_clock(game)

    def _retire(self, game: LiveGame) -> None:
        self.live.remove(game)
        self.outages.forget(game)
        self._timers.stop(game)
        game.deadline = None
        _open_floor(game, self._clock.now())

    def _close(self, game: LiveGame) -> None:
        self._tasks.start(self._close_when_heard(game, len(game.record.lines)), f"Closing {game}")

    async def _close_when_heard(self, game: LiveGame, lines: int) -> None:
        await self.endings.announce(game)
        await game.told()
        # If this write is lost, the ending's listeners are called again after the next start.
        with suppress(StoreError):
            await self._db.write(games.close, game.id, lines)

    # Telling

    def show(self, game: LiveGame, reply: Reply | None, place: Place | None = None, look: Look = PLAIN) -> None:
        """Shows a game's current board again. A `look` other than the plain look is kept for the rest of the game."""
        if look != PLAIN:
            game.look_asked = look
        if not game.state.ending:
            self.live.add(game, place)
        if game.out_of_reach and not game.state.ending:
            self._tasks.start(self._act_or_wait(game, Request(reply=reply)), f"Taking up {game}")
        else:
            self._tell(game, [], reply, place)

    def announce_again(self, game: LiveGame) -> None:
        """Sends a game's first message again with the same nonce, so that Discord drops it if the first try arrived."""
        self._tell(game, game.record.log)

    async def answer_key(self, game: LiveGame, press: Reply) -> None:
        """Responds to a press that does not complete a call, by showing the pressed keys on the board.

        Call it last in its task, since other tasks may wait for that task to end.
        """
        self._outbox.add(game, [], press, keys_only=True)
        if not game.teller:
            # A new task would wait behind all else that a busy loop has to do.
            game.teller = asyncio.current_task()
            await self._tell_next(game)

    def show_keys(self, game: LiveGame) -> None:
        """Updates the pressed keys on the board when they change without a press, as when old presses expire."""
        self._outbox.add(game, [], keys_only=True)
        self._start_telling(game)

    def _tell(
        self, game: LiveGame, entries: Sequence[Entry], reply: Reply | None = None, place: Place | None = None
    ) -> None:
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
            delivery = await self._outbox.deliver(game, news)
        except OutOfReachError:
            self._wait_for_players(game)
        except (GoneError, UndeliveredError) as error:
            is_needed = news.entries or game.announcing or isinstance(error, GoneError)
            if is_needed and not news.keys_only:
                log.warning("Gave up on a message of %s: %s", game, error)
                await self.lose_channel(game, str(error) if isinstance(error, GoneError) else None)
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
                _open_floor(game, delivery.at)

    # Clocks

    def _set_clock(self, game: LiveGame) -> None:
        """Sets the deadline for what the game now waits for, unless that deadline is already set."""
        if not game.deadline or game.deadline.wait != game.state.wait:
            game.deadline = self._timers.new_deadline(game)

    def _wait_for_players(self, game: LiveGame) -> bool:
        """Pauses a match whose players can't be reached, and returns True. Returns False for any other game.

        The match is abandoned if no player comes back within `OUT_OF_REACH_FOR`.
        """
        if game.state.ending or not game.format.pace.has_turns:
            return False
        game.deadline, game.out_of_reach = None, True
        self._timers.ring_in(game, OUT_OF_REACH_FOR)
        return True

    async def _act_on_time(self, game: LiveGame, move: Action | None) -> None:
        """Handles a game's timer by applying the action that is due, such as a time-out or the next deal.

        `move` is the AI's move, if the timer was set for that.
        """
        if game.out_of_reach:
            await self.abandon(game)
            return
        deadline = game.deadline
        if not deadline or not await self._timers.confirm(game, deadline, move):
            return
        if not self._display.can_reach(game) and self._wait_for_players(game):
            return
        if action := self._action_due(game, deadline, move):
            await self._act_or_wait(game, Request([action], wait=deadline.wait))
        else:
            self._timers.start(game, deadline, self._clock.now())
            self._show_new_deadline(game)

    def _action_due(self, game: LiveGame, deadline: Deadline, move: Action | None) -> Action | None:
        """Returns the action to apply at a deadline, or None if the deadline's clock should start again."""
        if deadline.wait.on_a_person and (deadline.interrupted or self._display.session(game) != deadline.session):
            return game.format.pace.after_outage(self._clock.now())
        return move or game.state.due(self._clock.now(), self._rng)

    def _show_new_deadline(self, game: LiveGame) -> None:
        """Updates the closing time on the board of a channel's game, after an outage has moved it."""
        was_moved = game.deadline and game.deadline.wait.on_a_person
        if was_moved and game.format.audience.seats_newcomers and not self._outbox.holds(game):
            self._tell(game, [])

    async def _act_or_wait(self, game: LiveGame, request: Request) -> None:
        """Applies a time-out or another automatic action, and sets a timer to try again if that fails."""
        deadline = game.deadline
        try:
            judgement = await self.act(game, request)
        except StoreError as error:
            log.warning("The clock of %s waits for the database: %s", game, error)
            self._set_clock(game)
            self._timers.interrupt(game)
            return
        if deadline and deadline is game.deadline and deadline.is_void:
            if judgement.lines:
                # A turn that still has hours left keeps its end when it starts afresh, but its timer is spent.
                game.deadline = self._timers.new_deadline(game)
            else:
                self._timers.interrupt(game)

    # Restarting

    async def recover(self, shards: Shards) -> None:
        """Loads the games that were in play, before any event can arrive. `resume` starts their clocks."""
        self._timers.up_since = self._clock.now()
        await self.bars.load(shards)
        for record in await self._db.read(games.unclosed, shards):
            game = self._know(record)
            untold = untold_before_restart(game)
            calls = (each.action for each in untold if each.action.kind in (Kind.HAP, Kind.GYUL))
            game.untold_calls = {(call.seat, call.trios) for call in calls}
            self._recovered.append((game, untold))
        await self.outages.recover(shards, self.live)
        readable = {game.id for game in self.live}
        await self._db.write(games.set_aside, shards, readable, self._clock.now(), self._hooks)

    def resume(self, shards: Shards) -> None:
        """Resumes the recovered games: sends their unsent news, and restarts the clock of each turn.

        Call it once these shards are connected.
        """
        recovered, self._recovered = self._recovered, []
        for game, untold in recovered:
            if shards.serves(game.record.place.guild_id):
                self._tasks.start(self._resume(game, untold), f"Resuming {game}")
            else:
                self._recovered.append((game, untold))

    def stop(self) -> None:
        """Stops every clock at shutdown, so that none runs out while the last messages are sent."""
        self._timers.stop_all()
        self._outbox.note_told()

    async def _resume(self, game: LiveGame, untold: list[Entry]) -> None:
        if untold and await self._outbox.finds_told(game, untold):
            game.untold_calls.clear()
        # A private grid that nobody has seen waits to be asked for, since showing it starts the clock.
        elif untold and not (game.format.audience.follows_player and game.state.actions_for_showing(0)):
            self._outbox.add(game, untold)
        if game.state.ending or any(line.entry.action.kind is Kind.REPLAY for line in game.record.lines):
            self._close(game)
        if game.state.ending or not (afresh := game.format.pace.after_outage(self._clock.now())):
            self._set_clock(game)
            self._show_new_deadline(game)
        elif self._display.can_reach(game) or not self._wait_for_players(game):
            await self._act_or_wait(game, Request([afresh]))
        self._start_telling(game)


def _open_floor(game: LiveGame, at: int) -> None:
    """Starts accepting calls made from the time `at`, if the game was waiting to show a new grid or turn."""
    if game.announcing:
        game.opens, game.announcing = at, False


async def _let_earlier_calls_in(game: LiveGame, request: Request) -> None:
    """Briefly holds a call that may have overtaken an earlier one on its way from Discord.

    Only calls with an earlier Discord timestamp may go ahead of a held call, so the wait is fair.
    """
    if request.source_id and game.state.may_have_overtaken(request.actions_in(game), request.seat_in(game.record)):
        game.holds.append((request.source_id, asyncio.create_task(asyncio.sleep(HOLD_SECONDS))))
    game.holds = [(source_id, hold) for source_id, hold in game.holds if not hold.done()]
    if ahead := [hold for source_id, hold in game.holds if source_id <= (request.source_id or source_id)]:
        await asyncio.wait(ahead)
