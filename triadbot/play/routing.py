"""Decides which game a call is for, and what a typed text means in that game just now."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from weakref import WeakKeyDictionary

from triadbot.errors import PlayerError
from triadbot.game.actions import SECOND, Refusal, RefusedError
from triadbot.game.calls import Call, Calls, Unclear, read_calls
from triadbot.game.formats.format import AnyFormat
from triadbot.game.near_calls import near_call
from triadbot.game.posts import is_only_an_answer, read_post
from triadbot.language import tr
from triadbot.play.games import Games
from triadbot.play.live import LiveGame
from triadbot.store.records import Place

Moment = tuple[int, int]
"""A moment is a time and the id of a message or interaction. The id orders events of the same millisecond."""

_NEVER = (0, 0)
_LATE_GYUL = 5 * SECOND
_REMEMBERED_SECONDS = 30
"""A whole channel's game is remembered for this long after it ends, so that a late Gyul can be matched to it."""

_ANY_HAP = ((1, 2, 3),)


class SpectatorError(PlayerError):
    """Someone has pressed a key of a game in which they may not play."""

    def __init__(self, game: LiveGame, message: str) -> None:
        super().__init__(message)
        self.game = game


def last_call(game: LiveGame, user_id: int) -> Moment:
    """Returns the time and Discord id of a person's last action in a game, or (0, 0) if they have made none."""
    seat = game.record.seat_of(user_id)
    own = (line for line in reversed(game.record.lines) if seat is not None and line.entry.action.seat == seat)
    return next(((line.entry.action.at, line.source[0]) for line in own if line.source), _NEVER)


class CallRouter:
    def __init__(self, games: Games, to_spectators: str) -> None:
        """`to_spectators` is the message for someone who presses a key of another person's game."""
        self._games, self._to_spectators = games, to_spectators
        self._just_ended: set[LiveGame] = set()
        self._asked_for: WeakKeyDictionary[LiveGame, dict[int, Moment]] = WeakKeyDictionary()

    def note_asking(self, game: LiveGame, user_id: int, at: int, source_id: int) -> None:
        """Notes that a person has started a game or asked to see it, so that their calls go to it."""
        self._asked_for.setdefault(game, {})[user_id] = at, source_id

    def game_here(self, place: Place, user_id: int, *, ready: bool = False) -> LiveGame | None:
        """Returns the game that a person's call in this place is for.

        Their match comes first, then the game that they last started, asked for or called in, then the channel's game.
        A match that is still waiting comes first only for a call of `ready`.
        """
        own = self._games.live.own_in(place.channel_id, user_id)
        match = self._games.live.match_in(place.channel_id, user_id)
        if match and (ready or not match.state.is_waiting):
            return match
        games = [*(game for game in own if game is not match), *self._shared(place)]
        if len(games) > 1:
            return max(games, key=lambda game: self._last_attended(game, user_id))
        return next(iter(games), match)

    def newer_game(self, game: LiveGame, place: Place, user_id: int) -> LiveGame | None:
        """Returns a game for the whole channel that began after the person last used their solo `game`, or None."""
        if game.format.audience.has_rivals:
            return None
        newer = (each for each in self._shared(place) if self._begun(each) > self._last_attended(game, user_id))
        return next(newer, None)

    def lost_the_race(self, game: LiveGame, place: Place, user_id: int, at: int) -> AnyFormat | None:
        """Returns the format of a channel's game that ended just before this Gyul, if the Gyul may be meant for it.

        Otherwise it returns None. Such a late Gyul must not fail the person's own solo `game`.
        """
        if game.format.audience.has_rivals:
            return None
        for ended in self._just_ended:
            is_recent = ended.record.place == place and at - ended.record.lines[-1].entry.action.at <= _LATE_GYUL
            attended = max(self._begun(ended), self._last_attended(ended, user_id))
            if is_recent and attended > self._last_attended(game, user_id):
                return ended.format
        return None

    def private_game(self, place: Place, user_id: int) -> LiveGame | None:
        """Returns the person's private game in this channel, if others could read the answers that they type here."""
        own = self._games.live.own_in(place.channel_id, user_id)
        return next((game for game in own if game.is_secret_in(place)), None)

    async def reached_by_command(self, place: Place, user_id: int) -> LiveGame | None:
        """Returns the game that a person's command is for: their game here, or else their private game anywhere.

        A call by command is safe in any channel, since others can't read it.
        """
        return self.game_here(place, user_id) or await self._games.private_game_of(user_id)

    async def to_give_up(self, place: Place, user_id: int) -> LiveGame | None:
        """Returns the game that a person's request to give up is for, or None.

        It is their own game in this channel. From a DM, it may also be their private game elsewhere.
        """
        if own := self._games.live.own_in(place.channel_id, user_id):
            game = self.game_here(place, user_id)
            return game if game in own else own[0]
        # From another channel, only a DM may give up a private game. Elsewhere it is more likely a slip.
        return await self._games.private_game_of(user_id) if place.is_dm else None

    async def watched(self, place: Place, user_id: int, game_id: int) -> LiveGame | None:
        """Returns the game that a button names, if the game is in this channel or is the presser's own.

        The check is needed because after a backup is restored, an old button's id may belong to a different game.
        """
        if not (game := await self._games.fetch(game_id)):
            return None
        is_here = game.record.place.channel_id == place.channel_id and not game.format.audience.follows_player
        return game if is_here or game.is_own(user_id) else None

    async def pressed(self, place: Place, user_id: int, game_id: int) -> LiveGame:
        """Returns the game of a pressed keypad. Raises PlayerError if the game is over, or the person may not play."""
        game = await self.watched(place, user_id, game_id)
        if not game or game.state.ending:
            raise PlayerError(tr("That game is over."))
        if not game.admits(user_id):
            raise SpectatorError(game, tr(self._to_spectators))
        return game

    def _begun(self, game: LiveGame) -> Moment:
        return game.record.started_at, min(self._asked_for.get(game, {}).values(), default=_NEVER)[1]

    def _last_attended(self, game: LiveGame, user_id: int) -> Moment:
        """Returns when a person last started a game, asked for it or called in it."""
        started = self._begun(game) if game.is_own(user_id) else _NEVER
        return max(started, self._asked_for.get(game, {}).get(user_id, _NEVER), last_call(game, user_id))

    def _shared(self, place: Place) -> list[LiveGame]:
        return [game for game in self._games.live.in_channel(place.channel_id) if _takes_anyones_calls(game)]

    async def note_ending(self, game: LiveGame) -> None:
        if _takes_anyones_calls(game):
            self._just_ended.add(game)
            asyncio.get_running_loop().call_later(_REMEMBERED_SECONDS, self._just_ended.discard, game)


def _takes_anyones_calls(game: LiveGame) -> bool:
    return game.format.audience.seats_newcomers and game.state.takes_calls


def reading_in(game: LiveGame, user_id: int, text: str, at: int) -> Calls | Unclear | None:
    """Returns the calls that a typed text makes in this game, or None if the text is only talk."""
    state, size = game.state, game.state.deck.grid_size
    if state.watches_posts and state.grids_in_play:
        # A player's list of Haps may reach the bot before the Gyul that they typed first.
        return read_post(text, size, may_list=_refusal(game, user_id, _ANY_HAP, at) in (None, Refusal.GYUL_FIRST))
    reading = read_calls(text, size)
    return reading if reading and game.format.pace.understands(reading.calls) else None


def near_call_in(game: LiveGame, user_id: int, text: str, at: int, *, among_talk: bool) -> Calls | Unclear | None:
    """Returns the call that a mistyped text probably meant, or None unless its writer may make that call now."""
    if game.record.seat_of(user_id) is None:
        return None
    meant = near_call(text, game.state.deck.grid_size, among_talk=among_talk)
    return meant if meant and not _refusal(game, user_id, meant.calls or _ANY_HAP, at) else None


def is_bystanders_talk(game: LiveGame, user_id: int, text: str, reading: Calls | Unclear) -> bool:
    """Says whether to treat a text as talk because its writer has no seat and it is not clearly a call.

    That is so for bare numbers, and for a stray "hap" in a sentence.
    """
    if game.record.seat_of(user_id) is not None:
        return False
    return reading.bare or (isinstance(reading, Unclear) and not is_only_an_answer(text, game.state.deck.grid_size))


def _refusal(game: LiveGame, user_id: int, calls: Sequence[Call], at: int) -> Refusal | None:
    seat = game.record.seat_of(user_id)
    first, *_ = game.state.actions_for(calls, seat, at)
    try:
        game.state.apply(replace(first, seat=len(game.record.players) if seat is None else seat))
    except RefusedError as error:
        return error.refusal
    return None
