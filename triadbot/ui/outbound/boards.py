"""What is on show for each game. None of it is stored, and a restart may lose it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from weakref import WeakKeyDictionary

from triadbot.game.actions import Refusal
from triadbot.play.live import LiveGame
from triadbot.ui.inbound.interaction import Interaction
from triadbot.ui.outbound.post import Attachment, Drawing, Post


@dataclass(frozen=True, slots=True)
class Pressed:
    numbers: frozenset[int]
    floor: int
    at: int


@dataclass(slots=True)
class Board:
    newest: int | None = None
    """The game's latest message."""
    drawings: Sequence[Drawing] = ()
    attachments: Sequence[Attachment] = ()
    pressed: dict[int, Pressed] = field(default_factory=dict)
    """The numbers down on each person's keypad."""
    drafts: dict[tuple[int, str], str] = field(default_factory=dict)
    """What each person last wrote in a Death Match's form, by deal."""
    notes: list[str] = field(default_factory=list)
    """Asides for the next message."""
    private: Interaction | None = None
    """The latest way to reach a Daily's player unseen."""
    rooms_locked: bool = False
    refused: tuple[int, int, Refusal] | None = None
    """The last typed call that was turned down: whose, in which turn, and why."""

    async def draw(self, post: Post) -> Post:
        """Draws a grid once for as long as it stays on show."""
        if post.drawings != self.drawings:
            # A game's one picture takes a few milliseconds. On a thread, it waits far longer for the interpreter.
            drawn = post.drawn_now() if len(post.drawings) == 1 else await post.drawn()
            self.attachments, self.drawings = drawn.attachments, post.drawings
        return replace(post, drawings=(), attachments=self.attachments)


class Boards:
    def __init__(self) -> None:
        self._boards: WeakKeyDictionary[LiveGame, Board] = WeakKeyDictionary()

    def __getitem__(self, game: LiveGame) -> Board:
        return self._boards.get(game) or self._boards.setdefault(game, Board())
