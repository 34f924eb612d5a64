"""Sends a saved action's news to the board, and passes a game's ending to the features that listen for it.

Both are tried again after a failure, and after a crash. Verdicts that pile up behind a slow send go out together.
"""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Awaitable, Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from weakref import WeakSet

from triadbot.game.actions import MINUTE, SECOND, Entry, Kind
from triadbot.game.formats.format import AnyFormat
from triadbot.play.display import Delivery, Display, GoneError, News, OutOfReachError, Reply, UndeliveredError
from triadbot.play.live import LiveGame
from triadbot.play.tasks import Clock, Tasks
from triadbot.retries import Tries
from triadbot.store import games
from triadbot.store.database import Database
from triadbot.store.engines import StoreError
from triadbot.store.records import Place

log = logging.getLogger(__name__)

GIVE_UP_AFTER = 10 * MINUTE
PROMPT = SECOND
# Matches change their boards every few seconds, so how much each has shown is stored for all of them in one write.
_NOTE_MATCHES_AFTER_SECONDS = 1

Listener = Callable[[LiveGame], Awaitable[None]]
"""A listener is called when a game ends, and after each later ruling, which may have put the game back in play.

It is called again after a crash, and after a StoreError or an UndeliveredError, so it must be safe to repeat.
"""


@dataclass(slots=True)
class _Untold:
    place: Place
    entries: list[Entry] = field(default_factory=list)
    replies: list[Reply] = field(default_factory=list)
    keys_only: bool = True


class Outbox:
    def __init__(self, db: Database, clock: Clock, display: Display, tasks: Tasks) -> None:
        self._db, self._clock, self._display, self._tasks = db, clock, display, tasks
        self._untold: dict[LiveGame, _Untold] = {}
        self._told: dict[int, int] = {}
        self._noting: asyncio.TimerHandle | None = None
        self.failing: WeakSet[LiveGame] = WeakSet()
        """The games whose last message Discord has not taken."""

    def add(
        self,
        game: LiveGame,
        entries: Sequence[Entry],
        reply: Reply | None = None,
        place: Place | None = None,
        *,
        keys_only: bool = False,
    ) -> None:
        untold = self._untold.setdefault(game, _Untold(game.record.place))
        untold.place = place or untold.place
        untold.entries += entries
        untold.replies += [reply] if reply else []
        untold.keys_only &= keys_only

    def holds(self, game: LiveGame) -> bool:
        return game in self._untold

    def take(self, game: LiveGame) -> News:
        """Removes all of a game's waiting news from the queue, and returns it as one change of the board.

        If several commands or presses are waiting, that change responds to the latest. The others are acknowledged.
        """
        untold = self._untold.pop(game)
        for reply in untold.replies[:-1]:
            self._tasks.start(reply.acknowledge(), f"Acknowledging a press in {game}")
        return self._news(game, untold)

    def _news(self, game: LiveGame, untold: _Untold) -> News:
        # The nonce holds the log's length. Showing a game again adds no line, so it uses the time, or Discord would
        # drop it.
        lines, reply = len(game.record.lines), next(reversed(untold.replies), None)
        nonce = f"{game.id}.{game.record.started_at}.{lines if untold.entries else self._clock.now()}"
        return News(untold.entries, game.state, lines, untold.place, nonce, reply, game.deadline, untold.keys_only)

    async def deliver(self, game: LiveGame, news: News) -> Delivery:
        """Sends news to the board. Raises GoneError, OutOfReachError or, after ten minutes, UndeliveredError."""
        if game.gone:
            raise GoneError(game.gone)
        began, failed_before = self._clock.now(), game in self.failing
        async for tried in Tries(longest_pause=30):
            try:
                delivery = await self._display.tell(game, replace(news, retry=tried > 0))
                break
            except (GoneError, OutOfReachError):
                raise
            except Exception as error:
                expected = isinstance(error, UndeliveredError)
                log.warning("A message of %s was not delivered: %r", game, error, exc_info=not expected)
                if news.keys_only or failed_before or self._clock.now() - began >= GIVE_UP_AFTER:
                    raise UndeliveredError("Discord would not take it") from error
                self.failing.add(game)
        self.failing.discard(game)
        if news.keys_only:
            return delivery
        # A message that was sent again, after a crash say, keeps its first timestamp, which must not set the clock.
        if not tried and self._clock.now() - began < PROMPT and (news.reply or delivery.at >= began - PROMPT):
            self._clock.observe(delivery.at)
        self._count_as_told(game, news.lines)
        return replace(delivery, delayed=tried > 0 or self._clock.now() - delivery.at > PROMPT)

    async def finds_told(self, game: LiveGame, entries: list[Entry]) -> bool:
        """Says whether these entries reached the channel just before a crash, and if so counts them as told."""
        news = self._news(game, _Untold(game.record.place, entries, keys_only=False))
        if found := await self._display.has_told(game, news):
            self._count_as_told(game, news.lines)
        return found

    def note_told(self) -> None:
        """Stores how many lines of each game's log have reached its board, so that a restart sends only the rest."""
        if self._noting:
            self._noting.cancel()
        told, self._told, self._noting = self._told, {}, None
        if told:
            self._tasks.start(self._write_told(told), "Noting what has been told")

    def _count_as_told(self, game: LiveGame, lines: int) -> None:
        self._told[game.id] = lines
        if not game.format.pace.has_turns:
            self.note_told()
        elif not self._noting:
            self._noting = asyncio.get_running_loop().call_later(_NOTE_MATCHES_AFTER_SECONDS, self.note_told)

    async def _write_told(self, told: dict[int, int]) -> None:
        # If this is lost, a restart looks in the channel before it tells anything again.
        with suppress(StoreError):
            await self._db.write(games.note_told, told)


def untold_before_restart(game: LiveGame) -> list[Entry]:
    """Returns the news of a loaded game that was saved, but may never have been sent."""
    record = game.record
    if record.told is None:
        # The first release counted nothing, but kept a game open until its ending was told.
        return record.log[-1:] if game.state.ending else []
    if record.told >= len(record.lines):
        return []
    # Only the rules know which entries were worth no message, so the log is played again.
    entries, known = record.log, max(record.told, 1)
    state, untold = record.format.replay(record.rules, entries[:known]), entries[record.told : known]
    # A puzzle's hidden answers are never shown as news, and one game may have thousands.
    for entry in (each for each in entries[known:] if each.action.kind is not Kind.ANSWER):
        step = state.apply(entry.action)
        state = step.state
        if not step.quiet:
            untold.append(entry)
    return untold


class Endings:
    def __init__(self) -> None:
        self._listeners: list[tuple[Listener, Collection[AnyFormat] | None]] = []

    def listen(self, listener: Listener, formats: Collection[AnyFormat] | None = None) -> None:
        """Adds a function to call when a game of one of these formats ends or is ruled on. None means every format."""
        self._listeners.append((listener, formats))

    async def announce(self, game: LiveGame) -> None:
        """Calls the listeners for a game that has ended or been ruled on.

        It retries each one until it succeeds or finds that its channel is gone.
        """
        listeners = (each for each, formats in self._listeners if formats is None or game.format in formats)
        await asyncio.gather(*(_until_heard(each, game) for each in listeners))


async def _until_heard(listener: Listener, game: LiveGame) -> None:
    async for _ in Tries():
        try:
            await listener(game)
            return
        except GoneError as error:
            log.warning("What follows the end of %s has nowhere to go: %s", game, error)
            return
        except (StoreError, UndeliveredError) as error:
            log.warning("What follows the end of %s will be tried again: %s", game, error)
