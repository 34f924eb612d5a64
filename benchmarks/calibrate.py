"""Plays the AI's levels against each other, and against two model players, through the real engine.

Run it with `python -m benchmarks.calibrate`. It prints the figures of docs/ai.md, and fails if a target is missed.
"""

from __future__ import annotations

import argparse
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from random import Random

from triadbot.chat.words import format_name
from triadbot.game.actions import SECOND, Action, Entry, Kind, Outcome, Verdict
from triadbot.game.ai import Level, Move, choose_move
from triadbot.game.formats.format import AnyFormat
from triadbot.game.formats.show import FINALE, SHOW
from triadbot.game.formats.terms import against_the_ai, match_terms
from triadbot.game.formats.turns import AI_SEAT, TurnMatch
from triadbot.game.grid import Trio
from triadbot.play.live import GRACE

Player = Callable[[TurnMatch, Sequence[Entry], int], Move]

FORMATS = (SHOW, FINALE)
CHALLENGER_SEAT = 1 - AI_SEAT
PAIRS = tuple(combinations(range(1, 10), 2))
DELIVERY = 300
"""The next turn is announced this many milliseconds after a move."""


@dataclass(frozen=True, slots=True)
class Person:
    """A model player, who shares no code with the AI.

    They go through the 36 pairs once, in a random order, and overlook nothing. They call each Hap that they have
    seen, then Gyul once the sweep is done, and with nothing to call they let the clock run out.
    """

    pace: int
    """Checking a pair of cards takes this many milliseconds on average, and up to half more or less on one grid."""
    typing: int
    """Typing and sending a call takes this many milliseconds, and starts no earlier than the turn does."""
    mistakes: float = 0
    """This share of their Hap calls name a wrong card."""

    def __call__(self, match: TurnMatch, log: Sequence[Entry], turn_starts: int) -> Move:
        rng = Random(f"person {match.rules.ai_seed} {match.deals}")
        order = rng.sample(PAIRS, len(PAIRS))
        pace = round(self.pace * rng.uniform(0.5, 1.5))

        def pairs_to_see(hap: Trio) -> int:
            return 1 + min(order.index(pair) for pair in combinations(hap, 2))

        hap = min(match.round.missed, key=pairs_to_see, default=None)
        known_at = match.round.dealt_at + pace * (pairs_to_see(hap) if hap else len(PAIRS))
        delay = max(0, known_at - turn_starts) + self.typing
        assert match.wait
        if delay > match.wait.millis:
            return Move(match.wait.millis + GRACE, Kind.TIMEOUT)
        if hap is None:
            return Move(delay, Kind.GYUL)
        if Random(f"person {match.rules.ai_seed} turn {match.turn}").random() < self.mistakes:
            hap = next(trio for trio in combinations(range(1, 10), 3) if trio not in match.round.grid.haps)
        return Move(delay, Kind.HAP, (hap,))


@dataclass(frozen=True, slots=True)
class Pairing:
    name: str
    challenger: Player
    level: Level
    target: tuple[float, float]
    """The share of matches that the challenger wins should lie between these two."""


PAIRINGS = (
    Pairing("normal", partial(choose_move, level=Level.NORMAL), Level.EASY, (0.75, 0.95)),
    Pairing("hard", partial(choose_move, level=Level.HARD), Level.NORMAL, (0.75, 0.95)),
    Pairing("expert", Person(pace=500, typing=2500), Level.HARD, (0.5, 1)),
    Pairing("newcomer", Person(pace=3 * SECOND, typing=4 * SECOND, mistakes=0.2), Level.EASY, (0.25, 1)),
)


def play(format_: AnyFormat, pairing: Pairing, rng: Random) -> tuple[TurnMatch, list[Entry]]:
    """Plays one whole match, on the clock that a person gets against that level."""
    start = Action(Kind.START, 0, rng.randrange(2))
    match = format_.begin(against_the_ai(match_terms(format_), pairing.level, rng).rules, start)
    assert isinstance(match, TurnMatch)
    log = [Entry(start)]
    action = Action(Kind.READY, 0, CHALLENGER_SEAT)
    while True:
        step = match.apply(action)
        match = step.state
        log.append(Entry(action, step.verdict))
        if match.wait is None:
            return match, log
        now = action.at + DELIVERY
        if match.in_round:
            player = choose_move if match.on_turn == AI_SEAT else pairing.challenger
            move = player(match, log, now)
            action = Action(move.kind, now + move.delay, match.on_turn, move.trios)
        else:
            action = match.due(now + match.wait.millis, rng)


@dataclass(frozen=True, slots=True)
class Tally:
    """Counts the challenger's outcomes, the AI's calls and the time played, over many matches."""

    outcomes: Counter[Outcome]
    calls: Counter[tuple[Kind, Verdict | None]]
    millis: int

    def share(self, outcome: Outcome) -> float:
        return self.outcomes[outcome] / self.outcomes.total()

    def wrong(self, kind: Kind) -> float:
        wrong = self.calls[kind, Verdict.WRONG]
        return wrong / max(1, wrong + self.calls[kind, Verdict.RIGHT])


def measure(format_: AnyFormat, pairing: Pairing, matches: int, seed: int) -> Tally:
    rng = Random(f"{seed} {format_} {pairing.name}")
    outcomes: Counter[Outcome] = Counter()
    calls: Counter[tuple[Kind, Verdict | None]] = Counter()
    millis = 0
    for _ in range(matches):
        match, log = play(format_, pairing, rng)
        outcomes[match.results()[CHALLENGER_SEAT].outcome] += 1
        calls.update((entry.action.kind, entry.verdict) for entry in log if entry.action.seat == AI_SEAT)
        millis += match.ended_at
    return Tally(outcomes, calls, millis)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=2000, help="for each pairing and format (default: 2000)")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    print("| Format | Player | Against | Wins | Draws | Losses | Target | Minutes | Wrong Haps | Wrong Gyuls |")
    print("| --- " * 10 + "|")
    all_met = True
    for format_ in FORMATS:
        for pairing in PAIRINGS:
            tally = measure(format_, pairing, options.matches, options.seed)
            least, most = pairing.target
            met = least <= tally.share(Outcome.WON) <= most
            all_met &= met
            cells = (
                format_name(format_),
                pairing.name,
                pairing.level,
                *(f"{tally.share(outcome):.1%}" for outcome in (Outcome.WON, Outcome.DRAW, Outcome.LOST)),
                f"{100 * least:.0f} to {most:.0%}" + ("" if met else ", missed"),
                f"{tally.millis / options.matches / (60 * SECOND):.1f}",
                *(f"{tally.wrong(kind):.0%}" for kind in (Kind.HAP, Kind.GYUL)),
            )
            print(f"| {' | '.join(cells)} |", flush=True)
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
