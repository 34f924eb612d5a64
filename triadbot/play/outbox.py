"""Holds each game's news until it is told. Verdicts that pile up behind a slow send go out together."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import count
from weakref import WeakSet

from triadbot.game.actions import MINUTE, SECOND, Entry
from triadbot.play.clock import Clock
from triadbot.play.display import Delivery, Display, GoneError, News, OutOfReachError, Reply, UndeliveredError
from triadbot.play.live import LiveGame
from triadbot.play.tasks import Tasks
from triadbot.store import games
from triadbot.store.database import Database
from triadbot.store.errors import StoreError
from triadbot.store.records import Place

log = logging.getLogger(__name__)

GIVE_UP_AFTER = 10 * MINUTE
LONGEST_PAUSE_SECONDS = 30
PROMPT = SECOND
# A match tells something every few seconds, so what they have all told is noted in one write.
_NOTE_MATCHES_AFTER_SECONDS = 1


@dataclass(slots=True)
class _Untold:
    place: Place
    entries: list[Entry] = field(default_factory=list)
    replies: list[Reply] = field(default_factory=list)
    keys_only: bool = True


def news_of(
    game: LiveGame,
    entries: Sequence[Entry],
    now: int,
    place: Place | None = None,
    reply: Reply | None = None,
    *,
    keys_only: bool = False,
) -> News:
    # News is named by the log that it tells. Showing a game again tells nothing, and must not pass for a resend.
    lines = len(game.record.lines)
    nonce = f"{game.id}.{game.record.started_at}.{lines if entries else now}"
    return News(entries, game.state, lines, place or game.record.place, nonce, reply, game.deadline, keys_only)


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
        """All that has piled up. The board is the response to the last interaction, and the others get a bare one."""
        untold = self._untold.pop(game)
        for reply in untold.replies[:-1]:
            self._tasks.start(reply.acknowledge(), f"Acknowledging a press in {game}")
        last = next(reversed(untold.replies), None)
        return news_of(game, untold.entries, self._clock.now(), untold.place, last, keys_only=untold.keys_only)

    async def deliver(self, game: LiveGame, news: News) -> Delivery:
        """Raises GoneError, OutOfReachError or, after trying for ten minutes, UndeliveredError."""
        began, failed_before = self._clock.now(), game in self.failing
        for tries in count():
            try:
                delivery = await self._display.tell(game, replace(news, retry=True) if tries else news)
                break
            except (GoneError, OutOfReachError):
                raise
            except Exception as error:
                expected = isinstance(error, UndeliveredError)
                log.warning("A message of %s was not delivered: %r", game, error, exc_info=not expected)
                if news.keys_only or failed_before or self._clock.now() - began >= GIVE_UP_AFTER:
                    raise UndeliveredError("Discord would not take it") from error
                self.failing.add(game)
                await asyncio.sleep(min(2**tries, LONGEST_PAUSE_SECONDS))
        self.failing.discard(game)
        if news.keys_only:
            return delivery
        # A message that was sent again, after a crash say, keeps its first timestamp, which must not set the clock.
        if not tries and self._clock.now() - began < PROMPT and (news.reply or delivery.at >= began - PROMPT):
            self._clock.observe(delivery.at)
        self.count_as_told(game, news.lines)
        return replace(delivery, delayed=tries > 0 or self._clock.now() - delivery.at > PROMPT)

    def note_told(self) -> None:
        """Stores how much of each game has been told, so that a restart tells only the rest."""
        if self._noting:
            self._noting.cancel()
        told, self._told, self._noting = self._told, {}, None
        if told:
            self._tasks.start(self._write_told(told), "Noting what has been told")

    def count_as_told(self, game: LiveGame, lines: int) -> None:
        self._told[game.id] = lines
        if not game.format.is_match:
            self.note_told()
        elif not self._noting:
            self._noting = asyncio.get_running_loop().call_later(_NOTE_MATCHES_AFTER_SECONDS, self.note_told)

    async def _write_told(self, told: dict[int, int]) -> None:
        # If this is lost, a restart looks in the channel before it tells anything again.
        with suppress(StoreError):
            await self._db.write(games.note_told, told)
