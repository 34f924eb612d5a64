"""Which game a call is for, and what a typed text means in that game as it stands."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from weakref import WeakKeyDictionary

from triadbot.errors import PlayerError
from triadbot.game.actions import SECOND, Refusal, RefusedError
from triadbot.game.calls import Call, Calls, Unclear, Word, read_calls
from triadbot.game.near_calls import near_call
from triadbot.game.posts import is_only_an_answer, read_post
from triadbot.language import tr
from triadbot.play.games import Games
from triadbot.play.live import LiveGame
from triadbot.store.records import Place

Moment = tuple[int, int]
"""A time, and the id of the message or interaction, which orders those of one millisecond."""

_NEVER = (0, 0)
_LATE_GYUL = 5 * SECOND
_REMEMBERED_SECONDS = 30
"""An ended hunt, since a call may arrive well after it was made."""

# Most calls are one of a few hundred short texts.
_SHORT = len("hap 10-11-12")
_read_short = lru_cache(maxsize=2048)(read_calls)

_ANY_HAP = ((1, 2, 3),)
_FOR_MATCHES = {(Word.READY,), (Word.PASS,)}


class SpectatorError(PlayerError):
    """A press in a game that the presser has no seat in."""

    def __init__(self, game: LiveGame) -> None:
        super().__init__(tr("That is someone else's game. Start your own with `/practice` or `/play`."))
        self.game = game


def no_game() -> PlayerError:
    return PlayerError(tr("You have no game here. Start one with `/practice`, `/daily` or `/play`."))


def last_call(game: LiveGame, user_id: int) -> Moment:
    """When a person last acted in a game."""
    seat = game.record.seat_of(user_id)
    own = (line for line in reversed(game.record.lines) if seat is not None and line.entry.action.seat == seat)
    return next(((line.entry.action.at, line.source[0]) for line in own if line.source), _NEVER)


class CallRouter:
    def __init__(self, games: Games) -> None:
        self._games = games
        self._just_ended: set[LiveGame] = set()
        self._asked_for: WeakKeyDictionary[LiveGame, dict[int, Moment]] = WeakKeyDictionary()

    def note_asking(self, game: LiveGame, user_id: int, at: int, source_id: int) -> None:
        """A person has started a game or asked to see one, so their calls go to it."""
        self._asked_for.setdefault(game, {})[user_id] = at, source_id

    def game_here(self, place: Place, user_id: int, *, ready: bool = False) -> LiveGame | None:
        """The person's match; else the game that they last started, asked for or called in; else the channel's hunt.

        A match that is still waiting comes first only for a call of `ready`.
        """
        own = self._games.live.own_in(place.channel_id, user_id)
        match = next((game for game in own if game.format.is_match), None)
        if match and (ready or not match.state.is_waiting):
            return match
        games = [*(game for game in own if game is not match), *self._shared(place)]
        if len(games) > 1:
            return max(games, key=lambda game: self._last_attended(game, user_id))
        return next(iter(games), match)

    def newer_game(self, game: LiveGame, place: Place, user_id: int) -> LiveGame | None:
        """A game that is open to the person, and has begun since they last attended to their own."""
        if not game.format.is_solo:
            return None
        newer = (each for each in self._shared(place) if self._begun(each) > self._last_attended(game, user_id))
        return next(newer, None)

    def lost_the_race(self, game: LiveGame, place: Place, user_id: int, at: int) -> bool:
        """Whether a Gyul may be meant for a hunt that has just ended, and so must not fail the person's own run."""
        return game.format.is_solo and any(
            hunt.record.place == place
            and at - hunt.record.lines[-1].entry.action.at <= _LATE_GYUL
            and max(self._begun(hunt), self._last_attended(hunt, user_id)) > self._last_attended(game, user_id)
            for hunt in self._just_ended
        )

    def private_game(self, place: Place, user_id: int) -> LiveGame | None:
        """The person's Daily, if what they type in this place could give it away."""
        own = () if place.is_dm else self._games.live.own_in(place.channel_id, user_id)
        return next((game for game in own if game.format.private), None)

    async def for_command(self, place: Place, user_id: int) -> LiveGame:
        """A command also reaches a Daily from anywhere, being private."""
        if not (game := self.game_here(place, user_id) or await self._games.private_game_of(user_id)):
            raise no_game()
        return game

    async def own_game(self, place: Place, user_id: int) -> LiveGame:
        """For giving up: a hunt is nobody's own."""
        own = self._games.live.own_in(place.channel_id, user_id)
        game = self.game_here(place, user_id)
        if game not in own:
            # From another channel, only a DM may give up a Daily: elsewhere it is more likely a slip.
            game = own[0] if own else await self._games.private_game_of(user_id) if place.is_dm else None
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
            raise SpectatorError(game)
        return game

    def _begun(self, game: LiveGame) -> Moment:
        return game.record.started_at, min(self._asked_for.get(game, {}).values(), default=_NEVER)[1]

    def _last_attended(self, game: LiveGame, user_id: int) -> Moment:
        """When a person last started a game, asked for it or called in it."""
        started = _NEVER if game.format.is_open else self._begun(game)
        return max(started, self._asked_for.get(game, {}).get(user_id, _NEVER), last_call(game, user_id))

    def _shared(self, place: Place) -> list[LiveGame]:
        here = self._games.live.in_channel(place.channel_id)
        return [game for game in here if game.format.is_open and game.state.takes_calls]

    async def note_ending(self, game: LiveGame) -> None:
        if game.format.is_open and game.state.takes_calls:
            self._just_ended.add(game)
            asyncio.get_running_loop().call_later(_REMEMBERED_SECONDS, self._just_ended.discard, game)


def reading_in(game: LiveGame, user_id: int, text: str, at: int) -> Calls | Unclear | None:
    """None for talk."""
    state, size = game.state, game.state.deck.grid_size
    if state.watches_posts and state.grids_in_play:
        # A list may overtake its own Gyul on the way here.
        return read_post(text, size, may_list=_refusal(game, user_id, _ANY_HAP, at) in (None, Refusal.GYUL_FIRST))
    reading = (_read_short if len(text) <= _SHORT else read_calls)(text, size)
    return None if reading and reading.calls in _FOR_MATCHES and not game.format.is_match else reading


def near_call_in(game: LiveGame, user_id: int, text: str, at: int, *, among_talk: bool) -> Calls | Unclear | None:
    """What was probably meant by text that is no call, if its writer is playing and may make that call just now."""
    if game.record.seat_of(user_id) is None:
        return None
    meant = near_call(text, game.state.deck.grid_size, among_talk=among_talk)
    return meant if meant and not _refusal(game, user_id, meant.calls or _ANY_HAP, at) else None


def is_bystanders_talk(game: LiveGame, user_id: int, text: str, reading: Calls | Unclear) -> bool:
    """From someone who has not called in a hunt, bare numbers and a stray "hap" are more often talk than calls."""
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
