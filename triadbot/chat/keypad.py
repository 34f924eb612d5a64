"""Turns presses of the keypad into calls. The third number makes the call, and a number pressed twice is dropped."""

from __future__ import annotations

import asyncio
from dataclasses import dataclass, replace

import discord

from triadbot.chat.boards import Board, Boards
from triadbot.chat.calls import CallTaker
from triadbot.chat.interaction import Interaction
from triadbot.chat.presenter import Keys
from triadbot.game.actions import SECOND, Action, Refusal, RefusedError
from triadbot.game.calls import Word
from triadbot.game.grid import trio_of
from triadbot.play.games import Games
from triadbot.play.judging import Request, check_keypad
from triadbot.play.live import LiveGame

# A shared keypad does not show which keys are down, so a forgotten press must not spoil a later call.
SHARED_PRESS_LASTS = 15 * SECOND


@dataclass(frozen=True, slots=True)
class Keypad:
    games: Games
    calls: CallTaker
    boards: Boards

    async def press(self, game: LiveGame, interaction: Interaction, deal: int, number: int) -> None:
        if self._shows_newer_board(game, interaction, deal):
            return
        if game.out_of_reach:
            await self.calls.take_interaction(game, interaction)
            return
        await game.announced()
        board = self.boards[game]
        try:
            actions = _actions_for(game, interaction, deal)
        except RefusedError as error:
            await self.calls.refuse_press(game, interaction, error.refusal)
            return
        before = _keys_of(game, board, interaction)
        numbers = before.numbers ^ {number}
        if len(numbers) == 3:
            await self.calls.take_interaction(game, interaction, trio_of(numbers), deal=deal)
            return
        board.keys[interaction.user_id] = replace(before, numbers=numbers, at=interaction.at)
        if game.format.audience.seats_newcomers:
            self._show_when_lapsed(game, board)
        if actions:
            request = Request(actions, interaction.player, interaction.raw.id, reply=interaction, deal=deal)
            if (await self.games.act(game, request)).is_shown:
                return
        await self.games.answer_key(game, interaction)

    async def press_word(self, game: LiveGame, interaction: Interaction, deal: int, word: Word) -> None:
        """Handles the press of a button such as Gyul or Pass.

        In a solo game, Gyul after a number key only clears the numbers, since it was probably pressed by mistake.
        """
        if self._shows_newer_board(game, interaction, deal):
            return
        board = self.boards[game]
        is_alone = not game.format.audience.has_rivals
        if word is Word.GYUL and is_alone and (keys := _keys_of(game, board, interaction)).numbers:
            board.keys[interaction.user_id] = replace(keys, numbers=frozenset(), at=interaction.at)
            await self.games.answer_key(game, interaction)
        else:
            await self.calls.take_interaction(game, interaction, word, deal=deal)

    def _shows_newer_board(self, game: LiveGame, interaction: Interaction, deal: int) -> bool:
        """Shows the current board if a solo player pressed an earlier grid's keypad, and returns whether they did.

        The old keypad may be the only message of the game that they can still see.
        """
        is_old = not game.format.audience.has_rivals and deal != game.state.deals
        if is_old:
            self.games.show(game, interaction, interaction.place)
        return is_old

    def _show_when_lapsed(self, game: LiveGame, board: Board) -> None:
        def lapse() -> None:
            board.lapse_timer = None
            down = {user_id: keys for user_id, keys in board.keys.items() if keys.numbers}
            if down and not game.state.ending:
                board.keys |= {user_id: _lapsed(keys) for user_id, keys in down.items()}
                self.games.show_keys(game)

        if board.lapse_timer:
            board.lapse_timer.cancel()
        board.lapse_timer = asyncio.get_running_loop().call_later(SHARED_PRESS_LASTS / SECOND, lapse)


def _actions_for(game: LiveGame, interaction: Interaction, deal: int) -> list[Action]:
    check_keypad(game.state, deal)
    actions = game.state.actions_for_press(game.record.seat_of(interaction.user_id), interaction.at)
    if interaction.at < game.opens:
        raise RefusedError(Refusal.EARLY)
    return actions


def _keys_of(game: LiveGame, board: Board, interaction: Interaction) -> Keys:
    none = Keys(interaction.player, frozenset(), game.state.floor, interaction.at)
    keys = board.keys.get(interaction.user_id)
    if not keys and interaction.pressed and not game.format.audience.has_rivals:
        # After a restart, the keys that are down are read from the keypad, which lights them for a lone player.
        lit = interaction.pressed.routes(discord.ButtonStyle.primary)
        return replace(none, numbers=frozenset(int(key.rpartition(":")[2]) for key in lit))
    if not keys or keys.floor != game.state.floor:
        return none
    is_old = game.format.audience.seats_newcomers and keys.numbers and interaction.at - keys.at > SHARED_PRESS_LASTS
    return _lapsed(keys) if is_old else keys


def _lapsed(keys: Keys) -> Keys:
    return replace(keys, numbers=frozenset(), lapsed=True)
