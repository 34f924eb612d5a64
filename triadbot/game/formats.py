"""The formats by name, and how a game's state comes from its log."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import StrEnum
from random import Random

from triadbot.game.actions import MINUTE, SECOND, Action, Entry, Kind
from triadbot.game.cards import Deck
from triadbot.game.deathmatch import DeathMatch, DeathNumbers
from triadbot.game.hunt import Hunt, HuntNumbers
from triadbot.game.puzzle import Puzzle, PuzzleNumbers
from triadbot.game.solo import Run, RunNumbers
from triadbot.game.turns import AI_SEAT, FINALE, QUICK_ROUNDS, SHOW, TurnMatch, TurnNumbers

State = Run | Hunt | Puzzle | TurnMatch | DeathMatch
Numbers = RunNumbers | HuntNumbers | PuzzleNumbers | TurnNumbers | DeathNumbers
"""A game's own numbers are stored with it, so that a later release's defaults never change an old game."""

EASY_SHOW_TURN = 20 * SECOND


class Format(StrEnum):
    PRACTICE = "practice"
    DAILY = "daily"
    HUNT = "hunt"
    PUZZLE = "puzzle"
    SHOW = "show"
    FINALE = "finale"
    DEATHMATCH = "deathmatch"

    @property
    def label(self) -> str:
        names = {Format.HUNT: "Open hunt", Format.PUZZLE: "Three-grid puzzle", Format.SHOW: "Show rules"}
        return "Death Match" if self is Format.DEATHMATCH else names.get(self, self.value.capitalize())

    @property
    def is_match(self) -> bool:
        return self in (Format.SHOW, Format.FINALE, Format.DEATHMATCH)

    @property
    def is_open(self) -> bool:
        """Whether it belongs to a whole channel, where anyone may take a seat."""
        return self in (Format.HUNT, Format.PUZZLE)

    @property
    def deck(self) -> Deck:
        """The deck that it is played with, unless the player chooses."""
        return {Format.FINALE: Deck.FINALE, Format.DEATHMATCH: Deck.DEATHMATCH}.get(self, Deck.CLASSIC)


NUMBERS: dict[Format, type[Numbers]] = {
    Format.PRACTICE: RunNumbers,
    Format.DAILY: RunNumbers,
    Format.HUNT: HuntNumbers,
    Format.PUZZLE: PuzzleNumbers,
    Format.SHOW: TurnNumbers,
    Format.FINALE: TurnNumbers,
    Format.DEATHMATCH: DeathNumbers,
}


def match_numbers(
    format_: Format, *, quick: bool = False, seconds: int | None = None, prep: int | None = None
) -> TurnNumbers | DeathNumbers:
    """The numbers of a match between people. `prep` is in minutes."""
    if format_ is Format.DEATHMATCH:
        usual = DeathNumbers()
        preparation = usual.preparation if prep is None else prep * MINUTE
        return replace(usual, preparation=preparation, chance=seconds * SECOND if seconds else usual.chance)
    numbers = _turn_numbers(format_, quick)
    return replace(numbers, turn=seconds * SECOND) if seconds else numbers


def ai_match_numbers(format_: Format, level: str, rng: Random, *, quick: bool = False) -> TurnNumbers:
    numbers = replace(_turn_numbers(format_, quick), level=level, ai_seed=rng.getrandbits(48))
    return replace(numbers, turn=EASY_SHOW_TURN) if (format_, level) == (Format.SHOW, "easy") else numbers


def _turn_numbers(format_: Format, quick: bool) -> TurnNumbers:
    numbers = SHOW if format_ is Format.SHOW else FINALE
    return replace(numbers, rounds=QUICK_ROUNDS) if quick else numbers


def begin(format_: Format, numbers: Numbers, start: Action) -> State:
    """The state after `start`, which brings the grids of a game with no rounds, or the starter of a match."""
    match numbers:
        case RunNumbers():
            return Run(numbers, start.grids[0], shown_at=start.at, last_at=start.at)
        case HuntNumbers():
            return Hunt(numbers, start.grids[0], shown_at=start.at, last_at=start.at)
        case PuzzleNumbers():
            return Puzzle(numbers, start.grids, shown_at=start.at)
        case TurnNumbers():
            ready = frozenset({AI_SEAT} if numbers.level else ())
            return TurnMatch(numbers=numbers, deck=format_.deck, starter=start.seat or 0, ready=ready)
        case DeathNumbers():
            return DeathMatch(numbers=numbers, prepared_from=start.at, last_post_at=start.at)


def history(format_: Format, numbers: Numbers, log: Sequence[Entry]) -> Iterator[tuple[Entry, State]]:
    """Each line of a log, with the state after it."""
    state = begin(format_, numbers, log[0].action)
    for entry in log:
        if entry.action.kind is not Kind.START:
            state = state.apply(entry.action).state
        yield entry, state


def replay(format_: Format, numbers: Numbers, log: Sequence[Entry]) -> State:
    *_, (_, state) = history(format_, numbers, log)
    return state


def deck_of(state: State) -> Deck:
    match state:
        case Run() | Hunt():
            return state.grid.deck
        case Puzzle():
            return state.grids[0].deck
        case TurnMatch():
            return state.deck
        case DeathMatch():
            return Deck.DEATHMATCH
