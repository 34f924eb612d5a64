"""Holds the games in memory. Any module may read them, but only `Games` changes them, after saving the change."""

from __future__ import annotations

import asyncio
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from triadbot.game.actions import SECOND, Kind, Wait
from triadbot.game.cards import PLAIN, Look
from triadbot.game.formats.format import AnyFormat
from triadbot.game.formats.state import State
from triadbot.game.grid import Trio
from triadbot.language import ENGLISH
from triadbot.store.records import Line, Place, Record

GRACE = SECOND
"""The bot waits this long past a deadline before timing a person out, so that a call still on its way counts."""


@dataclass(slots=True)
class Deadline:
    """The time limit on whatever a game is waiting for, such as a player's call or the next deal."""

    wait: Wait
    starts_again_if_delayed: bool
    since: int | None = None
    """When the clock started. It is None while the clock waits for the board to be delivered."""
    session: int = 0
    """The value of `Display.session` when the clock started. If it has changed, a call may have been missed."""
    interrupted: bool = False
    """Whether the bot could not receive, send or save for part of this time. If so, nobody is timed out."""

    @property
    def closes(self) -> int | None:
        return None if self.since is None or self.interrupted else self.since + self.wait.millis

    @property
    def is_void(self) -> bool:
        """Whether a person's time limit no longer counts, because the bot could not receive, send or save during it."""
        return self.interrupted and self.wait.on_a_person

    def start(self, since: int, session: int) -> None:
        self.since, self.session, self.interrupted = since, session, False

    def starts_on_delivery(self, *, delayed: bool) -> bool:
        return self.since is None or (delayed and self.starts_again_if_delayed)

    def expected(self, now: int, *, delayed: bool) -> int | None:
        """Returns when the time will run out, if the board is delivered now."""
        return now + self.wait.millis if self.starts_on_delivery(delayed=delayed) else self.closes

    def is_late(self, at: int) -> bool:
        return self.wait.on_a_person and self.closes is not None and at > self.closes


@dataclass(slots=True)
class LogSummary:
    """Keeps the facts about a log that judging needs, so that the whole log is not read for each action."""

    lines: int = 0
    sources: set[tuple[int, int] | None] = field(default_factory=set)
    actions_by_seat: Counter[int | None] = field(default_factory=Counter)
    referees: set[int | None] = field(default_factory=set)

    def catch_up(self, log: Sequence[Line]) -> None:
        for line in log[self.lines :]:
            self.sources.add(line.source)
            self.referees.add(line.referee_id)
            self.actions_by_seat[line.entry.action.seat] += 1
        self.lines = len(log)


@dataclass(eq=False)
class LiveGame:
    record: Record
    state: State
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    opens: int = 0
    """Discord's timestamp on the board that last announced a grid or a turn. Calls made before it are early."""
    announcing: bool = False
    """Whether a board that announces a new grid or turn has yet to be delivered."""
    holds: list[tuple[int, asyncio.Task[None]]] = field(default_factory=list)
    """The calls that are briefly delayed in case an earlier call is still on its way.

    Each is a pair of the call's Discord id and the task that ends its delay.
    """
    deadline: Deadline | None = None
    teller: asyncio.Task[None] | None = None
    """The task that is delivering a change of the board just now."""
    delivered_at: int | None = None
    echo_due: int = 0
    """When the public board last changed. Discord's event for that change shows that events are still arriving."""
    gone: str | None = None
    """The reason why the bot can no longer post in the game's channel, or None while it can."""
    out_of_reach: bool = False
    """Whether the bot has no way to send to this match's players. Its clock then stops until a press or a command."""
    untold_calls: set[tuple[int | None, tuple[Trio, ...]]] = field(default_factory=set)
    """The seat and cards of each call on this grid whose verdict was saved but not shown before a crash.

    Repeating such a call only shows its verdict.
    """
    deleted: bool = False
    """Whether the game has been deleted along with its player's data."""
    look_asked: Look = PLAIN
    """The look that whoever opened or last asked for the board wanted. It counts even if they have no seat."""
    _summary: LogSummary = field(default_factory=LogSummary, init=False)

    @property
    def summary(self) -> LogSummary:
        self._summary.catch_up(self.record.lines)
        return self._summary

    @property
    def id(self) -> int:
        return self.record.id

    @property
    def format(self) -> AnyFormat:
        return self.record.format

    @property
    def language(self) -> str:
        return self.record.language or ENGLISH

    @property
    def look(self) -> Look:
        is_needed = any(player.colourblind for player in self.record.players)
        return Look(marks=is_needed or self.look_asked.marks, design=self.record.design)

    @property
    def announcing_deal(self) -> bool:
        """Whether a new grid has been dealt, but has not reached the players yet."""
        dealt = (line.entry.action for line in reversed(self.record.lines) if line.entry.action.kind is Kind.DEAL)
        return self.announcing and self.opens < next((deal.at for deal in dealt), 0)

    def admits(self, user_id: int) -> bool:
        """Says whether a person has a seat in the game, or would get one by calling."""
        return self.format.audience.admits(self.record.seat_of(user_id))

    def involves(self, user_id: int) -> bool:
        """Says whether a person has a seat in the game, or has refereed it."""
        return self.record.seat_of(user_id) is not None or user_id in self.summary.referees

    def is_secret_in(self, place: Place) -> bool:
        return self.record.is_secret_in(place)

    def is_own(self, user_id: int) -> bool:
        """Says whether the person plays in this game. It is always False in a game that is open to a whole channel."""
        return any(player.user_id == user_id for player in self.format.audience.owners(self.record.players))

    async def told(self) -> None:
        """Waits until all the game's news is on the board, or the bot has given up sending it."""
        while self.teller:
            await asyncio.wait([self.teller])

    async def announced(self) -> None:
        """Waits until the board that announces a new grid or turn is delivered.

        Only that board's timestamp shows whether a call was early.
        """
        while self.announcing and self.teller:
            await asyncio.wait([self.teller])

    def __str__(self) -> str:
        return f"game {self.id} ({self.format})"


class Index:
    """Finds games in play by channel, person or server, without a database query. Lists are newest first."""

    def __init__(self) -> None:
        self._games: defaultdict[tuple[str, int], dict[int, LiveGame]] = defaultdict(dict)
        self._keys: dict[LiveGame, set[tuple[str, int]]] = {}

    def __iter__(self) -> Iterator[LiveGame]:
        return iter(list(self._keys))

    def __len__(self) -> int:
        return len(self._keys)

    def add(self, game: LiveGame, place: Place | None = None) -> None:
        """Lists a game as the newest in its channel, its server and its players' games.

        With `place`, it is listed under that channel and server as well as any that it is already under.
        """
        place = place or game.record.place
        keys = {("channel", place.channel_id), ("server", place.guild_id)}
        owners = game.format.audience.owners(game.record.players)
        keys |= {("person", player.user_id) for player in owners if player.user_id}
        for key in keys:
            self._games[key].pop(game.id, None)
            self._games[key][game.id] = game
        self._keys.setdefault(game, set()).update(keys)

    def remove(self, game: LiveGame) -> None:
        for key in self._keys.pop(game, ()):
            del self._games[key][game.id]
            if not self._games[key]:
                del self._games[key]

    def in_channel(self, channel_id: int, format_: AnyFormat | None = None) -> list[LiveGame]:
        return self._newest_first(("channel", channel_id), format_)

    def in_server(self, guild_id: int, format_: AnyFormat | None = None) -> list[LiveGame]:
        return self._newest_first(("server", guild_id), format_)

    def of_person(self, user_id: int, format_: AnyFormat | None = None) -> list[LiveGame]:
        """Returns a person's own games, which leaves out those that belong to a whole channel."""
        return self._newest_first(("person", user_id), format_)

    def matches_of(self, user_id: int) -> list[LiveGame]:
        """Returns the games in which a person takes turns with an opponent."""
        return [game for game in self.of_person(user_id) if game.format.pace.has_turns]

    def match_in(self, channel_id: int, user_id: int) -> LiveGame | None:
        """Returns the person's match in a channel. Nobody plays two in one channel."""
        return next((game for game in self.own_in(channel_id, user_id) if game.format.pace.has_turns), None)

    def own_in(self, channel_id: int, user_id: int) -> list[LiveGame]:
        return [game for game in self.of_person(user_id) if ("channel", channel_id) in self._keys[game]]

    def any_in_channel(self, channel_id: int) -> bool:
        return ("channel", channel_id) in self._games

    def count_in_server(self, guild_id: int) -> int:
        return len(self._games.get(("server", guild_id), ()))

    def _newest_first(self, key: tuple[str, int], format_: AnyFormat | None) -> list[LiveGame]:
        return [game for game in reversed(self._games.get(key, {}).values()) if format_ in (None, game.format)]
