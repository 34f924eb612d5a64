"""Number presses. The third makes the call, and pressing one again takes it back."""

from __future__ import annotations

import discord

from triadbot.errors import PlayerError
from triadbot.game.actions import SECOND, Refusal, RefusedError
from triadbot.game.formats.hunt import Hunt
from triadbot.game.formats.solo import Run
from triadbot.game.formats.state import State
from triadbot.game.grid import trio_of
from triadbot.play.live import LiveGame
from triadbot.ui.formats.solo import run_buttons
from triadbot.ui.inbound.calls import CallTaker
from triadbot.ui.inbound.interaction import Interaction
from triadbot.ui.inbound.refusals import why_refused
from triadbot.ui.outbound.boards import Board, Pressed
from triadbot.ui.outbound.post import buttons_of

# A shared keypad does not show what is pressed, so a forgotten press must not spoil a later call.
HUNT_PRESS_LASTS = 15 * SECOND


async def press(
    calls: CallTaker, board: Board, game: LiveGame, interaction: Interaction, deal: int, number: int
) -> None:
    state = game.state
    try:
        if deal != state.deals:
            raise RefusedError(Refusal.OLD_KEYPAD)
        state.actions_for_press(game.record.seat_of(interaction.user_id), interaction.at)
    except RefusedError as error:
        raise PlayerError(why_refused(error.refusal)) from None
    numbers = _held(board, state, interaction) ^ {number}
    if len(numbers) == 3:
        await calls.take_interaction(game, interaction, trio_of(numbers), deal=deal)
        return
    board.pressed[interaction.user_id] = Pressed(numbers, state.floor, interaction.at)
    if game.format.private:
        board.private = interaction
    if isinstance(state, Run):
        await interaction.update_buttons(run_buttons(game.record, state, numbers))
    else:
        await interaction.acknowledge()


def _held(board: Board, state: State, interaction: Interaction) -> frozenset[int]:
    held = board.pressed.get(interaction.user_id)
    if not held:
        # After a restart, only a run's own keypad remembers.
        keys = buttons_of(interaction.pressed) if interaction.pressed else []
        return frozenset(int(key.label or 0) for key in keys if key.style is discord.ButtonStyle.primary)
    lapsed = held.floor != state.floor or (isinstance(state, Hunt) and interaction.at - held.at > HUNT_PRESS_LASTS)
    return frozenset() if lapsed else held.numbers
