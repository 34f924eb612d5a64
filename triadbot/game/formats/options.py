"""From the options of a command to the terms of a match."""

from __future__ import annotations

from dataclasses import replace
from random import Random

from triadbot.game.actions import MINUTE, SECOND
from triadbot.game.formats.deathmatch import DeathMatchRules
from triadbot.game.formats.format import AnyFormat
from triadbot.game.formats.show import SHOW
from triadbot.game.formats.terms import Terms
from triadbot.game.formats.turns import TurnRules

USUAL_MATCH = SHOW
"""The format of a match whose players choose none."""
QUICK_ROUNDS = 3
EASY_SHOW_TURN = 20 * SECOND


def match_terms(
    format_: AnyFormat, *, quick: bool = False, seconds: int | None = None, prep: int | None = None
) -> Terms:
    """For a match between people. `prep` is in minutes."""
    rules: TurnRules | DeathMatchRules = format_.usual
    clock = seconds * SECOND if seconds else rules.clock
    if isinstance(rules, DeathMatchRules):
        return Terms(format_, replace(rules, chance=clock)).with_preparation(prep)
    return Terms(format_, replace(rules, rounds=QUICK_ROUNDS if quick else rules.rounds, turn=clock))


def against_the_ai(terms: Terms, level: str, rng: Random) -> Terms:
    if not isinstance(rules := terms.rules, TurnRules):
        raise TypeError("The AI plays only matches with turns.")
    gets_longer = (terms.format, level, rules.house) == (SHOW, "easy", None)
    turn = EASY_SHOW_TURN if gets_longer else rules.turn
    return replace(terms, rules=replace(rules, turn=turn, level=level, ai_seed=rng.getrandbits(48)))


def rematch_terms(format_: AnyFormat, rules: TurnRules | DeathMatchRules, rng: Random) -> Terms:
    """What the players chose, under today's rules, and without what a host or a tournament added."""
    seconds = rules.clock // SECOND
    if rules.house:
        terms = Terms(format_, replace(rules, grace=None, any_time=False))
    elif isinstance(rules, DeathMatchRules):
        terms = match_terms(format_, seconds=seconds, prep=rules.preparation // MINUTE)
    else:
        terms = match_terms(format_, quick=rules.rounds == QUICK_ROUNDS, seconds=seconds)
    return against_the_ai(terms, rules.level, rng) if isinstance(rules, TurnRules) and rules.level else terms
