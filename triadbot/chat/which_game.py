"""Holds a typed call that could be for either of two games, and asks which is meant.

Held calls stay in memory only: a button's id would show a Daily's answer to everyone.
"""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from triadbot.chat.calls import Caller
from triadbot.chat.failures import if_possible
from triadbot.chat.interaction import Interaction
from triadbot.chat.post import Button, Post, route
from triadbot.chat.sender import Sender
from triadbot.chat.words import format_name, plain
from triadbot.errors import PlayerError
from triadbot.language import tr
from triadbot.play.display import GoneError, UndeliveredError
from triadbot.play.live import LiveGame
from triadbot.play.routing import CallRouter, last_call
from triadbot.play.settings import Languages

_MOST_QUESTIONS = 2000
_MOST_CALLS = 10


@dataclass(frozen=True, slots=True)
class HeldCall:
    caller: Caller
    text: str
    was_removed: bool


Judge = Callable[[LiveGame, HeldCall], Awaitable[None]]


class WhichGame:
    def __init__(self, router: CallRouter, languages: Languages, sender: Sender, judge: Judge) -> None:
        self._router, self._languages, self._sender, self._judge = router, languages, sender, judge
        self._held: dict[tuple[int, int], list[HeldCall]] = {}
        """By the caller and the new game, oldest first."""

    async def hold(self, call: HeldCall, own: LiveGame, new: LiveGame) -> None:
        """Asks once for each new game. Calls typed before the choice wait with the first."""
        caller = call.caller
        key = caller.user_id, new.id
        if held := self._held.get(key):
            # Whoever types a call again means it once.
            if len(held) < _MOST_CALLS and all(each.text != call.text for each in held):
                held.append(call)
            reminder = tr("Your call is waiting. Press one of the two buttons above to say which game it is for.")
            self._sender.notice(caller.place.channel_id, caller.player, reminder)
            return
        self._held[key] = [call]
        if len(self._held) > _MOST_QUESTIONS:
            del self._held[next(iter(self._held))]
        try:
            await self._sender.send(caller.place.channel_id, _question(caller, own, new), f"which {caller.source_id}")
        except (UndeliveredError, GoneError):
            # The next call asks again.
            self._held.pop(key, None)

    async def choose(self, interaction: Interaction, user_id: int, new_game_id: int, game_id: int) -> None:
        if interaction.user_id != user_id:
            raise PlayerError(tr("That question is for someone else."))
        game = await self._router.pressed(interaction.place, user_id, game_id)
        self._router.note_asking(game, user_id, interaction.at, interaction.raw.id)
        # Otherwise a Gyul could be typed early, the Haps found at leisure, and the early time claimed.
        since = last_call(game, user_id)
        waiting = self._held.pop((user_id, new_game_id), [])
        held = [each for each in waiting if (each.caller.at, each.caller.source_id) > since]
        for each in held:
            await self._judge(game, each)
        with self._languages.in_channel(interaction.place.guild_id):
            chosen = _chosen(plain(interaction.player.name), game, was_held=bool(held))
        with if_possible():
            await interaction.update(Post(chosen))


def _chosen(name: str, game: LiveGame, *, was_held: bool) -> str:
    if was_held:
        return tr("**{name}**: your calls here go to this game: {game}.", name=name, game=format_name(game.format))
    return tr(
        "**{name}**: your calls here go to this game: {game}. Your earlier call was not counted, so make it again.",
        name=name,
        game=format_name(game.format),
    )


def _question(caller: Caller, own: LiveGame, new: LiveGame) -> Post:
    text = tr(
        "**{name}**: a new game has begun here. Which game is your call for? It counts from when you typed it.",
        name=plain(caller.player.name),
    )
    buttons = [Button(format_name(game.format), route("which", caller.user_id, new.id, game.id)) for game in (own, new)]
    return Post(text, buttons=[buttons], silent=True)
