"""Defines `Presenter`, which words one format's board, and `Scene`, which holds what a presenter needs."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from triadbot.chat.post import Post
from triadbot.chat.words import plain, seat_name
from triadbot.game.actions import Action, Entry, Kind, Refusal
from triadbot.game.cards import PLAIN, Look
from triadbot.game.formats.state import State
from triadbot.play.tasks import Clock
from triadbot.store.database import Database
from triadbot.store.records import Place, Player, Record

S = TypeVar("S", bound=State)


@dataclass(frozen=True, slots=True)
class Keys:
    """The number keys that one person has pressed toward a call."""

    player: Player
    numbers: frozenset[int]
    floor: int
    at: int
    lapsed: bool = False
    """This is true if the person's pressed numbers were cleared because they paused for too long."""


@dataclass(frozen=True, slots=True)
class ShownRefusal:
    """A press that did not count, which the board shows for the rest of the turn."""

    player: Player
    refusal: Refusal
    turn: int


@dataclass(frozen=True, slots=True)
class Scene:
    """Everything that a presenter needs for a board, other than the game's state."""

    db: Database
    """A presenter uses this for facts that only the database has, such as a best time."""
    clock: Clock
    record: Record
    place: Place
    entries: Sequence[Entry] = ()
    """These entries of the log are new since the board last changed."""
    news: str = ""
    """This is the text for the board that describes the new entries and the last few verdicts before them."""
    closes: int | None = None
    look: Look = PLAIN
    typing: bool = False
    """This is true if typed calls count where the board is shown."""
    keys: Sequence[Keys] = ()
    refusals: Sequence[ShownRefusal] = ()
    referee: str | None = None

    def name(self, seat: int | None) -> str:
        return plain(seat_name(self.record.rules, self.record.players, seat or 0))

    def mention(self, seat: int) -> str:
        user_id = self.record.players[seat].user_id
        return f"<@{user_id}>" if user_id else self.name(seat)

    def has(self, *kinds: Kind) -> bool:
        return any(entry.action.kind in kinds for entry in self.entries)


class Presenter(ABC, Generic[S]):
    """Words the messages of one format, and sends nothing. A post that notifies someone becomes a new message."""

    edits = True
    """If true, the board is edited in place. Otherwise each change is a new message, and earlier news stays visible."""
    stays = False
    """If true, only news makes the board be posted again below people's talk. Any other change edits it in place."""

    def line(self, scene: Scene, state: S, entry: Entry) -> str | None:
        """Returns one entry of the log in words, or None if it is not worth showing."""
        return None

    def verdicts_to_keep(self, state: S, shown: Sequence[Entry], now: int) -> int:
        """Returns how many of the verdicts `shown` on the board must stay on it when new verdicts are added."""
        return 0

    def shows_refusal(self, state: S, refusal: Refusal) -> bool:
        """Says whether the board can show why a press was refused, in place of a private reply."""
        return False

    def unannounced(self, name: str, action: Action) -> str | None:
        """Returns the reply to a command or form whose action counted but left the board unchanged, or None.

        An example is a Death Match's Gyul, while the bot has yet to settle who called first.
        """
        return None

    def spoiler_notice(self, *, stays: bool) -> str | None:
        """Returns the reply to a typed answer that others must not read. `stays` is true if it was not removed."""
        return None

    def too_late_notice(self) -> str | None:
        """Returns the reply to a Gyul that was typed just after someone else ended this game."""
        return None

    def unreachable_notice(self) -> str | None:
        """Returns the message for the channel when a private game's player can't be reached in private."""
        return None

    @abstractmethod
    async def render(self, scene: Scene, state: S) -> Post: ...
