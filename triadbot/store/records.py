"""Defines a stored game and its parts: its place, its players and the lines of its log."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from enum import StrEnum

from triadbot.game.actions import Entry, Result
from triadbot.game.designs import Design
from triadbot.game.formats.format import AnyFormat
from triadbot.game.formats.state import Rules, State

NO_SERVER = 0


@dataclass(frozen=True, slots=True)
class Place:
    guild_id: int
    channel_id: int
    without_bot: bool = False
    """Whether the bot is no member of this chat. It is then reached only by interactions, and counts as no server."""

    @property
    def is_dm(self) -> bool:
        """Whether it is someone's own chat with the bot, which nobody else can read."""
        return self.guild_id == NO_SERVER and not self.without_bot


@dataclass(frozen=True, slots=True)
class Player:
    user_id: int | None
    """This is None for the AI, and for a person who has had their data deleted."""
    name: str = ""
    colourblind: bool = False
    username: str = ""
    left_out: bool = False
    """Whether a game for a whole channel ignores this seat, since its person is excluded or deleted their data."""


class Way(StrEnum):
    """Says how a call was made."""

    KEYPAD = "keypad"
    TYPED = "typed"
    COMMAND = "command"


@dataclass(frozen=True, slots=True)
class Line:
    """Holds an entry of a game's log, and where it came from."""

    entry: Entry
    source: tuple[int, int] | None = None
    """The id of the message or interaction that made the action, and the action's number among those it made."""
    referee_id: int | None = None
    way: Way | None = None


@dataclass(slots=True)
class Record:
    format: AnyFormat
    rules: Rules
    place: Place
    players: list[Player] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    day: int | None = None
    """The number of the day, in a format where everyone gets the same grid for a day."""
    id: int = 0
    language: str | None = None
    told: int | None = field(default=None, compare=False)
    """How many lines had been told when the game was loaded. The first release stored no such count."""
    board_ids: tuple[int, ...] = field(default=(), compare=False)
    """The messages that showed the game when it was loaded, and that are removed when its board moves."""
    opening_id: int | None = field(default=None, compare=False)
    """The match's first post, if that still asked the players to be ready when the game was loaded."""
    design: Design | None = field(default=None, compare=False)
    """The design that `rules.own_deck` refers to. It is loaded with the game."""

    @property
    def log(self) -> list[Entry]:
        return [line.entry for line in self.lines]

    @property
    def started_at(self) -> int:
        return self.lines[0].entry.action.at

    def replay(self) -> State:
        state: State = self.format.replay(self.rules, self.log)
        return state

    @property
    def counted_seats(self) -> list[int]:
        return [seat for seat, player in enumerate(self.players) if not player.left_out]

    def results(self, state: State) -> tuple[Result, ...]:
        """Returns the state's results, as if those who are left out had not played."""
        counted = set(self.counted_seats)
        enough = len(counted) >= state.fewest_ranked
        return tuple(
            result if enough and seat in counted else replace(result, ranked=False)
            for seat, result in enumerate(state.results())
        )

    def is_secret_in(self, place: Place) -> bool:
        """Says whether a message in this place would be read by people who must not see the game."""
        return self.format.audience.hides_calls and not place.is_dm

    def seat_of(self, user_id: int) -> int | None:
        return next((seat for seat, player in enumerate(self.players) if player.user_id == user_id), None)


@dataclass(frozen=True, slots=True)
class Shards:
    """Names the part of Discord that one process serves. With no `ids`, that is all of it."""

    count: int = 1
    ids: frozenset[int] | None = None

    def of(self, guild_id: int) -> int:
        # DMs have guild 0, so they fall to shard 0, as they do on Discord.
        return (guild_id >> 22) % self.count

    def serves(self, guild_id: int) -> bool:
        return self.ids is None or self.of(guild_id) in self.ids

    @property
    def share(self) -> float:
        """The fraction of all shards that this process serves."""
        return 1.0 if self.ids is None else len(self.ids) / self.count
