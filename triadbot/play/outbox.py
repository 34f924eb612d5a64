"""Tells a game's news, one message at a time. Verdicts that pile up behind a slow send go out together."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from itertools import count

from triadbot.game.actions import MINUTE, SECOND, Entry
from triadbot.game.formats.state import State
from triadbot.play.clock import Clock
from triadbot.play.deadlines import Deadlines
from triadbot.play.display import Delivery, Display, GoneError, News, Reply, UndeliveredError
from triadbot.play.live import LiveGame, Untold
from triadbot.play.tasks import Tasks
from triadbot.store.records import Place

log = logging.getLogger(__name__)

GIVE_UP_AFTER = 10 * MINUTE
LONGEST_PAUSE_SECONDS = 30
PROMPT_SECONDS = 1.0


class Outbox:
    def __init__(
        self,
        clock: Clock,
        display: Display,
        deadlines: Deadlines,
        tasks: Tasks,
        told: Callable[[LiveGame, State, Delivery | None], Awaitable[None]],
    ) -> None:
        """`told` hears how each message fared: with None, it could not be delivered and never will be."""
        self._clock, self._display, self._deadlines, self._tasks, self._told = clock, display, deadlines, tasks, told

    def post(self, game: LiveGame, entries: Sequence[Entry], reply: Reply | None, place: Place | None = None) -> None:
        untold = game.untold = game.untold or Untold(game.record.place)
        untold.place = place or untold.place
        untold.entries += entries
        untold.replies += [reply] if reply else []
        game.teller = game.teller or self._tasks.start(self._drain(game), f"Telling {game}")

    async def _drain(self, game: LiveGame) -> None:
        try:
            while untold := game.untold:
                game.untold, state = None, game.state
                for reply in untold.replies[:-1]:
                    self._tasks.start(reply.acknowledge(), f"Acknowledging a press in {game}")
                delivery = None if game.gone else await self._deliver(game, state, untold)
                for reply in untold.replies[-1:]:
                    await reply.acknowledge()
                await self._told(game, state, delivery)
        finally:
            game.teller = None

    async def _deliver(self, game: LiveGame, state: State, untold: Untold) -> Delivery | None:
        loop = asyncio.get_running_loop()
        reply = untold.replies[-1] if untold.replies else None
        # News is named by the log that it tells. Showing a game again tells nothing, and must not pass for a resend.
        nonce = f"{game.id}.{len(game.record.lines) if untold.entries else self._clock.now()}"
        began, began_on_loop = self._clock.now(), loop.time()
        for tries in count():
            closes = self._deadlines.expected(game, state.wait, delayed=tries > 0)
            try:
                delivery = await self._display.tell(
                    game, News(untold.entries, state, untold.place, reply, nonce, closes)
                )
            except GoneError as error:
                game.gone = str(error)
                break
            except Exception as error:
                expected = isinstance(error, UndeliveredError)
                log.warning("A message of %s was not delivered: %r", game, error, exc_info=not expected)
                if self._clock.now() - began >= GIVE_UP_AFTER or (game.failing and not tries):
                    break
                game.failing = True
                await asyncio.sleep(min(2**tries, LONGEST_PAUSE_SECONDS))
            else:
                game.failing = False
                game.last_message_id = delivery.message_id or game.last_message_id
                took = loop.time() - began_on_loop
                if delivery.message_id and not tries and took < PROMPT_SECONDS:
                    self._clock.observe(delivery.at)
                delayed = tries > 0 or self._clock.now() - delivery.at > PROMPT_SECONDS * SECOND
                self._deadlines.announced(game, state.wait, delivery.at, delayed=delayed)
                return delivery
        log.warning("Gave up on a message of %s: %s", game, game.gone or "Discord would not take it")
        return None
