"""Defines a stored game and its parts: its place, its players and the lines of its log."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from enum import StrEnum

from triadbot.game.actions import Entry, Result
from triadbot.game.designs import Design
from triadbot.game.formats.format import AnyFormat
from triadbot.game.formats.state import Rules, State

NO_SERVER = 0
LARGEST_ID = 2**63 - 1
"""The database can't store or look up a larger id, so one that a person has typed is compared with this first."""


@dataclass(frozen=True, slots=True)
class Place:
    guild_id: int
    channel_id: int
    without_bot: bool = False
    """Whether this is a server or DM that the bot is not in, so that it can only answer interactions there.

    Such a place is treated as belonging to no server.
    """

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
    """One line of a game's log: an action with its verdict, and the Discord event or referee that it came from."""

    entry: Entry
    source: tuple[int, int] | None = None
    """The id of the message or interaction that caused the action, and the action's index, as one may cause several."""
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
    """The number of the Daily that this game plays, or None for any other game."""
    id: int = 0
    language: str | None = None
    told: int | None = field(default=None, compare=False)
    """How many log lines the board had shown when the game was loaded. The first release stored no such count."""
    board_ids: tuple[int, ...] = field(default=(), compare=False)
    """The message ids of the game's boards when it was loaded. A new board deletes or shortens them."""
    opening_id: int | None = field(default=None, compare=False)
    """The id of the match's opening post, if it still asked the players to be ready when the game was loaded."""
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
        """Returns each seat's result. A seat that is left out is unranked, as are all if too few others remain."""
        counted = set(self.counted_seats)
        enough = len(counted) >= state.fewest_ranked
        return tuple(
            result if enough and seat in counted else replace(result, ranked=False)
            for seat, result in enumerate(state.results())
        )

    def is_secret_in(self, place: Place) -> bool:
        """Says whether the game must be hidden from the other people in this place, who may play the same grid."""
        return self.format.audience.hides_calls and not place.is_dm

    def seat_of(self, user_id: int) -> int | None:
        return next((seat for seat, player in enumerate(self.players) if player.user_id == user_id), None)


@dataclass(frozen=True, slots=True)
class Shards:
    """The shards (Discord's groups of servers) that one process serves: `ids` out of `count`, or by default all."""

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
