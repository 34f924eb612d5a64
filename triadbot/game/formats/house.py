"""House rules: a host's named changes to a match format, such as its rounds, turn length and points.

The built-in `tv` and `tv4` rules are defined in the same way.
"""

from __future__ import annotations

from dataclasses import dataclass, fields, replace
from enum import Enum, StrEnum, auto
from typing import Any

from triadbot.game.actions import SECOND
from triadbot.game.cards import DeckChoice
from triadbot.game.designs import FOURTH_SEASON_DECK
from triadbot.game.formats.deathmatch import DeathMatchRules
from triadbot.game.formats.readiness import LONG
from triadbot.game.formats.registry import FORMATS
from triadbot.game.formats.terms import MOST_FAILED_CHANCES, SUDDEN_DEATH_ROUNDS, Terms
from triadbot.game.formats.turns import TurnRules

GYUL_WINDOW = 5 * SECOND
MOST_TIME_OUTS = 4
RANGES = {
    "rounds": (1, 30),
    "seconds": (3, 86_400),
    "naming": (0, 60),
    "hap": (0, 10),
    "gyul": (0, 10),
    "wrong": (0, 10),
    "passes": (2, 20),
}


class After(StrEnum):
    """What happens after a right Hap: its caller keeps the turn, passes it on, or may only call Gyul."""

    KEEP = "keep"
    PASS = "pass"
    GYUL = "gyul"


class Tie(StrEnum):
    EXTRA = "extra"
    SUDDEN = "sudden"
    DRAW = "draw"


_EXTRA_ROUNDS = {Tie.EXTRA: 1, Tie.SUDDEN: SUDDEN_DEATH_ROUNDS, Tie.DRAW: 0}


class Misfit(Enum):
    OUT_OF_RANGE = auto()
    NOT_IN_THE_BASE = auto()


class OptionError(ValueError):
    def __init__(self, option: str, misfit: Misfit) -> None:
        super().__init__(option, misfit.name)
        self.option, self.misfit = option, misfit


@dataclass(frozen=True, slots=True, kw_only=True)
class House:
    """One set of house rules, as given to `/rules save`. An option that is None keeps the value that `base` has."""

    base: str = "show"
    """The rules to start from: a match format's key, such as "show", or built-in house rules, such as "tv"."""
    deck: DeckChoice | None = None
    rounds: int | None = None
    seconds: int | None = None
    naming: int | None = None
    hap: int | None = None
    gyul: int | None = None
    wrong: int | None = None
    after: After | None = None
    passes: int | None = None
    tie: Tie | None = None

    def terms(self, name: str) -> Terms:
        """Returns the terms of a match under these house rules, which are called `name`.

        Raises OptionError if an option is out of range, or does not apply to the base format.
        """
        given = {each.name: getattr(self, each.name) for each in fields(self) if each.name != "base"}
        given = {option: value for option, value in given.items() if value is not None}
        for option, (low, high) in RANGES.items():
            if not low <= given.get(option, low) <= high:
                raise OptionError(option, Misfit.OUT_OF_RANGE)
        if self.base in BUILT_IN:
            return replace(BUILT_IN[self.base], **given).terms(name)
        format_ = FORMATS[self.base]
        over = _over_a_death_match if isinstance(format_.usual, DeathMatchRules) else _over_turns
        by_post = (self.seconds or 0) * SECOND >= LONG
        rules = over(format_.usual, given)
        rules = replace(rules, house=name, most_time_outs=MOST_TIME_OUTS if by_post else None)
        return Terms(format_, rules).on_deck(self.deck)


def _over_turns(base: TurnRules, given: dict[str, Any]) -> TurnRules:
    rules = replace(base, **{key: given[key] for key in given.keys() & {"rounds", "hap", "gyul", "wrong", "passes"}})
    rules = replace(rules, turn=given.get("seconds", 0) * SECOND or base.turn, naming=given.get("naming", 0) * SECOND)
    if after := given.get("after"):
        rules = replace(rules, hap_keeps_turn=after is After.KEEP, gyul_window=GYUL_WINDOW * (after is After.GYUL))
    return replace(rules, extra_rounds=_EXTRA_ROUNDS[given["tie"]]) if "tie" in given else rules


def _over_a_death_match(base: DeathMatchRules, given: dict[str, Any]) -> DeathMatchRules:
    for option in given:
        if option not in ("deck", "rounds", "seconds"):
            raise OptionError(option, Misfit.NOT_IN_THE_BASE)
    chance = given.get("seconds", 0) * SECOND or base.chance
    # The idle limit grows with the length of a chance, or one long chance could end the match as abandoned.
    idle = max(base.idle, MOST_TIME_OUTS * chance)
    return replace(base, wins=given.get("rounds", base.wins), chance=chance, idle=idle, most_failed=MOST_FAILED_CHANCES)


_TV = House(rounds=10, seconds=10, naming=5, after=After.PASS, passes=6, tie=Tie.SUDDEN)
BUILT_IN = {"tv": _TV, "tv4": replace(_TV, after=After.GYUL, deck=DeckChoice(own=FOURTH_SEASON_DECK))}
