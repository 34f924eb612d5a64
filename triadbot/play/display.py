"""What live games need from the place where they are shown. `triadbot.ui` supplies it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from triadbot.game.actions import Entry
from triadbot.game.formats.state import State
from triadbot.store.records import Place

if TYPE_CHECKING:
    from triadbot.play.live import LiveGame


class Reply(Protocol):
    """A command or a button press that is owed an answer."""

    async def acknowledge(self) -> None:
        """Answers it with as little as can be, unless it has been answered. Never raises."""


@dataclass(frozen=True, slots=True)
class News:
    """All that one message has to tell."""

    entries: Sequence[Entry]
    state: State
    place: Place
    reply: Reply | None
    nonce: str
    """The same on every try, so that the message appears once."""
    closes: int | None
    """When the clock will run out, for the countdown."""


@dataclass(frozen=True, slots=True)
class Delivery:
    at: int
    message_id: int | None = None
    """Set for a new message that everyone can see: the gateway will echo it."""


class UndeliveredError(Exception):
    """The message may not have arrived, and is worth sending again."""


class GoneError(Exception):
    """The channel is gone, or closed to the bot. The message says which, for an admin."""


class Display(Protocol):
    async def tell(self, game: LiveGame, news: News) -> Delivery:
        """Sends one message. Raises UndeliveredError or GoneError."""

    async def clear(self, game: LiveGame) -> None:
        """Puts back whatever a game that has now ended had changed."""

    def hears(self, game: LiveGame) -> bool:
        """Whether the gateway is up, and has echoed the game's last message."""

    async def has_heard_all(self, game: LiveGame) -> bool:
        """Whether the gateway still delivers, so that a call made in this turn would have arrived."""

    def session(self, game: LiveGame) -> int:
        """Changes whenever something that the game's players said may have been lost."""
