"""Chooses the AI opponent's moves. It searches a grid as a person does, without knowing how many Haps there are.

The AI takes each pair of cards in turn and looks for the third. One pass over all the pairs is a sweep.

A move is a pure function of the match and its log. Each turn repeats the same seeded search from the deal up to that
turn, so there is nothing to keep between turns or across a restart.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import combinations, takewhile
from operator import ne
from random import Random

from triadbot.game.actions import HOUR, SECOND, Action, Entry, Kind, Verdict
from triadbot.game.cards import Card, completing_card
from triadbot.game.formats.turns import Owed, TurnMatch
from triadbot.game.grid import Grid, Trio, trio_of

SOONEST = 2 * SECOND
"""The AI never moves sooner than this after its turn starts."""
SPARE = SECOND
"""The AI always moves at least this long before its turn ends."""
SPEAKING = SECOND
"""The AI takes this long to call a Hap after seeing it."""
PATIENCE = (4 * SECOND, 7 * SECOND)
"""The shortest and the longest time for which the AI searches before it passes."""
FORM = 2.5
"""On any one grid, the AI searches up to this many times quicker or slower than its usual pace."""
MOST_SWEEPS = 4
"""The most sweeps that the AI makes of a grid. The limit bounds the work after a pause of hours."""


class Level(StrEnum):
    EASY = "easy"
    NORMAL = "normal"
    HARD = "hard"


@dataclass(frozen=True, slots=True)
class Skill:
    pace: int
    """The milliseconds that the AI spends on an average pair of cards."""
    overlook: float
    """The chance that one sweep misses a Hap is this, times the number of features on which the Hap's cards differ."""
    slip: float
    """The chance that the AI completes a pair with a wrong but similar card, when the right card is not on the grid."""


SKILLS = {
    Level.EASY: Skill(pace=2400, overlook=0.15, slip=0.006),
    Level.NORMAL: Skill(pace=1550, overlook=0.12, slip=0.005),
    Level.HARD: Skill(pace=1000, overlook=0.08, slip=0.003),
}


@dataclass(frozen=True, slots=True)
class Move:
    delay: int
    """The milliseconds from the start of the turn to the move."""
    kind: Kind
    trios: tuple[Trio, ...] = ()


@dataclass(frozen=True, slots=True)
class _Thought:
    """One event in the AI's search of a grid: it spots what it takes for a Hap, or it finishes a sweep."""

    after: int
    """The milliseconds from when the grid was dealt to this event."""
    trio: Trio | None
    """The trio that the AI takes for a Hap. It is None when the AI has just finished a sweep of all the pairs."""


@dataclass(frozen=True, slots=True)
class _Memory:
    """What the AI remembers of this round: the trios that either player has called, and the wrong Gyuls."""

    called: frozenset[Trio]
    wrong_gyuls: int
    hap_is_left: bool
    """Whether a Gyul was wrong and no Hap has been found since, which proves that a Hap is left."""


def ai_action(match: TurnMatch, log: Sequence[Entry], turn_starts: int) -> Action | None:
    """Returns the AI's move, stamped with the time at which it will be made, or None if it is not the AI's turn."""
    if match.paused or not (match.in_round and match.is_ai(match.on_turn)):
        return None
    move = choose_move(match, log, turn_starts)
    return Action(move.kind, turn_starts + move.delay, match.on_turn, move.trios)


def choose_move(match: TurnMatch, log: Sequence[Entry], turn_starts: int, *, level: Level | None = None) -> Move:
    """Returns the move that the AI would make for the player whose turn it is.

    `turn_starts` is the time at which the turn begins. The AI plays at the match's level unless `level` is given.
    """
    wait = match.wait
    if wait is None or match.paused or not match.in_round:
        raise ValueError("No turn is running.")
    skill = SKILLS[level or Level(match.rules.level or "")]
    seed = f"{match.rules.ai_seed} {match.deals} {match.on_turn}"
    memory = _recall(log)
    if match.owed is Owed.CARDS:
        # The AI has said "hap" and must name the cards. They are the first trio of its search that nobody has called.
        search = _search(match.round.grid, skill, Random(seed), until=turn_starts - match.round.dealt_at)
        seen = next(thought.trio for thought in search if thought.trio and thought.trio not in memory.called)
        return Move(min(SPEAKING, wait.millis // 2), Kind.HAP, (seen,))
    mood = Random(f"{seed} {match.turn}")
    latest = max(SOONEST, wait.millis - SPARE)
    soonest = min(latest, SOONEST + mood.randrange(SECOND))
    # The AI searches for longer on a round's first turn, and when its pass would end the round.
    lingers = match.first_turn or match.passes == match.rules.passes - 1
    gives_up = min(latest, mood.randint(*PATIENCE) + lingers * PATIENCE[0])

    # For each wrong Gyul by either player, the AI makes one more sweep before it calls Gyul.
    sweeps_owed = min(1 + memory.wrong_gyuls, MOST_SWEEPS)
    head_start = turn_starts - match.round.dealt_at
    gyul = None
    for thought in _search(match.round.grid, skill, Random(seed), until=head_start + gives_up - SPEAKING):
        delay = max(soonest, thought.after + SPEAKING - head_start)
        if gyul and delay > gyul.delay:
            break
        if thought.trio is None:
            sweeps_owed -= 1
            if sweeps_owed == 0 and not memory.hap_is_left:
                # The AI keeps searching until the Gyul is due. If it sees a Hap by then, it calls that instead.
                gyul = Move(delay, Kind.GYUL)
        elif thought.trio not in memory.called:
            return _on_seeing(match, thought.trio, delay)
    return gyul or Move(gives_up, Kind.PASS)


def time_to_clear(grid: Grid, level: Level, rng: Random, *, wrong: int, early: int) -> int:
    """Returns the milliseconds that the AI takes to find every Hap of a grid and call Gyul, with its penalties.

    `wrong` is the time added for a wrong Hap, and `early` the time added for a Gyul while a Hap is left.
    """
    called: set[Trio] = set()
    searched = added = 0
    for thought in _search(grid, SKILLS[level], rng, until=HOUR):
        searched = thought.after
        if thought.trio is None:
            if called.issuperset(grid.haps):
                break
            added += SPEAKING + early
        elif thought.trio not in called:
            called.add(thought.trio)
            added += SPEAKING + wrong * (thought.trio not in grid.haps)
    return searched + added + SPEAKING


def _on_seeing(match: TurnMatch, trio: Trio, delay: int) -> Move:
    """Returns the AI's move once it has spotted a trio, which is usually to call it as a Hap.

    If the rules give time to name the cards, it first only says "hap". If it may only call Gyul, it passes.
    """
    if match.owed is Owed.GYUL:
        return Move(delay, Kind.PASS)
    return Move(delay, Kind.PRESS) if match.rules.naming else Move(delay, Kind.HAP, (trio,))


def _recall(log: Sequence[Entry]) -> _Memory:
    this_round = list(takewhile(lambda entry: entry.action.kind is not Kind.DEAL, reversed(log)))
    since_last_find = takewhile(lambda entry: entry.verdict is not Verdict.RIGHT, this_round)
    # A right Gyul ends its round, so every Gyul of a round in play was wrong.
    return _Memory(
        called=frozenset(trio for entry in this_round for trio in entry.action.trios),
        wrong_gyuls=sum(entry.action.kind is Kind.GYUL for entry in this_round),
        hap_is_left=any(entry.action.kind is Kind.GYUL for entry in since_last_find),
    )


def _search(grid: Grid, skill: Skill, rng: Random, until: int) -> Iterator[_Thought]:
    """Yields each trio that the AI spots and each sweep that it finishes, in the first `until` milliseconds.

    With the same seed, a longer search begins exactly as a shorter one does.
    """
    numbers = {card.features: number for number, card in enumerate(grid.cards, 1)}
    pairs = [(numbers[a], numbers[b], sum(map(ne, a, b))) for a, b in combinations(numbers, 2)]
    # Pairs of similar cards tend to be checked first, as they catch a person's eye.
    pairs.sort(key=lambda pair: pair[2] + 3 * rng.random())
    pace = skill.pace * FORM ** rng.uniform(-1, 1)
    clock = 0
    for _ in range(MOST_SWEEPS):
        # A Hap lies on three pairs, but the AI gets only one chance in each sweep to notice it.
        met: set[Trio] = set()
        for first, second, differences in pairs:
            clock += round(pace * (differences + 2) / 4 * (0.5 + rng.random()))
            if clock > until:
                return
            wanted = completing_card(grid.card(first), grid.card(second))
            if third := numbers.get(wanted.features):
                hap = trio_of((first, second, third))
                if hap not in met and rng.random() >= skill.overlook * differences:
                    yield _Thought(clock, hap)
                met.add(hap)
            elif rng.random() < skill.slip and (third := _look_alike(grid, wanted, besides=(first, second))):
                yield _Thought(clock, trio_of((first, second, third)))
        yield _Thought(clock, None)


def _look_alike(grid: Grid, wanted: Card, besides: tuple[int, int]) -> int | None:
    """Returns the number of a card that differs from `wanted` in only one feature, skipping those in `besides`."""
    for number, card in enumerate(grid.cards, 1):
        if number not in besides and sum(map(ne, card.features, wanted.features)) == 1:
            return number
    return None
