"""What a typed text means in a game as it stands. Nothing here changes the game."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from triadbot.game.actions import Refusal, RefusedError
from triadbot.game.calls import Call, Calls, Unclear, Word, read_calls
from triadbot.game.near_calls import near_call
from triadbot.game.posts import is_only_an_answer, read_post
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
