"""Turns presses of the keypad into calls. The third number calls a Hap, and pressing a number again unselects it."""

from __future__ import annotations

import asyncio
from dataclasses import dataclass, replace

import discord

from triadbot.chat.boards import Boards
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


class Keypads:
    """Gives each game its keypad handler: one for a run, one for a match, and one for a whole channel's game."""

    def __init__(self, games: Games, calls: CallTaker, boards: Boards) -> None:
        self._solo, self._shared = SoloKeypad(games, calls, boards), SharedKeypad(games, calls, boards)
        self._match = Keypad(games, calls, boards)

    def __getitem__(self, game: LiveGame) -> Keypad:
        if game.format.audience.seats_newcomers:
            return self._shared
        return self._match if game.format.audience.has_rivals else self._solo


@dataclass(frozen=True)
class Keypad:
    """Handles presses on a match's keypad, and is the base class of `SoloKeypad` and `SharedKeypad`."""

    games: Games
    calls: CallTaker
    boards: Boards

    async def press(self, game: LiveGame, interaction: Interaction, deal: int, number: int) -> None:
        if game.out_of_reach:
            await self.calls.take_interaction(game, interaction)
            return
        await game.announced()
        try:
            actions = _actions_for(game, interaction, deal)
        except RefusedError as error:
            await self.calls.refuse_press(game, interaction, error.refusal)
            return
        before = self._keys_of(game, interaction)
        numbers = before.numbers ^ {number}
        if len(numbers) == 3:
            await self.calls.take_interaction(game, interaction, trio_of(numbers), deal=deal)
            return
        self._set_keys(game, interaction, replace(before, numbers=numbers, at=interaction.at))
        if actions:
            request = Request(actions, interaction.player, interaction.raw.id, reply=interaction, deal=deal)
            if (await self.games.act(game, request)).is_shown:
                return
        await self.games.answer_key(game, interaction)

    async def press_word(self, game: LiveGame, interaction: Interaction, deal: int, word: Word) -> None:
        """Handles the press of a button such as Gyul or Pass."""
        await self.calls.take_interaction(game, interaction, word, deal=deal)

    def _keys_of(self, game: LiveGame, interaction: Interaction) -> Keys:
        """Returns the numbers that the person has pressed so far toward their call."""
        keys = self.boards[game].keys.get(interaction.user_id)
        if keys and keys.floor == game.state.floor:
            return keys
        return Keys(interaction.player, frozenset(), game.state.floor, interaction.at)

    def _set_keys(self, game: LiveGame, interaction: Interaction, keys: Keys) -> None:
        self.boards[game].keys[interaction.user_id] = keys


class SoloKeypad(Keypad):
    """Handles presses on a run's keypad, where the numbers pressed so far are highlighted.

    A press on an earlier grid's keypad shows the current board, since the old keypad may be the only message of the
    game that the player can still see.
    """

    async def press(self, game: LiveGame, interaction: Interaction, deal: int, number: int) -> None:
        if deal != game.state.deals:
            self.games.show(game, interaction, interaction.place)
        else:
            await super().press(game, interaction, deal, number)

    async def press_word(self, game: LiveGame, interaction: Interaction, deal: int, word: Word) -> None:
        if deal != game.state.deals:
            self.games.show(game, interaction, interaction.place)
        elif word is Word.GYUL and (keys := self._keys_of(game, interaction)).numbers:
            # Gyul after a number key only clears the numbers, since it was probably pressed by mistake.
            self._set_keys(game, interaction, replace(keys, numbers=frozenset(), at=interaction.at))
            await self.games.answer_key(game, interaction)
        else:
            await super().press_word(game, interaction, deal, word)

    def _keys_of(self, game: LiveGame, interaction: Interaction) -> Keys:
        keys = super()._keys_of(game, interaction)
        if interaction.user_id in self.boards[game].keys or not interaction.pressed:
            return keys
        # After a restart, the keys that are down are read from the keypad itself.
        lit = interaction.pressed.routes(discord.ButtonStyle.primary)
        return replace(keys, numbers=frozenset(int(key.rpartition(":")[2]) for key in lit))


class SharedKeypad(Keypad):
    """Handles presses in a whole channel's game, and clears a person's numbers if they pause for too long."""

    def _keys_of(self, game: LiveGame, interaction: Interaction) -> Keys:
        keys = super()._keys_of(game, interaction)
        return _lapsed(keys) if keys.numbers and interaction.at - keys.at > SHARED_PRESS_LASTS else keys

    def _set_keys(self, game: LiveGame, interaction: Interaction, keys: Keys) -> None:
        super()._set_keys(game, interaction, keys)
        board = self.boards[game]
        if board.lapse_timer:
            board.lapse_timer.cancel()
        board.lapse_timer = asyncio.get_running_loop().call_later(SHARED_PRESS_LASTS / SECOND, self._lapse, game)

    def _lapse(self, game: LiveGame) -> None:
        board = self.boards[game]
        board.lapse_timer = None
        lapsed = {user_id: _lapsed(keys) for user_id, keys in board.keys.items() if keys.numbers}
        if lapsed and not game.state.ending:
            board.keys |= lapsed
            self.games.show_keys(game)


def _actions_for(game: LiveGame, interaction: Interaction, deal: int) -> list[Action]:
    check_keypad(game.state, deal)
    actions = game.state.actions_for_press(game.record.seat_of(interaction.user_id), interaction.at)
    if interaction.at < game.opens:
        raise RefusedError(Refusal.EARLY)
    return actions


def _lapsed(keys: Keys) -> Keys:
    return replace(keys, numbers=frozenset(), lapsed=True)
