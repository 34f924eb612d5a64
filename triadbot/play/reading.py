"""What a typed text means in a game as it stands. Nothing here changes the game."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from triadbot.game.actions import Refusal, RefusedError
from triadbot.game.calls import Call, Calls, Unclear, Word, read_calls
from triadbot.game.near_calls import near_call
from triadbot.game.posts import read_post
from triadbot.play.live import LiveGame

# Most calls are one of a few hundred short texts.
_SHORT = len("hap 10-11-12")
_read_short = lru_cache(maxsize=2048)(read_calls)

_ANY_HAP = ((1, 2, 3),)
_FOR_MATCHES = {(Word.READY,), (Word.PASS,)}


def reading_in(game: LiveGame, user_id: int, text: str, at: int) -> Calls | Unclear | None:
    """None for talk."""
    state, size = game.state, game.state.deck.grid_size
    if state.watches_posts and state.grids_in_play:
        # A list may overtake its own Gyul on the way here.
        return read_post(text, size, may_list=_refusal(game, user_id, _ANY_HAP, at) in (None, Refusal.GYUL_FIRST))
    reading = (_read_short if len(text) <= _SHORT else read_calls)(text, size)
    return None if reading and reading.calls in _FOR_MATCHES and not game.format.is_match else reading


def near_call_in(game: LiveGame, user_id: int, text: str, at: int) -> Calls | Unclear | None:
    """What was probably meant by text that is no call, if its writer may make that call just now."""
    meant = near_call(text, game.state.deck.grid_size)
    return meant if meant and not _refusal(game, user_id, meant.calls or _ANY_HAP, at) else None


def lacks_the_word(game: LiveGame, user_id: int, reading: Calls | Unclear | None) -> bool:
    """In a whole channel bare numbers are more often talk, so they count only from someone who has called."""
    return reading is not None and reading.bare and game.format.is_open and game.record.seat_of(user_id) is None


def _refusal(game: LiveGame, user_id: int, calls: Sequence[Call], at: int) -> Refusal | None:
    seat = game.record.seat_of(user_id)
    first, *_ = game.state.actions_for(calls, seat, at)
    try:
        game.state.apply(replace(first, seat=len(game.record.players) if seat is None else seat))
    except RefusedError as error:
        return error.refusal
    return None
