"""The figures of each help page, from the rules that a new game gets."""

from __future__ import annotations

from triadbot.features.matches.planning import FURTHEST_AHEAD, LAPSES_AFTER, REMINDER
from triadbot.game.actions import DAY, HOUR, MINUTE, SECOND
from triadbot.game.daily import DAYS_FOR_A_FREEZE, MOST_FREEZES
from triadbot.game.formats.deathmatch import DEATHMATCH
from triadbot.game.formats.house import BUILT_IN
from triadbot.game.formats.hunt import HUNT
from triadbot.game.formats.match import GRACE
from triadbot.game.formats.puzzle import PUZZLE
from triadbot.game.formats.show import FINALE, SHOW
from triadbot.game.formats.solo import DAILY, PRACTICE
from triadbot.game.formats.state import ScoredRules
from triadbot.game.formats.terms import EASY_SHOW_TURN, QUICK_ROUNDS
from triadbot.game.formats.turns import TurnRules
from triadbot.game.ratings import PROVISIONAL_MATCHES
from triadbot.store.privacy import KEPT_AFTER_LEAVING


def figures(topic: str) -> dict[str, int]:
    """The values of a page's placeholders."""
    hunt, puzzle, duel = HUNT.usual, PUZZLE.usual, DEATHMATCH.usual
    return {
        "practice": {"penalty": PRACTICE.usual.penalty // SECOND, "idle": PRACTICE.usual.idle // MINUTE},
        "daily": {"penalty": DAILY.usual.penalty // SECOND, "days": DAYS_FOR_A_FREEZE, "freezes": MOST_FREEZES},
        "matches": {
            "lapses": LAPSES_AFTER // MINUTE,
            "stale": (SHOW.usual.ready_lasts or 0) // MINUTE,
            "days": FURTHEST_AHEAD // DAY,
            "reminder": REMINDER // MINUTE,
            "grace": GRACE // MINUTE,
            "naming": BUILT_IN["tv"].naming or 0,
        },
        "show": {**_turns(SHOW.usual), "easy": EASY_SHOW_TURN // SECOND, "quick": QUICK_ROUNDS},
        "finale": {**_turns(FINALE.usual), "first": (FINALE.usual.turn + FINALE.usual.first_turn_extra) // SECOND},
        "deathmatch": {"minutes": duel.preparation // MINUTE, "seconds": duel.chance // SECOND, "wins": duel.wins},
        "hunt": {
            **_points(hunt),
            "race": hunt.race // SECOND,
            "quiet": hunt.quiet // MINUTE,
            "callers": hunt.fewest_ranked,
        },
        "puzzle": {"hap": puzzle.hap, "wrong": puzzle.wrong, "hours": puzzle.open_for // HOUR, "grids": PUZZLE.grids},
        "stats": {"matches": PROVISIONAL_MATCHES},
        "privacy": {"days": KEPT_AFTER_LEAVING // DAY},
    }.get(topic, {})


def _points(rules: ScoredRules) -> dict[str, int]:
    return {"hap": rules.hap, "gyul": rules.gyul, "wrong": rules.wrong}


def _turns(rules: TurnRules) -> dict[str, int]:
    return {**_points(rules), "rounds": rules.rounds, "seconds": rules.turn // SECOND, "passes": rules.passes}
