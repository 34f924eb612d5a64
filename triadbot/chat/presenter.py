"""A presenter words one format's board, from the game's state and a scene."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from triadbot.chat.post import Post
from triadbot.chat.words import plain, seat_name
from triadbot.game.actions import Action, Entry, Kind
from triadbot.game.cards import PLAIN, Look
from triadbot.game.formats.state import State
from triadbot.play.clock import Clock
from triadbot.store.database import Database
from triadbot.store.records import Place, Player, Record

S = TypeVar("S", bound=State)


@dataclass(frozen=True, slots=True)
class Keys:
    """What is down on one person's keypad."""

    player: Player
    numbers: frozenset[int]
    floor: int
    at: int
    lapsed: bool = False
    """Whether their earlier presses were dropped, for being too long ago."""


@dataclass(frozen=True, slots=True)
class Scene:
    db: Database
    """For reading what only the database knows, such as a best time."""
    clock: Clock
    record: Record
    place: Place
    entries: Sequence[Entry] = ()
    """What has happened since the board last changed."""
    news: str = ""
    """The presenter's own lines for those entries, and for the last few verdicts before them."""
    closes: int | None = None
    look: Look = PLAIN
    typing: bool = False
    """Whether the bot can read what is typed there."""
    keys: Sequence[Keys] = ()
    referee: str | None = None

    def name(self, seat: int | None) -> str:
        return plain(seat_name(self.record.rules, self.record.players, seat or 0))

    def mention(self, seat: int) -> str:
        user_id = self.record.players[seat].user_id
        return f"<@{user_id}>" if user_id else self.name(seat)

    def has(self, *kinds: Kind) -> bool:
        return any(entry.action.kind in kinds for entry in self.entries)


class Presenter(ABC, Generic[S]):
    """It sends nothing. A post that notifies someone is always a new message."""

    edits = True
    """Whether the board is edited in place. Otherwise the game is a record of posts."""

    def line(self, scene: Scene, state: S, entry: Entry) -> str | None:
        """One entry of the log in words, if it is worth any."""
        return None

    def unannounced(self, name: str, action: Action) -> str | None:
        """What the channel must see of an action that came by command or form, and does not change the board."""
        return None

    def spoiler_notice(self, *, stays: bool) -> str | None:
        """Returns the reply to a typed answer that others must not read. `stays` is true if it was not removed."""
        return None

    def too_late_notice(self) -> str | None:
        """Returns the reply to a Gyul that was typed just after someone else ended this game."""
        return None

    def unreachable_notice(self) -> str | None:
        """Returns what the channel is told when a private game's player can't be reached in private."""
        return None

    @abstractmethod
    async def render(self, scene: Scene, state: S) -> Post: ...
