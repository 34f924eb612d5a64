"""The values of the rules that are missing from games stored by earlier releases.

None of them may ever change, or those games could replay to a different result.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

_POINTS = {"hap": 1, "gyul": 3, "wrong": 1}
_MATCH = {
    "rest": 6_000,
    "appeal": 86_400_000,
    "house": None,
    "title": None,
    "ready_lasts": None,
    "asked_again_for": 300_000,
    "grace": None,
    "any_time": False,
    "may_call_off": False,
    "most_time_outs": None,
    "longest_pause": None,
    "grace_after_pause": 900_000,
}
_TURNS = {
    **_MATCH,
    **_POINTS,
    "idle_rounds": 2,
    "naming": 0,
    "gyul_window": 0,
    "extra_rounds": 1,
    "own_extra_rounds": None,
}

_UNSTORED: dict[str, dict[str, object]] = {
    "practice": {"past_daily": None},
    "daily": {"past_daily": None},
    "hunt": {**_POINTS, "fewest_ranked": 2, "own_repeat_is_free": True},
    "puzzle": {"hap": 1, "wrong": 1, "appeal": 86_400_000, "hosting": None},
    "show": {**_TURNS, "deck": "classic"},
    "finale": {**_TURNS, "deck": "finale"},
    "deathmatch": {**_MATCH, "most_failed": None, "free_edits_in_pause": False, "deck": "deathmatch"},
}


def whole_rules(key: str, stored: Mapping[str, Any]) -> dict[str, Any]:
    """Returns a game's stored rules, with each missing field set to the value that older releases played by.

    `key` is the key of the game's format.
    """
    return {"version": 1, "rated": _was_rated(stored), "own_deck": None, **_UNSTORED.get(key, {}), **stored}


def _was_rated(stored: Mapping[str, Any]) -> bool:
    on_the_usual_clock = stored.get("turn", 10_000) == 10_000 and stored.get("chance", 60_000) == 60_000
    return on_the_usual_clock and not stored.get("level") and not stored.get("from_code")
