"""From round to round: results, corrections and the end. No round begins, and nothing ends, while a match is open."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from triadbot.game.tournaments.entries import with_status
from triadbot.game.tournaments.knockout import goes_on, later_pairings
from triadbot.game.tournaments.state import (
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
from triadbot.game.tournaments.systems import SYSTEMS

_NO_SHOWS = (PairingResult.WALKOVER, PairingResult.NOBODY_CAME)


def advance(tournament: Tournament, at: int) -> Tournament:
    """Settles what needs no game, and goes on until there is a match to wait for, or the end."""
    while tournament.stage is Stage.RUNNING:
        for pairing in tournament.pending:
            if pairing.game_id is None:
                tournament = _settle_without_a_game(tournament, pairing.key)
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
    """Takes in how a pairing now stands: its first result, a referee's correction, or its match being reopened."""
    before = _find(tournament, now.key)
    if before is None or before.seeds != now.seeds or before == now:
        return tournament
    if tournament.system is System.KNOCKOUT and _has_moved_on(tournament, before):
        return tournament
    tournament = _with_pairings(tournament, [now if each is before else each for each in tournament.pairings])
    if tournament.system is System.KNOCKOUT and goes_on(now) != goes_on(before):
        tournament = _mend_bracket(tournament, now)
    if tournament.system is System.SWISS:
        tournament = _withdraw_no_shows(tournament, before, now)
    if tournament.stage is Stage.FINISHED and tournament.pending:
        return replace(tournament, stage=Stage.RUNNING, ended_at=None)
    return tournament


def check_ruling(tournament: Tournament, pairing: Pairing, at: int) -> None:
    """Raises TournamentRefusedError if a referee may no longer change this result."""
    if tournament.is_frozen(at):
        raise TournamentRefusedError(TournamentRefusal.FROZEN)
    if tournament.system is System.KNOCKOUT and _has_moved_on(tournament, pairing):
        raise TournamentRefusedError(TournamentRefusal.NEXT_MATCH_BEGUN)


def _has_moved_on(tournament: Tournament, pairing: Pairing) -> bool:
    return any(each.dealt or (each.game_id and not each.pending) for each in later_pairings(tournament, pairing))


def _new_pairing(round_: int, number: int, pair: Pair) -> Pairing:
    return Pairing(round_, number, *pair, result=PairingResult.BYE if pair[1] is None else PairingResult.PLAYING)


def _settle_without_a_game(tournament: Tournament, key: tuple[int, int]) -> Tournament:
    pairing = _find(tournament, key)
    if pairing is None:
        return tournament
    match [seed for seed in pairing.seeds if tournament.entrant(seed).is_in]:
        case []:
            return record(tournament, replace(pairing, result=PairingResult.NOBODY_CAME))
        case [winner]:
            return record(tournament, replace(pairing, result=PairingResult.WALKOVER, winner=winner))
    return tournament


def _withdraw_no_shows(tournament: Tournament, before: Pairing, now: Pairing) -> Tournament:
    for seed in now.seeds:
        if before.pending and now.result in _NO_SHOWS and seed != now.winner and tournament.entrant(seed).is_in:
            tournament = with_status(tournament, seed, Status.LEFT)
    return tournament


def _mend_bracket(tournament: Tournament, changed: Pairing) -> Tournament:
    """Takes back what followed from a result, and pairs the next match anew if both its players are known."""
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
