"""From the options of a command to the rules of a match. Whether a match is rated is decided here, and only here."""

from __future__ import annotations

from dataclasses import replace
from random import Random

from triadbot.game.actions import MINUTE, SECOND
from triadbot.game.formats.deathmatch import DeathMatchRules
from triadbot.game.formats.format import AnyFormat
from triadbot.game.formats.show import SHOW
from triadbot.game.formats.turns import TurnRules

QUICK_ROUNDS = 3
EASY_SHOW_TURN = 20 * SECOND


def match_rules(
    format_: AnyFormat, *, quick: bool = False, seconds: int | None = None, prep: int | None = None
) -> TurnRules | DeathMatchRules:
    """The rules of a match between people, which is rated on the usual clock. `prep` is in minutes."""
    usual: TurnRules | DeathMatchRules = format_.usual
    if isinstance(usual, DeathMatchRules):
        chance = seconds * SECOND if seconds else usual.chance
        preparation = usual.preparation if prep is None else prep * MINUTE
        return replace(usual, preparation=preparation, chance=chance, rated=chance == usual.chance)
    turn = seconds * SECOND if seconds else usual.turn
    return replace(usual, rounds=QUICK_ROUNDS if quick else usual.rounds, turn=turn, rated=turn == usual.turn)


def ai_match_rules(format_: AnyFormat, level: str, rng: Random, *, quick: bool = False) -> TurnRules:
    usual: TurnRules = format_.usual
    return replace(
        usual,
        rounds=QUICK_ROUNDS if quick else usual.rounds,
        turn=EASY_SHOW_TURN if (format_, level) == (SHOW, "easy") else usual.turn,
        level=level,
        ai_seed=rng.getrandbits(48),
        rated=False,
    )
