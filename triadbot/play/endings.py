"""A game's ending, and each later ruling on it, as an event that other parts can hear."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Awaitable, Callable
from itertools import count

from triadbot.play.display import GoneError, UndeliveredError
from triadbot.play.live import LiveGame
from triadbot.store.database import StoreError

log = logging.getLogger(__name__)

_LONGEST_PAUSE_SECONDS = 60

Listener = Callable[[LiveGame], Awaitable[None]]
"""It gets the game as it is stored by then, which is in play again if a referee has reopened it.

It is called again after a crash, and after a StoreError or an UndeliveredError, so it must be safe to repeat.
"""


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
