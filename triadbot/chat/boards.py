"""Each game's board: the one message that shows it. None of this is stored, and a restart may lose it."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any
from weakref import WeakKeyDictionary

from triadbot.chat.interaction import TOKEN_LASTS, Interaction
from triadbot.chat.post import Attachment, Drawing, Post
from triadbot.chat.presenter import Keys, Presenter
from triadbot.game.actions import Entry, Refusal
from triadbot.game.formats.format import AnyFormat
from triadbot.play.live import LiveGame


@dataclass(slots=True)
class Board:
    message_id: int | None = None
    is_opening: bool = False
    """A match's first post holds its rules, so it is never edited."""
    token: Interaction | None = None
    """The newest interaction that made or updated it."""
    pictures: Sequence[Drawing] | None = None
    """Those that it shows, if that is known."""
    sent_before: set[str] = field(default_factory=set)
    """The nonces of the messages that have gone ahead of the next board, so that another try skips them."""
    verdicts: Sequence[Entry] = ()
    """Those that it shows."""
    news: str | None = None
    """Its lines of news, which a key leaves as they are."""
    full: dict[int, str] = field(default_factory=dict)
    """The same for earlier boards that had no room for more verdicts, by id. Their keypads are still in use."""
    keys: dict[int, Keys] = field(default_factory=dict)
    """What is down on each person's keypad."""
    lapsing: asyncio.TimerHandle | None = None
    drafts: dict[tuple[int, str], str] = field(default_factory=dict)
    """What each person last wrote in a Death Match's form, by deal."""
    notes: list[str] = field(default_factory=list)
    """Asides for the next message."""
    _refused: dict[int, tuple[int, Refusal | None]] = field(default_factory=dict)
    """Each person's last call or press that was turned down: in which turn, and why."""
    _drawn: tuple[Sequence[Drawing], Sequence[Attachment]] = ((), ())

    def token_at(self, now: int) -> Interaction | None:
        return self.token if self.token and now - self.token.at < TOKEN_LASTS else None

    def note_refusal(self, user_id: int, turn: int, refusal: Refusal | None) -> bool:
        """Says whether it is new to that person in this turn. A spectator's has no `refusal`."""
        is_new = self._refused.get(user_id) != (turn, refusal)
        self._refused[user_id] = turn, refusal
        return is_new

    async def draw(self, post: Post) -> Post:
        """Draws a grid once for as long as it stays on show."""
        if post.drawings != self._drawn[0]:
            self._drawn = post.drawings, (await post.drawn()).attachments
        return replace(post, drawings=(), attachments=self._drawn[1])


class Boards:
    def __init__(self) -> None:
        self._boards: WeakKeyDictionary[LiveGame, Board] = WeakKeyDictionary()
        self.presenters: dict[AnyFormat, Presenter[Any]] = {}

    def __getitem__(self, game: LiveGame) -> Board:
        return self._boards.get(game) or self._boards.setdefault(game, Board())
