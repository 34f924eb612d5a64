"""The formats by name, and how a game's state comes from its log."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import StrEnum
from random import Random

from triadbot.game.actions import MINUTE, SECOND, Action, Entry, Kind
from triadbot.game.cards import Deck
from triadbot.game.formats.deathmatch import DeathMatch, DeathMatchRules
from triadbot.game.formats.hunt import Hunt, HuntRules
from triadbot.game.formats.puzzle import Puzzle, PuzzleRules
from triadbot.game.formats.solo import Run, RunRules
from triadbot.game.formats.turns import AI_SEAT, FINALE, QUICK_ROUNDS, SHOW, TurnMatch, TurnRules

State = Run | Hunt | Puzzle | TurnMatch | DeathMatch
Rules = RunRules | HuntRules | PuzzleRules | TurnRules | DeathMatchRules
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


NUMBERS: dict[Format, type[Rules]] = {
    Format.PRACTICE: RunRules,
    Format.DAILY: RunRules,
    Format.HUNT: HuntRules,
    Format.PUZZLE: PuzzleRules,
    Format.SHOW: TurnRules,
    Format.FINALE: TurnRules,
    Format.DEATHMATCH: DeathMatchRules,
}


def match_rules(
    format_: Format, *, quick: bool = False, seconds: int | None = None, prep: int | None = None
) -> TurnRules | DeathMatchRules:
    """The numbers of a match between people. `prep` is in minutes."""
    if format_ is Format.DEATHMATCH:
        usual = DeathMatchRules()
        preparation = usual.preparation if prep is None else prep * MINUTE
        return replace(usual, preparation=preparation, chance=seconds * SECOND if seconds else usual.chance)
    rules = _turn_numbers(format_, quick)
    return replace(rules, turn=seconds * SECOND) if seconds else rules


def ai_match_rules(format_: Format, level: str, rng: Random, *, quick: bool = False) -> TurnRules:
    rules = replace(_turn_numbers(format_, quick), level=level, ai_seed=rng.getrandbits(48))
    return replace(rules, turn=EASY_SHOW_TURN) if (format_, level) == (Format.SHOW, "easy") else rules


def _turn_numbers(format_: Format, quick: bool) -> TurnRules:
    rules = SHOW if format_ is Format.SHOW else FINALE
    return replace(rules, rounds=QUICK_ROUNDS) if quick else rules


def begin(format_: Format, rules: Rules, start: Action) -> State:
    """The state after `start`, which brings the grids of a game with no rounds, or the starter of a match."""
    match rules:
        case RunRules():
            return Run(rules, start.grids[0], shown_at=start.at, last_at=start.at)
        case HuntRules():
            return Hunt(rules, start.grids[0], shown_at=start.at, last_at=start.at)
        case PuzzleRules():
            return Puzzle(rules, start.grids, shown_at=start.at)
        case TurnRules():
            ready = frozenset({AI_SEAT} if rules.level else ())
            return TurnMatch(rules=rules, deck=format_.deck, starter=start.seat or 0, ready=ready)
        case DeathMatchRules():
            return DeathMatch(rules=rules, prepared_from=start.at, last_post_at=start.at)


def history(format_: Format, rules: Rules, log: Sequence[Entry]) -> Iterator[tuple[Entry, State]]:
    """Each line of a log, with the state after it."""
    state = begin(format_, rules, log[0].action)
    for entry in log:
        if entry.action.kind is not Kind.START:
            state = state.apply(entry.action).state
        yield entry, state


def replay(format_: Format, rules: Rules, log: Sequence[Entry]) -> State:
    *_, (_, state) = history(format_, rules, log)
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
