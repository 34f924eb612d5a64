"""Which game a call is for."""

from __future__ import annotations

from triadbot.errors import PlayerError
from triadbot.language import tr
from triadbot.play.games import Games
from triadbot.play.live import LiveGame
from triadbot.play.lobby import Lobby
from triadbot.store.records import Place


def no_game() -> PlayerError:
    return PlayerError(tr("You have no game here. Start one with `/practice`, `/daily` or `/play`."))


class CallRouter:
    def __init__(self, games: Games, lobby: Lobby) -> None:
        self._games, self._lobby = games, lobby

    def game_here(self, place: Place, user_id: int, *, ready: bool = False) -> LiveGame | None:
        """The person's match, then their own newest run, then the channel's hunt.

        A match that is still waiting comes first only for a call of `ready`.
        """
        own = self._games.live.own_in(place.channel_id, user_id)
        match = next((game for game in own if game.format.is_match), None)
        if match and (ready or not match.state.is_waiting):
            return match
        here = self._games.live.in_channel(place.channel_id)
        shared = (game for game in here if game.format.is_open and game.state.takes_calls)
        return next((game for game in own if game is not match), None) or next(shared, match)

    async def for_command(self, place: Place, user_id: int) -> LiveGame:
        """A command also reaches a Daily from anywhere, being private."""
        if not (game := self.game_here(place, user_id) or await self._lobby.daily_in_play(user_id)):
            raise no_game()
        return game

    async def own_game(self, place: Place, user_id: int) -> LiveGame:
        """For giving up: a hunt is nobody's own."""
        own = self._games.live.own_in(place.channel_id, user_id)
        game = self.game_here(place, user_id)
        if game not in own:
            # From another channel, only a DM may give up a Daily: elsewhere it is more likely a slip.
            game = own[0] if own else await self._lobby.daily_in_play(user_id) if place.is_dm else None
        if not game:
            raise no_game()
        return game

    async def watched(self, place: Place, user_id: int, game_id: int) -> LiveGame | None:
        """The game in a button's id, if it is here or the presser's own. After a restore, ids are used again."""
        if not (game := await self._games.fetch(game_id)):
            return None
        is_own = not game.format.is_open and game.record.seat_of(user_id) is not None
        is_here = game.record.place.channel_id == place.channel_id and not game.format.private
        return game if is_own or is_here else None

    async def pressed(self, place: Place, user_id: int, game_id: int) -> LiveGame:
        """The game in a call button's id, if it is still going and the presser may play in it."""
        game = await self.watched(place, user_id, game_id)
        if not game or game.state.ending:
            raise PlayerError(tr("That game is over."))
        if not game.format.is_open and game.record.seat_of(user_id) is None:
            raise PlayerError(tr("That is someone else's game. Start your own with `/practice` or `/play`."))
        return game
