"""The state of a tournament. Pairings name seeds and not people, so deleting a person changes no result."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, StrEnum, auto

from triadbot.game.actions import DAY

FROZEN_AFTER = DAY


class System(StrEnum):
    KNOCKOUT = "knockout"
    SWISS = "swiss"
    LEAGUE = "league"


class Stage(StrEnum):
    SIGN_UP = "sign-up"
    CHECK_IN = "check-in"
    RUNNING = "running"
    FINISHED = "finished"
    CANCELLED = "cancelled"
    TOO_FEW = "too few"


class Status(StrEnum):
    JOINED = "joined"
    CONFIRMED = "confirmed"
    LEFT = "left"
    """The entrant chose to leave, or had their data deleted."""
    WITHDRAWN = "withdrawn"
    """The entrant was taken out for missing a Swiss match."""
    DROPPED = "dropped"
    """A host removed the entrant, so only a host can bring them back."""


class PairingResult(StrEnum):
    PLAYING = "playing"
    PLAYED = "played"
    DRAW = "draw"
    WALKOVER = "walkover"
    AWARDED = "awarded"
    BYE = "bye"
    NEVER_TOGETHER = "never together"
    """Both players were ready at some time, but never together. It counts as a draw."""
    NOBODY_CAME = "nobody came"
    ABANDONED = "abandoned"
    VOID = "void"


DRAWS = frozenset({PairingResult.DRAW, PairingResult.NEVER_TOGETHER})
BEFORE_THE_START = frozenset({Stage.SIGN_UP, Stage.CHECK_IN})
LIVE = BEFORE_THE_START | {Stage.RUNNING}

Pair = tuple[int, int | None]
"""The seeds of two players who are to meet. If the second is None, the first has a bye."""


class TournamentRefusal(Enum):
    OVER = auto()
    STARTED = auto()
    TOO_FEW = auto()
    FULL = auto()
    HALF_PLAYED = auto()
    ALREADY_IN = auto()
    NOT_IN = auto()
    DROPPED = auto()
    OWN_RIVAL = auto()
    NEXT_MATCH_BEGUN = auto()
    REPLAY_BEGUN = auto()
    FROZEN = auto()


class TournamentRefusedError(Exception):
    def __init__(self, refusal: TournamentRefusal) -> None:
        super().__init__(refusal.name)
        self.refusal = refusal


@dataclass(frozen=True, slots=True)
class Entrant:
    user_id: int | None
    """The person's Discord id, or None once their data has been deleted."""
    name: str
    status: Status = Status.JOINED
    username: str = ""

    @property
    def is_in(self) -> bool:
        return self.status in (Status.JOINED, Status.CONFIRMED)


@dataclass(frozen=True, slots=True)
class Pairing:
    round: int
    number: int
    """The pairing's index in its round. In a knockout, the winners of pairings 0 and 1 meet in the next round's 0."""
    first: int
    second: int | None
    result: PairingResult = PairingResult.PLAYING
    winner: int | None = None
    favoured: int | None = None
    """The seed who advances in a knockout whatever the result, or None if the result decides.

    It is set in two cases. If a host dropped one player, it is the other. If the two were never ready at the same time,
    it is whichever of them said "ready" in more different hours.
    """
    dealt: bool = False
    """Whether play began in the pairing's match, which means that its first grid was dealt."""
    game_id: int | None = None
    void_game_id: int | None = None
    """The id of the voided knockout match that this pairing replays.

    A referee may still award the voided match to a player instead.
    """

    @property
    def key(self) -> tuple[int, int]:
        return self.round, self.number

    @property
    def seeds(self) -> tuple[int, ...]:
        return (self.first,) if self.second is None else (self.first, self.second)

    @property
    def pending(self) -> bool:
        return self.result is PairingResult.PLAYING

    @property
    def played(self) -> bool:
        return self.dealt and self.result not in (PairingResult.PLAYING, PairingResult.VOID)

    def opponent_of(self, seed: int) -> int | None:
        return self.second if seed == self.first else self.first


@dataclass(frozen=True, slots=True)
class Tournament:
    system: System
    stage: Stage = Stage.SIGN_UP
    rounds: int | None = None
    """The number of rounds. Before the start, it is the number that the host asked for, or None."""
    entrants: tuple[Entrant, ...] = ()
    """The entrants, in order of joining until the start, and in order of seed after the start."""
    pairings: tuple[Pairing, ...] = ()
    """All pairings so far, sorted by round and number."""
    round: int = 0
    ended_at: int | None = None
    dropped_rank_last: bool = True
    """Whether dropped entrants rank last. They don't in a tournament that ended before that was the rule."""

    @property
    def seeds(self) -> range:
        return range(1, len(self.entrants) + 1)

    @property
    def still_in(self) -> list[int]:
        """The seeds who have not left, been withdrawn or been dropped. Knocked-out players are included."""
        return [seed for seed in self.seeds if self.entrant(seed).is_in]

    @property
    def pending(self) -> list[Pairing]:
        return [pairing for pairing in self.pairings if pairing.pending]

    @property
    def to_be_played(self) -> list[Pairing]:
        """The pairings that wait for a match's result. A cancelled tournament has none, though some stay pending."""
        return self.pending if self.stage is Stage.RUNNING else []

    def entrant(self, seed: int) -> Entrant:
        return self.entrants[seed - 1]

    def is_dropped(self, seed: int) -> bool:
        return self.dropped_rank_last and self.entrant(seed).status is Status.DROPPED

    def seed_of(self, user_id: int) -> int | None:
        return next((seed for seed in self.seeds if self.entrant(seed).user_id == user_id), None)

    def in_round(self, round_: int) -> list[Pairing]:
        return [pairing for pairing in self.pairings if pairing.round == round_]

    def pairing_of_game(self, game_id: int) -> Pairing | None:
        return next((pairing for pairing in self.pairings if game_id in (pairing.game_id, pairing.void_game_id)), None)

    def is_frozen(self, now: int) -> bool:
        return self.stage is Stage.FINISHED and self.ended_at is not None and now - self.ended_at > FROZEN_AFTER
