"""The pages of a tournament that has not started: who has joined, and who has checked in."""

from __future__ import annotations

from math import ceil

from triadbot.game.tournaments.state import Stage, Status, Tournament
from triadbot.game.tournaments.systems import SYSTEMS
from triadbot.language import tr, tr_count
from triadbot.store.tournaments import TournamentRecord
from triadbot.ui.outbound.post import Post
from triadbot.ui.pages.tournaments.wording import Names
from triadbot.ui.words import lines

_NAMES_A_PAGE = 32


def page_count(state: Tournament) -> int:
    return max(1, ceil(len(state.still_in) / _NAMES_A_PAGE))


def page_for(state: Tournament, seed: int | None) -> int:
    return 1 + state.still_in.index(seed) // _NAMES_A_PAGE if seed and seed in state.still_in else 1


def page(record: TournamentRecord, number: int, names: Names) -> Post:
    state = record.state
    if not state.still_in:
        return Post(tr("Nobody has joined yet.") if state.stage is Stage.SIGN_UP else "")
    most = SYSTEMS[state.system].most_entrants
    count = tr_count("**{count} entrant** of {most}", "**{count} entrants** of {most}", len(state.still_in), most=most)
    shown = state.still_in[(number - 1) * _NAMES_A_PAGE : number * _NAMES_A_PAGE]
    marked = (f"{'✅ ' if state.entrant(seed).status is Status.CONFIRMED else ''}{names[seed]}" for seed in shown)
    return Post(lines(count, ", ".join(marked)))
