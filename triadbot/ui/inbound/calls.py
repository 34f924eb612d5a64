"""Where calls come in, typed or by command or button. It finds their game, and says why one did not count."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from triadbot.errors import PlayerError
from triadbot.game.actions import Action, Kind, Refusal
from triadbot.game.calls import Call, Calls, Word, read_calls
from triadbot.game.formats import Format
from triadbot.game.formats.match import Match, Phase
from triadbot.play.clock import Clock
from triadbot.play.display import UndeliveredError
from triadbot.play.games import Games
from triadbot.play.judging import Judgement, Request
from triadbot.play.limits import CALLS_A_MINUTE, PerMinute
from triadbot.play.live import LiveGame
from triadbot.play.lobby import Lobby
from triadbot.store.records import NO_SERVER, Place, Player
from triadbot.ui.formats.deathmatch import list_line
from triadbot.ui.inbound.interaction import Interaction
from triadbot.ui.inbound.refusals import NO_GAME, REFUSALS
from triadbot.ui.outbound.boards import Boards, Pressed
from triadbot.ui.outbound.post import Post
from triadbot.ui.outbound.private import PrivateReplies
from triadbot.ui.outbound.sender import Sender
from triadbot.ui.words import lines, plain


@dataclass(frozen=True, slots=True)
class Caller:
    user_id: int
    player: Player
    place: Place
    source_id: int
    at: int
    interaction: Interaction | None = None

    @classmethod
    def of(cls, interaction: Interaction) -> Caller:
        return cls(
            interaction.user_id, interaction.player, interaction.place, interaction.raw.id, interaction.at, interaction
        )


def actions_for(game: LiveGame, calls: Sequence[Call], at: int) -> list[Action]:
    trios = tuple(call for call in calls if not isinstance(call, Word))
    if game.format is Format.DEATHMATCH:
        words = [Action(Kind(call), at) for call in dict.fromkeys(calls) if isinstance(call, Word)]
        return [*words, Action(Kind.LIST, at, trios=trios)] if trios else words
    return [Action(Kind(call), at) if isinstance(call, Word) else Action(Kind.HAP, at, trios=(call,)) for call in calls]


class CallTaker:
    def __init__(
        self, games: Games, lobby: Lobby, clock: Clock, boards: Boards, sender: Sender, private: PrivateReplies
    ) -> None:
        self._games, self._lobby, self._boards, self._sender, self._private = games, lobby, boards, sender, private
        self.calls_a_minute = PerMinute(clock, CALLS_A_MINUTE, "calls")

    def game_here(self, place: Place, user_id: int, text: str = "") -> LiveGame | None:
        """Where a call goes: to the person's match, then to their own newest run, then to the channel's hunt."""
        own = self._games.live.own_in(place.channel_id, user_id)
        match = next((game for game in own if game.format.is_match), None)
        if match and not (_is_waiting(match) and read_calls(text, 12) != Calls((Word.READY,), bare=False)):
            return match
        others = [game for game in own if game is not match] or self._games.live.in_channel(
            place.channel_id, Format.HUNT
        )
        return next(iter(others), match)

    async def game_for(self, interaction: Interaction, text: str = "") -> LiveGame:
        """For a command, which also reaches a Daily from anywhere, being private."""
        game = self.game_here(interaction.place, interaction.user_id, text) or await self._lobby.daily_in_play(
            interaction.user_id
        )
        if not game:
            raise PlayerError(NO_GAME)
        return game

    async def own_game(self, interaction: Interaction) -> LiveGame:
        """For giving up: a hunt is nobody's own."""
        own = self._games.live.own_in(interaction.place.channel_id, interaction.user_id)
        game = self.game_here(interaction.place, interaction.user_id)
        if game not in own:
            # From another channel, only a DM may give up a Daily: elsewhere it is more likely a slip.
            in_dm = interaction.place.guild_id == NO_SERVER
            game = own[0] if own else await self._lobby.daily_in_play(interaction.user_id) if in_dm else None
        if not game:
            raise PlayerError(NO_GAME)
        return game

    async def pressed_game(self, interaction: Interaction, game_id: str) -> LiveGame:
        """The game in a button's id, if it is still going and the presser may play in it."""
        game = await self._games.fetch(int(game_id))
        if not game or game.state.ending:
            raise PlayerError(REFUSALS[Refusal.OVER])
        if not game.format.is_open and game.record.seat_of(interaction.user_id) is None:
            raise PlayerError("That is someone else's game. Start your own with `/practice` or `/play`.")
        return game

    async def take(
        self, game: LiveGame, caller: Caller, actions: Sequence[Action], deal: int | None = None
    ) -> Judgement:
        """Raises StoreError if the actions could not be recorded."""
        board = self._boards[game]
        board.pressed[caller.user_id] = Pressed(frozenset(), 0, caller.at)
        if game.format is Format.DAILY and caller.interaction:
            board.private = caller.interaction
        request = Request(
            actions, caller.player, caller.source_id, place=caller.place, reply=caller.interaction, deal=deal
        )
        return await self._games.act(game, request)

    async def take_interaction(
        self, game: LiveGame, interaction: Interaction, actions: Sequence[Action], deal: int | None = None
    ) -> None:
        """Takes actions that came by command, button or form, and sees that it is answered."""
        self.calls_a_minute.spend(interaction.user_id)
        judgement = await self.take(game, Caller.of(interaction), actions, deal)
        if judgement.news:
            return
        if judgement.refusal:
            raise PlayerError(REFUSALS[judgement.refusal])
        if not judgement.lines or interaction.pressed:
            await interaction.acknowledge()
            return
        # A Death Match's race is not announced until it is settled, but every Gyul and list in it is public.
        name = plain(interaction.player.name)
        told = [list_line(name, each) if each.trios else f"{name} calls **Gyul**" for each in actions]
        await self._sender.send(interaction.place.channel_id, Post(lines(*told)), interaction=interaction)

    async def notice(self, game: LiveGame, caller: Caller, text: str) -> None:
        """A short reply to something typed, as private as the game is."""
        if game.format is not Format.DAILY or caller.place.guild_id == NO_SERVER:
            self._sender.notice(caller.place.channel_id, caller.player, text)
        elif self._sender.may_notice(caller.user_id):
            with suppress(UndeliveredError):
                await self._private.send(game, caller.place, Post(text))


def _is_waiting(game: LiveGame) -> bool:
    return isinstance(game.state, Match) and game.state.phase in (Phase.PREPARATION, Phase.READY)
