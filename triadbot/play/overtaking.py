"""Discord may deliver two calls in the wrong order. A call that only this could have spoilt waits a moment."""

from __future__ import annotations

import asyncio

from triadbot.play.judging import Request
from triadbot.play.live import LiveGame

HOLD_SECONDS = 0.25


async def let_earlier_calls_in(game: LiveGame, request: Request) -> None:
    """Only what Discord stamped earlier gets past a call that is held, so the wait gives nobody a second chance."""
    if request.source_id and game.state.may_have_overtaken(request.actions_in(game), request.seat_in(game.record)):
        game.holds.append((request.source_id, asyncio.create_task(asyncio.sleep(HOLD_SECONDS))))
    if game.holds:
        game.holds = [(source_id, hold) for source_id, hold in game.holds if not hold.done()]
        if ahead := [hold for source_id, hold in game.holds if source_id <= (request.source_id or source_id)]:
            await asyncio.wait(ahead)
