"""Number presses. The third makes the call, and pressing one again takes it back."""

from __future__ import annotations

import discord

from triadbot.errors import PlayerError
from triadbot.game.actions import SECOND, Refusal
from triadbot.game.formats import Format, State
from triadbot.game.grid import trio_of
from triadbot.game.hunt import Hunt
from triadbot.game.match import Match
from triadbot.game.solo import Run
from triadbot.play.live import LiveGame
from triadbot.ui.answer import Answer
from triadbot.ui.desk import Desk, actions_for
from triadbot.ui.post import buttons_of
from triadbot.ui.refusals import REFUSALS
from triadbot.ui.scenes.solo import run_buttons
from triadbot.ui.screens import Pressed, Screen

# A shared keypad does not show what is pressed, so a forgotten press must not spoil a later call.
HUNT_PRESS_LASTS = 15 * SECOND


async def press(desk: Desk, screen: Screen, game: LiveGame, answer: Answer, deal: int, number: int) -> None:
    state = game.state
    if isinstance(state, Match):
        _check_turn(state, game.record.seat_of(answer.user_id), deal)
    numbers = _held(screen, state, answer) ^ {number}
    if len(numbers) == 3:
        await desk.answer(game, answer, actions_for(game, [trio_of(numbers)], answer.at), deal)
        return
    screen.pressed[answer.user_id] = Pressed(numbers, state.floor, answer.at)
    if game.format is Format.DAILY:
        screen.private = answer
    if isinstance(state, Run):
        await answer.update_buttons(run_buttons(game.record, state, numbers))
    else:
        await answer.acknowledge()


def _check_turn(match: Match, seat: int | None, deal: int) -> None:
    for refusal, applies in (
        (Refusal.OLD_KEYPAD, deal != match.deals),
        (Refusal.PAUSED, match.paused),
        (Refusal.NO_ROUND, not match.in_round),
        (Refusal.OUT_OF_TURN, seat != match.on_turn),
    ):
        if applies:
            raise PlayerError(REFUSALS[refusal])


def _held(screen: Screen, state: State, answer: Answer) -> frozenset[int]:
    held = screen.pressed.get(answer.user_id)
    if not held:
        # After a restart, only a run's own keypad remembers.
        keys = buttons_of(answer.pressed) if answer.pressed else []
        return frozenset(int(key.label or 0) for key in keys if key.style is discord.ButtonStyle.primary)
    lapsed = held.floor != state.floor or (isinstance(state, Hunt) and answer.at - held.at > HUNT_PRESS_LASTS)
    return frozenset() if lapsed else held.numbers
