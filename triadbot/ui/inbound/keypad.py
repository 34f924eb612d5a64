"""Number presses. The third makes the call, and pressing one again takes it back."""

from __future__ import annotations

import discord

from triadbot.errors import PlayerError
from triadbot.game.actions import SECOND, Refusal
from triadbot.game.formats import Format, State
from triadbot.game.formats.hunt import Hunt
from triadbot.game.formats.match import Match
from triadbot.game.formats.solo import Run
from triadbot.game.grid import trio_of
from triadbot.play.live import LiveGame
from triadbot.ui.formats.solo import run_buttons
from triadbot.ui.inbound.calls import CallTaker, actions_for
from triadbot.ui.inbound.interaction import Interaction
from triadbot.ui.inbound.refusals import REFUSALS
from triadbot.ui.outbound.boards import Board, Pressed
from triadbot.ui.outbound.post import buttons_of

# A shared keypad does not show what is pressed, so a forgotten press must not spoil a later call.
HUNT_PRESS_LASTS = 15 * SECOND


async def press(
    calls: CallTaker, board: Board, game: LiveGame, interaction: Interaction, deal: int, number: int
) -> None:
    state = game.state
    if isinstance(state, Match):
        _check_turn(state, game.record.seat_of(interaction.user_id), deal)
    numbers = _held(board, state, interaction) ^ {number}
    if len(numbers) == 3:
        await calls.take_interaction(game, interaction, actions_for(game, [trio_of(numbers)], interaction.at), deal)
        return
    board.pressed[interaction.user_id] = Pressed(numbers, state.floor, interaction.at)
    if game.format is Format.DAILY:
        board.private = interaction
    if isinstance(state, Run):
        await interaction.update_buttons(run_buttons(game.record, state, numbers))
    else:
        await interaction.acknowledge()


def _check_turn(match: Match, seat: int | None, deal: int) -> None:
    for refusal, applies in (
        (Refusal.OLD_KEYPAD, deal != match.deals),
        (Refusal.PAUSED, match.paused),
        (Refusal.NO_ROUND, not match.in_round),
        (Refusal.OUT_OF_TURN, seat != match.on_turn),
    ):
        if applies:
            raise PlayerError(REFUSALS[refusal])


def _held(board: Board, state: State, interaction: Interaction) -> frozenset[int]:
    held = board.pressed.get(interaction.user_id)
    if not held:
        # After a restart, only a run's own keypad remembers.
        keys = buttons_of(interaction.pressed) if interaction.pressed else []
        return frozenset(int(key.label or 0) for key in keys if key.style is discord.ButtonStyle.primary)
    lapsed = held.floor != state.floor or (isinstance(state, Hunt) and interaction.at - held.at > HUNT_PRESS_LASTS)
    return frozenset() if lapsed else held.numbers
