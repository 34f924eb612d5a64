"""Defines `Display`, through which the engine shows games to players. `triadbot.chat` implements it for Discord."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

from triadbot.game.actions import Entry, Kind
from triadbot.game.formats.state import State
from triadbot.language import tr, tr_later
from triadbot.play.live import Deadline, LiveGame
from triadbot.store.records import Place


class Reply(Protocol):
    """A command or a button press that still needs a response."""

    async def acknowledge(self) -> None:
        """Gives Discord the smallest response that it accepts, unless one has been given. It never raises."""


@dataclass(frozen=True, slots=True)
class News:
    """Holds everything that one change of the board must show."""

    entries: Sequence[Entry]
    state: State
    lines: int
    """This is how many lines the game's log had when the game reached `state`."""
    place: Place
    nonce: str
    """This is the same on every try, so that Discord posts a new message only once."""
    reply: Reply | None = None
    deadline: Deadline | None = None
    keys_only: bool = False
    """Whether only the pressed keys have changed. Such a change gets no new message and no second try."""
    retry: bool = False

    @property
    def deals_before(self) -> int:
        """How many times the game had dealt before this news."""
        return self.state.deals - sum(entry.action.kind is Kind.DEAL for entry in self.entries)


@dataclass(frozen=True, slots=True)
class Delivery:
    at: int
    """Discord's timestamp on the message or the edit."""
    echoed: bool = False
    """Whether Discord will send the bot an event for this message or edit, as it does for public ones."""
    delayed: bool = False
    """Whether the delivery needed another try, or took over a second."""


class UndeliveredError(Exception):
    """The message may not have arrived, and is worth sending again."""


class GoneError(Exception):
    """Discord will never take the request, as when the channel is deleted or closed to the bot.

    The error's text gives the reason, for the log and for `why_gone`.
    """


class OutOfReachError(Exception):
    """The players can't be reached until one of them presses a button or uses a command."""


class Display(Protocol):
    async def tell(self, game: LiveGame, news: News) -> Delivery:
        """Brings the board up to date. Raises UndeliveredError, GoneError or OutOfReachError."""

    async def has_told(self, game: LiveGame, news: News) -> bool:
        """Says whether the channel already shows this news, because it was sent just before a crash. Never raises."""

    def can_reach(self, game: LiveGame) -> bool: ...

    async def has_heard(self, game: LiveGame, until: int) -> bool:
        """Says whether the bot is connected, and has received everything that the players did before `until`."""

    def is_silent(self, game: LiveGame) -> bool:
        """Says whether Discord's connection for the game's server has stopped sending events, though still open."""

    def session(self, game: LiveGame) -> int:
        """Returns a number that changes whenever the bot may have missed a message from the game's players."""


class Gone(StrEnum):
    """Lists the reasons for a GoneError. They are stored in English, and `why_gone` translates them."""

    NOT_IN_THE_SERVER = tr_later("I am not in the server.")
    CHANNEL = tr_later("Its channel has been deleted, or hidden from me.")
    NOT_ALLOWED = tr_later("I was not allowed to post in its channel.")
    REFUSED = tr_later("Discord refused")
    HOSTS_PUZZLE = tr_later("A host's puzzle is open in its channel.")


def why_gone(reason: str) -> str:
    """Returns the stored reason for a GoneError in the reader's language.

    Discord's own words in brackets stay as they are, as does an unknown reason.
    """
    cause, bracket, detail = reason.partition(" (")
    return tr(cause) + bracket + detail if cause in list(Gone) else reason
