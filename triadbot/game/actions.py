"""The types that all formats share: the actions in a game's log, their verdicts, results and deadlines.

Times are whole milliseconds since the Unix epoch. The values of these enums are stored, so they never change.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from typing import Generic, TypeVar

from triadbot.game.grid import Grid, Trio

SECOND = 1000
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
DAY = 24 * HOUR


class Kind(StrEnum):
    """The kinds of action that a game's log can hold."""

    # A player does these.
    HAP = "hap"
    GYUL = "gyul"
    PASS = "pass"
    LIST = "list"
    READY = "ready"
    UNREADY = "unready"
    ANSWER = "answer"
    PRESS = "press"
    HINT = "hint"
    RESIGN = "resign"
    POST = "post"
    EDIT = "edit"
    DELETE = "delete"
    REMOVAL = "removal"
    """A Death Match player's message was deleted, but it costs no round, since the opponent may have deleted it."""
    # A referee does these.
    PAUSE = "pause"
    RESUME = "resume"
    AWARD = "award"
    ADJUST = "adjust"
    REPLAY = "replay"
    VOID = "void"
    # The bot does these.
    START = "start"
    SHOWN = "shown"
    """Discord has shown the grid to the player of a run, so their clock starts."""
    DEAL = "deal"
    TIMEOUT = "timeout"
    SETTLE = "settle"
    """The bot decides who called Gyul first in a Death Match."""
    AFRESH = "afresh"
    """The bot was cut off or late. A match gets its clock back, and a run is marked as interrupted."""
    EXTEND = "extend"
    ASK_BACK = "ask back"
    """A pause has lasted too long, so both players are asked to say "ready" again."""
    CLOSE = "close"
    UNSCHEDULE = "unschedule"
    """The channel's schedule of hunts or puzzles was stopped, so this one now ends by its own time limit."""
    ABANDON = "abandon"


CALLS = frozenset({Kind.HAP, Kind.GYUL, Kind.PASS, Kind.LIST})
RULINGS = frozenset({Kind.PAUSE, Kind.RESUME, Kind.AWARD, Kind.ADJUST, Kind.REPLAY, Kind.VOID})


@dataclass(frozen=True, slots=True)
class Action:
    kind: Kind
    at: int
    seat: int | None = None
    trios: tuple[Trio, ...] = ()
    grids: tuple[Grid, ...] = ()
    number: int | None = None
    """The number that some kinds of action need.

    It is the grid's number for ANSWER, the message's id for EDIT, DELETE and REMOVAL, the round for REPLAY, the
    milliseconds to add for EXTEND, and the points to add for ADJUST.
    """
    reason: str = ""
    """A referee's own words on why they adjusted a score."""


class Verdict(StrEnum):
    RIGHT = "right"
    WRONG = "wrong"
    REPEATED = "repeated"
    BEATEN = "beaten"
    """The Hap is right, but someone else in the hunt called it a moment earlier."""
    PASSED = "passed"
    HELD = "held"
    """A Death Match player's list of Haps is not judged yet, as the bot has still to decide who called Gyul first."""


@dataclass(frozen=True, slots=True)
class Entry:
    """One line of a game's log: an action, and the verdict that it got."""

    action: Action
    verdict: Verdict | None = None


class Refusal(Enum):
    """The reasons why the rules may refuse an action."""

    OVER = auto()
    NOT_IN_THIS_FORMAT = auto()
    NO_ROUND = auto()
    OUT_OF_TURN = auto()
    EARLY = auto()
    LATE = auto()
    OLD_KEYPAD = auto()
    PAUSED = auto()
    NOT_PAUSED = auto()
    ALREADY_READY = auto()
    NOT_READY = auto()
    BEGUN = auto()
    CARDS_DUE = auto()
    ONLY_GYUL = auto()
    GYUL_FIRST = auto()
    LIST_DUE = auto()
    NOTHING_TO_REPLAY = auto()
    OTHER_ROUND = auto()
    WOULD_WIN = auto()
    TOO_OLD = auto()
    TOO_MANY_CALLS = auto()


class RefusedError(Exception):
    """The rules do not allow an action. The game is unchanged, and the player loses no points."""

    def __init__(self, refusal: Refusal) -> None:
        super().__init__(refusal.name)
        self.refusal = refusal


class Ending(StrEnum):
    PLAYED_OUT = "played out"
    RESIGNED = "resigned"
    AWARDED = "awarded"
    CALLED_OFF = "called off"
    WALKOVER = "walkover"
    NEVER_MET = "never met"
    """Both players of a match were ready at some time, but never together."""
    IDLE = "idle"
    ABANDONED = "abandoned"
    VOID = "void"


class Outcome(StrEnum):
    PLAYING = "playing"
    SOLVED = "solved"
    FAILED = "failed"
    WON = "won"
    LOST = "lost"
    DRAW = "draw"
    FINISHED = "finished"
    ABANDONED = "abandoned"
    VOID = "void"


@dataclass(frozen=True, slots=True)
class Result:
    """One player's outcome, score and time, in a game that is finished or still in play."""

    outcome: Outcome
    score: int | None = None
    millis: int | None = None
    ranked: bool = False


@dataclass(frozen=True, slots=True)
class Find:
    """A Hap that was found, with who found it and when."""

    hap: Trio
    seat: int
    at: int


class Start(Enum):
    """When a `Wait` with no fixed starting time begins: once the board has announced it, or at once."""

    ANNOUNCEMENT = auto()
    NOW = auto()


@dataclass(frozen=True, slots=True)
class Wait:
    """A game's next deadline, such as the end of a turn. It falls `millis` milliseconds after `since`.

    Its timer does nothing if the game has moved on to a different Wait.
    """

    millis: int
    since: int | Start
    turn: int = 0
    """A counter of the game's turns, which tells apart two waits that are otherwise equal."""
    on_a_person: bool = False
    """Whether the deadline is for a player to act. Such a deadline never passes while the bot is cut off."""


S_co = TypeVar("S_co", covariant=True)


@dataclass(frozen=True)
class Step(Generic[S_co]):
    """The result of applying an action: the new state, and the verdict if the action was a call."""

    state: S_co
    verdict: Verdict | None = None
    quiet: bool = False
    """Whether the action is only stored, with no message to the players."""


def judge_hap(grid: Grid, found: tuple[Find, ...], trio: Trio) -> Verdict:
    if trio not in grid.haps:
        return Verdict.WRONG
    return Verdict.REPEATED if any(find.hap == trio for find in found) else Verdict.RIGHT


def judge_gyul(grid: Grid, found: tuple[Find, ...]) -> Verdict:
    return Verdict.WRONG if missed_haps(grid, found) else Verdict.RIGHT


def is_lone_gyul(actions: Sequence[Action]) -> bool:
    return [action.kind for action in actions] == [Kind.GYUL]


def missed_haps(grid: Grid, found: Iterable[Find]) -> tuple[Trio, ...]:
    taken = {find.hap for find in found}
    return tuple(hap for hap in grid.haps if hap not in taken)


def add_points(scores: tuple[int, ...], seat: int, gain: int) -> tuple[int, ...]:
    """Returns the scores with `gain` added for `seat`. A seat that has no score yet starts from 0."""
    grown = scores + (0,) * (seat + 1 - len(scores))
    return tuple(score + gain * (each == seat) for each, score in enumerate(grown))
