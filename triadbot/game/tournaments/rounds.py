"""Moves a tournament from round to round, and records results and corrections.

While a match is open, no new round begins and the tournament does not end.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from triadbot.game.tournaments.entries import with_status
from triadbot.game.tournaments.state import (
    BEFORE_THE_START,
    Pair,
    Pairing,
    PairingResult,
    Stage,
    Status,
    System,
    Tournament,
    TournamentRefusal,
    TournamentRefusedError,
)
from triadbot.game.tournaments.systems import SYSTEMS, first_round, goes_on, later_pairings

_NO_SHOWS = (PairingResult.WALKOVER, PairingResult.NOBODY_CAME)


def advance(tournament: Tournament, at: int) -> Tournament:
    """Settles byes and walkovers and pairs new rounds, until a match has to be played or the tournament is over."""
    while tournament.stage is Stage.RUNNING:
        tournament = _settle_without_games(tournament)
        if tournament.pending:
            break
        pairs = SYSTEMS[tournament.system].pair(tournament) if tournament.round < (tournament.rounds or 0) else []
        if not pairs:
            return replace(tournament, stage=Stage.FINISHED, ended_at=at)
        round_ = tournament.round + 1
        pairings = (_new_pairing(round_, number, pair) for number, pair in enumerate(pairs))
        tournament = replace(tournament, round=round_, pairings=(*tournament.pairings, *pairings))
    return tournament


def record(tournament: Tournament, now: Pairing) -> Tournament:
    """Returns the tournament with a pairing's result updated. `now` is the pairing as it now stands.

    The change may be a first result, a referee's correction, or the reopening of the match.
    """
    before = _find(tournament, now.key)
    if before is None or before.seeds != now.seeds or before == replace(now, favoured=before.favoured):
        return tournament
    if tournament.system is System.KNOCKOUT:
        if _has_moved_on(tournament, before):
            return tournament
        now = _in_a_knockout(tournament, now)
    tournament = _with_pairings(tournament, [now if each is before else each for each in tournament.pairings])
    if tournament.system is System.KNOCKOUT and goes_on(now) != goes_on(before):
        tournament = _mend_bracket(tournament, now)
    if tournament.system is System.SWISS:
        tournament = _follow_no_shows(tournament, before, now)
    if tournament.stage is Stage.FINISHED and tournament.pending:
        return replace(tournament, stage=Stage.RUNNING, ended_at=None)
    return tournament


def check_ruling(tournament: Tournament, game_id: int, at: int) -> None:
    """Raises TournamentRefusedError if a referee may no longer change this game's result."""
    if not (pairing := tournament.pairing_of_game(game_id)):
        return
    if tournament.is_frozen(at):
        raise TournamentRefusedError(TournamentRefusal.FROZEN)
    if tournament.system is System.KNOCKOUT and _has_moved_on(tournament, pairing):
        raise TournamentRefusedError(TournamentRefusal.NEXT_MATCH_BEGUN)
    if game_id == pairing.void_game_id and _has_begun(pairing):
        raise TournamentRefusedError(TournamentRefusal.REPLAY_BEGUN)


def missed_matches(tournament: Tournament) -> dict[int, Pairing]:
    """Maps each seed who was withdrawn from a Swiss for not turning up to the pairing that they missed."""
    latest = {seed: pairing for pairing in tournament.pairings for seed in pairing.seeds}
    return {seed: each for seed, each in latest.items() if tournament.entrant(seed).status is Status.WITHDRAWN}


def matches_ahead(tournament: Tournament) -> int:
    """Returns the most matches that the next round can have, if nobody else joins."""
    players, is_knockout = len(tournament.still_in), tournament.system is System.KNOCKOUT
    if tournament.stage in BEFORE_THE_START:
        if is_knockout and players > 1:
            return sum(second is not None for _, second in first_round(players))
        return players // 2
    rounds_left = (tournament.rounds or 0) - tournament.round
    if tournament.stage is not Stage.RUNNING or not rounds_left:
        return 0
    return 1 << (rounds_left - 1) if is_knockout else players // 2


def _has_begun(pairing: Pairing) -> bool:
    return pairing.dealt or bool(pairing.game_id and not pairing.pending)


def _has_moved_on(tournament: Tournament, pairing: Pairing) -> bool:
    """Whether a later knockout match that depends on this pairing's result has begun."""
    return any(map(_has_begun, later_pairings(tournament, pairing)))


def _new_pairing(round_: int, number: int, pair: Pair) -> Pairing:
    return Pairing(round_, number, *pair, result=PairingResult.BYE if pair[1] is None else PairingResult.PLAYING)


def _settle_without_games(tournament: Tournament) -> Tournament:
    """Settles each pairing whose match has not opened and whose players are not both still in the tournament.

    A player who is still in wins by walkover.
    """
    # A correction can reopen an earlier round, whose results must be carried up the bracket one at a time.
    for round_ in range(1, tournament.round):
        for pairing in [each for each in tournament.pending if each.round == round_]:
            tournament = record(tournament, _without_a_game(tournament, pairing))
    return replace(tournament, pairings=tuple(_without_a_game(tournament, each) for each in tournament.pairings))


def _without_a_game(tournament: Tournament, pairing: Pairing) -> Pairing:
    if pairing.pending and pairing.game_id is None:
        match [seed for seed in pairing.seeds if tournament.entrant(seed).is_in]:
            case []:
                return replace(pairing, result=PairingResult.NOBODY_CAME, favoured=_not_dropped(tournament, pairing))
            case [winner]:
                return replace(pairing, result=PairingResult.WALKOVER, winner=winner)
    return pairing


def _in_a_knockout(tournament: Tournament, pairing: Pairing) -> Pairing:
    """Adjusts a result for a knockout: a dropped player's opponent always advances, and a void match is replayed."""
    if not pairing.pending and any(map(tournament.is_dropped, pairing.seeds)):
        return replace(pairing, favoured=_not_dropped(tournament, pairing))
    if pairing.result is PairingResult.VOID:
        return Pairing(pairing.round, pairing.number, pairing.first, pairing.second, void_game_id=pairing.game_id)
    return pairing


def _not_dropped(tournament: Tournament, pairing: Pairing) -> int | None:
    """Returns the seed who was not dropped, if exactly one of the pairing's two players was dropped, or else None."""
    kept = [seed for seed in pairing.seeds if not tournament.is_dropped(seed)]
    return kept[0] if len(kept) == 1 else None


def _follow_no_shows(tournament: Tournament, before: Pairing, now: Pairing) -> Tournament:
    """Withdraws from a Swiss each player who did not turn up for this match, or undoes that if a ruling changed it."""
    missed = missed_matches(tournament) if now.result not in _NO_SHOWS else {}
    for seed in now.seeds:
        if before.pending and now.result in _NO_SHOWS and seed != now.winner and tournament.entrant(seed).is_in:
            tournament = with_status(tournament, seed, Status.WITHDRAWN)
        elif missed.get(seed) == now:
            tournament = with_status(tournament, seed, Status.CONFIRMED)
    return tournament


def _mend_bracket(tournament: Tournament, changed: Pairing) -> Tournament:
    """Removes the knockout pairings that depended on a changed result.

    The next round's match is paired again if both of its players are known.
    """
    stale = list(later_pairings(tournament, changed))
    pairings = [each for each in tournament.pairings if each not in stale]
    feeders = [_find(tournament, (changed.round, number)) for number in (changed.number & ~1, changed.number | 1)]
    first, second = (goes_on(each) if each else None for each in feeders)
    if changed.round < tournament.round and first and second:
        pairings.append(Pairing(changed.round + 1, changed.number // 2, first, second))
    return _with_pairings(tournament, pairings)


def _find(tournament: Tournament, key: tuple[int, int]) -> Pairing | None:
    return next((each for each in tournament.pairings if each.key == key), None)


def _with_pairings(tournament: Tournament, pairings: Iterable[Pairing]) -> Tournament:
    return replace(tournament, pairings=tuple(sorted(pairings, key=lambda each: each.key)))
