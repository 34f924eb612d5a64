"""Discord may deliver two calls in the wrong order. A call that only this could have spoilt waits a moment."""

from __future__ import annotations

import asyncio

from triadbot.game.actions import Kind, missed_haps
from triadbot.game.formats.deathmatch import DeathMatch
from triadbot.game.formats.hunt import Hunt
from triadbot.game.formats.match import Phase
from triadbot.game.formats.solo import Run
from triadbot.game.formats.turns import TurnMatch
from triadbot.play.judging import Request
from triadbot.play.live import LiveGame

HOLD_SECONDS = 0.25


async def let_earlier_calls_in(game: LiveGame, request: Request) -> None:
    """Only what Discord stamped earlier gets past a call that is held, so the wait gives nobody a second chance."""
    if request.source_id and _may_have_overtaken(game, request):
        game.holds.append((request.source_id, asyncio.create_task(asyncio.sleep(HOLD_SECONDS))))
    if game.holds:
        game.holds = [(source_id, hold) for source_id, hold in game.holds if not hold.done()]
        if ahead := [hold for source_id, hold in game.holds if source_id <= (request.source_id or source_id)]:
            await asyncio.wait(ahead)


def _may_have_overtaken(game: LiveGame, request: Request) -> bool:
    """A Gyul with a Hap still to find, or a list with no Gyul before it."""
    state, kinds = game.state, [action.kind for action in request.actions if action.kind is not Kind.POST]
    match state:
        case Run() | Hunt():
            return kinds == [Kind.GYUL] and bool(missed_haps(state.grid, state.found))
        case TurnMatch() if state.in_round and state.rules.hap_keeps_turn:
            return kinds == [Kind.GYUL] and bool(state.round.missed)
        case DeathMatch(phase=Phase.OPEN | Phase.RACE) if request.player:
            seat = game.record.seat_of(request.player.user_id or 0)
            return kinds == [Kind.LIST] and all(gyul.seat != seat for gyul in state.gyuls)
    return False
