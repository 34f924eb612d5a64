"""The terms of a match: all that is settled before it opens, except who plays and where.

Whether a match is rated is decided here, and only here.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from random import Random

from triadbot.game.actions import DAY, HOUR, MINUTE, SECOND
from triadbot.game.cards import Deck, DeckChoice
from triadbot.game.formats.deathmatch import DeathMatchRules
from triadbot.game.formats.format import AnyFormat
from triadbot.game.formats.match import GRACE
from triadbot.game.formats.show import SHOW
from triadbot.game.formats.turns import TurnRules
from triadbot.game.grid import Grid

TOURNAMENT_GRACE = 5 * MINUTE
LONGEST_LIVE_PAUSE = 30 * MINUTE
SUDDEN_DEATH_ROUNDS = 5
MOST_FAILED_CHANCES = 20
MOST_GRIDS = 60

USUAL_MATCH = SHOW
"""The format of a match whose players choose none."""
QUICK_ROUNDS = 3
EASY_SHOW_TURN = 20 * SECOND


class Unrated(Enum):
    """The reasons that make a match unrated."""

    AI = auto()
    HOUSE_RULES = auto()
    OTHER_DECK = auto()
    HOSTS_GRIDS = auto()
    OTHER_CLOCK = auto()
    WITHOUT_BOT = auto()


class Unfit(Enum):
    """The reasons why a host's grid can't be used in a match."""

    TOO_MANY = auto()
    OTHER_DECK = auto()
    NO_HAP = auto()


class UnfitGridError(ValueError):
    def __init__(self, number: int, flaw: Unfit) -> None:
        super().__init__(number, flaw.name)
        self.number, self.flaw = number, flaw


@dataclass(frozen=True)
class Terms:
    format: AnyFormat
    rules: TurnRules | DeathMatchRules
    grids: tuple[Grid, ...] = ()
    """The grids that a host supplied, which are dealt in order before any random one."""
    starter: int | None = None
    """The seat that starts round 1. If it is None, the starter is chosen at random."""
    without_bot: bool = False
    """Whether the match is played in a chat that the bot is not a member of."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "rules", replace(self.rules, rated=self.unrated is None))

    @property
    def unrated(self) -> Unrated | None:
        reasons = {
            Unrated.AI: self.level,
            Unrated.HOUSE_RULES: self.rules.house,
            Unrated.OTHER_DECK: self.deck.grid_size != self.format.deck.grid_size,
            Unrated.HOSTS_GRIDS: self.grids,
            Unrated.OTHER_CLOCK: self.rules.clock != self.format.usual.clock,
            Unrated.WITHOUT_BOT: self.without_bot,
        }
        return next((reason for reason, holds in reasons.items() if holds), None)

    @property
    def level(self) -> str | None:
        """The AI's level, or None in a match between two people."""
        return self.rules.level if isinstance(self.rules, TurnRules) else None

    @property
    def alternates_calls(self) -> bool:
        """Whether players take turns, unlike in a Death Match.

        Only a match with turns has a Quick mode and an AI, and can be played wholly on the keypad.
        """
        return isinstance(self.rules, TurnRules)

    @property
    def deck(self) -> Deck:
        return self.rules.deck

    @property
    def deck_choice(self) -> DeckChoice:
        return DeckChoice(self.deck, self.rules.own_deck)

    def on_deck(self, choice: DeckChoice | None) -> Terms:
        if choice is None:
            return self
        return replace(self, rules=replace(self.rules, deck=choice.instead_of(self.deck).deck, own_deck=choice.own))

    def on_grids(self, grids: Sequence[Grid]) -> Terms:
        """Returns these terms with a host's own grids. Raises UnfitGridError for a grid that the match can't use."""
        for number, grid in enumerate(grids, 1):
            if number > MOST_GRIDS:
                raise UnfitGridError(number, Unfit.TOO_MANY)
            if grid.deck is not self.deck:
                raise UnfitGridError(number, Unfit.OTHER_DECK)
            if isinstance(self.rules, DeathMatchRules) and not grid.haps:
                raise UnfitGridError(number, Unfit.NO_HAP)
        return replace(self, grids=tuple(grids))

    def with_preparation(self, minutes: int | None) -> Terms:
        if minutes is None or not isinstance(self.rules, DeathMatchRules):
            return self
        return replace(self, rules=replace(self.rules, preparation=minutes * MINUTE))

    def with_grace(self, grace: int = GRACE) -> Terms:
        """Returns these terms for a match at a set time. A player who is not ready within `grace` loses by walkover."""
        return replace(self, rules=replace(self.rules, grace=grace))

    def in_tournament(self, title: str, *, hours: int | None = None, knockout: bool = False) -> Terms:
        """Returns these terms as a tournament plays them, with limits on getting ready, pauses and failed chances.

        With `hours`, the players choose when to meet within that time, so a Death Match needs no time to prepare. In a
        `knockout`, a tie brings sudden-death rounds.
        """
        rules = replace(self.rules, grace=hours * HOUR if hours else TOURNAMENT_GRACE, any_time=bool(hours))
        rules = replace(rules, title=title, longest_pause=DAY if hours else LONGEST_LIVE_PAUSE)
        if isinstance(rules, DeathMatchRules):
            rules = replace(rules, most_failed=MOST_FAILED_CHANCES, preparation=0 if hours else rules.preparation)
        elif knockout:
            rules = replace(rules, extra_rounds=SUDDEN_DEATH_ROUNDS, own_extra_rounds=rules.extra_rounds)
        return replace(self, rules=rules)


def match_terms(
    format_: AnyFormat, *, quick: bool = False, seconds: int | None = None, prep: int | None = None
) -> Terms:
    """Returns the terms of a match between two people, from the options that they chose.

    `seconds` is the length of a turn or a Death Match's chance, and `prep` is a Death Match's minutes of preparation.
    """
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
    """Returns the terms for a rematch of a match that was played under `rules`.

    The players' own choices are kept, such as the deck and the clock. A host's grids and a set time are not. Everything
    else follows today's rules for the format, or the same house rules.
    """
    seconds = rules.clock // SECOND
    if isinstance(rules, DeathMatchRules) and rules.any_time:
        # Only the tournament took the preparation away.
        rules = replace(rules, preparation=format_.usual.preparation)
    if isinstance(rules, TurnRules) and rules.own_extra_rounds is not None:
        rules = replace(rules, extra_rounds=rules.own_extra_rounds, own_extra_rounds=None)
    if rules.house:
        rules = replace(rules, title=None, grace=None, any_time=False, longest_pause=format_.usual.longest_pause)
        terms = Terms(format_, rules)
    elif isinstance(rules, DeathMatchRules):
        terms = match_terms(format_, seconds=seconds, prep=rules.preparation // MINUTE)
    else:
        terms = match_terms(format_, quick=rules.rounds == QUICK_ROUNDS, seconds=seconds)
    terms = replace(terms, rules=replace(terms.rules, deck=rules.deck, own_deck=rules.own_deck))
    return against_the_ai(terms, rules.level, rng) if isinstance(rules, TurnRules) and rules.level else terms
