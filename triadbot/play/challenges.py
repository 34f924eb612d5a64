"""A challenge. It lives in its own buttons, so only the fact that it was answered is stored."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from triadbot.game.actions import MINUTE, SECOND
from triadbot.game.formats.deathmatch import DeathMatchRules
from triadbot.game.formats.format import AnyFormat
from triadbot.game.formats.options import QUICK_ROUNDS, match_rules
from triadbot.game.formats.registry import FORMATS
from triadbot.game.formats.turns import TurnRules

LAPSES_AFTER = 5 * MINUTE


@dataclass(frozen=True, slots=True)
class Challenge:
    challenger: int
    opponent: int
    format: AnyFormat
    quick: bool = False
    seconds: int | None = None
    prep: int | None = None

    @classmethod
    def rematch(
        cls, challenger: int, opponent: int, format_: AnyFormat, rules: TurnRules | DeathMatchRules
    ) -> Challenge:
        if isinstance(rules, DeathMatchRules):
            return cls(challenger, opponent, format_, False, rules.chance // SECOND, rules.preparation // MINUTE)
        return cls(challenger, opponent, format_, rules.rounds == QUICK_ROUNDS, rules.turn // SECOND)

    @classmethod
    def read(cls, words: Sequence[str]) -> Challenge:
        challenger, opponent, format_, quick, *times = words
        seconds, prep = (int(each) if each else None for each in times)
        return cls(int(challenger), int(opponent), FORMATS[format_], quick == "1", seconds, prep)

    def words(self) -> list[str]:
        values = (self.challenger, self.opponent, self.format, int(self.quick), self.seconds, self.prep)
        return ["" if value is None else str(value) for value in values]

    @property
    def rules(self) -> TurnRules | DeathMatchRules:
        return match_rules(self.format, quick=self.quick, seconds=self.seconds, prep=self.prep)
