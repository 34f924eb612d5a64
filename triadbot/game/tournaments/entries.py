"""Joining, checking in, leaving and starting. Each change returns a new Tournament or raises TournamentRefusedError."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from triadbot.game.actions import MINUTE
from triadbot.game.tournaments.standings import knocked_out
from triadbot.game.tournaments.state import (
    BEFORE_THE_START,
    LIVE,
    Entrant,
    Stage,
    Status,
    System,
    Tournament,
    TournamentRefusal,
    TournamentRefusedError,
)
from triadbot.game.tournaments.systems import FEWEST_ENTRANTS, SYSTEMS

CHECK_IN = 10 * MINUTE


def join(tournament: Tournament, person: Entrant, *, by_host: bool = False) -> Tournament:
    """Adds a person to the tournament. During the check-in, this also checks them in.

    Someone who comes back after the start keeps their seed and results. `by_host` says that a host is adding the
    person, which can also bring back a player whom a host removed.
    """
    _check_live(tournament)
    entrant = replace(person, status=Status.JOINED if tournament.stage is Stage.SIGN_UP else Status.CONFIRMED)
    user_id = entrant.user_id or 0
    seed = tournament.seed_of(user_id)
    if seed and tournament.entrant(seed).is_in:
        if tournament.stage is not Stage.CHECK_IN or tournament.entrant(seed).status is Status.CONFIRMED:
            raise TournamentRefusedError(TournamentRefusal.ALREADY_IN)
        return _with_entrant(tournament, seed, entrant)
    if seed and tournament.entrant(seed).status is Status.DROPPED and not by_host:
        raise TournamentRefusedError(TournamentRefusal.DROPPED)
    if tournament.stage in BEFORE_THE_START:
        _check_room(tournament, len(tournament.still_in))
        return replace(tournament, entrants=(*_without(tournament, user_id), entrant))
    if not (seed and by_host) and not takes_back_leavers(tournament):
        raise TournamentRefusedError(TournamentRefusal.STARTED)
    if seed:
        return _with_entrant(tournament, seed, entrant)
    if not takes_newcomers(tournament):
        raise TournamentRefusedError(TournamentRefusal.HALF_PLAYED)
    _check_room(tournament, len(tournament.entrants))
    return replace(tournament, entrants=(*tournament.entrants, entrant))


def takes_back_leavers(tournament: Tournament) -> bool:
    return tournament.system is System.SWISS and tournament.round < (tournament.rounds or 0)


def takes_newcomers(tournament: Tournament) -> bool:
    return tournament.system is System.SWISS and 2 * tournament.round < (tournament.rounds or 0)


def leave(tournament: Tournament, user_id: int) -> Tournament:
    """Takes a person out of the tournament. No result changes, and a match of theirs that is open is left to finish."""
    seed = check_is_in(tournament, user_id)
    if tournament.stage in BEFORE_THE_START:
        return replace(tournament, entrants=_without(tournament, user_id))
    return with_status(tournament, seed, Status.LEFT)


def drop(tournament: Tournament, user_id: int, host_id: int) -> Tournament:
    """Removes the entrant `user_id` on the order of the host `host_id`, even if the entrant has already left.

    A dropped player ranks last, so a host who is competing may drop nobody else once the tournament has started. That
    holds until the host is knocked out. It holds even if the host leaves, since they keep their points and can come
    back.
    """
    _check_live(tournament)
    seed, host = tournament.seed_of(user_id), tournament.seed_of(host_id)
    if not seed or tournament.entrant(seed).status is Status.DROPPED:
        raise TournamentRefusedError(TournamentRefusal.NOT_IN)
    competes = host is not None and host not in knocked_out(tournament)
    is_opponent = any(seed in each.seeds and each.opponent_of(seed) == host for each in tournament.pending)
    if is_opponent or (tournament.stage is Stage.RUNNING and competes and seed != host):
        raise TournamentRefusedError(TournamentRefusal.OWN_RIVAL)
    return with_status(tournament, seed, Status.DROPPED)


def with_status(tournament: Tournament, seed: int, status: Status) -> Tournament:
    return _with_entrant(tournament, seed, replace(tournament.entrant(seed), status=status))


def unconfirmed(tournament: Tournament) -> list[Entrant]:
    return [entrant for entrant in tournament.entrants if entrant.status is Status.JOINED]


def put_off(tournament: Tournament) -> Tournament:
    """Moves a postponed tournament back to sign-up, so that everyone must check in again before the new start."""
    entrants = (replace(each, status=Status.JOINED) if each.is_in else each for each in tournament.entrants)
    return replace(tournament, stage=Stage.SIGN_UP, entrants=tuple(entrants))


def start(tournament: Tournament, rating_of: Mapping[int, float], at: int, *, by_hand: bool) -> Tournament:
    """Starts the tournament, and seeds the entrants by `rating_of`, which maps user ids to ratings.

    `by_hand` means that a host started it. If it starts at its set time instead, anyone who did not check in is left
    out, and it ends at once if too few remain.
    """
    _check_live(tournament)
    if tournament.stage not in BEFORE_THE_START:
        raise TournamentRefusedError(TournamentRefusal.STARTED)
    absent = set(unconfirmed(tournament) if tournament.stage is Stage.CHECK_IN and not by_hand else ())
    field = [entrant for entrant in tournament.entrants if entrant.is_in and entrant not in absent]
    if len(field) < FEWEST_ENTRANTS:
        if by_hand:
            raise TournamentRefusedError(TournamentRefusal.TOO_FEW)
        return replace(tournament, stage=Stage.TOO_FEW, entrants=tuple(field), ended_at=at)
    # The sort is stable, so equal ratings keep their order of joining.
    field.sort(key=lambda entrant: -rating_of[entrant.user_id or 0])
    rounds = tournament.rounds or SYSTEMS[tournament.system].rounds_for(len(field))
    return replace(tournament, stage=Stage.RUNNING, entrants=tuple(field), rounds=rounds)


def cancel(tournament: Tournament, at: int) -> Tournament:
    _check_live(tournament)
    return replace(tournament, stage=Stage.CANCELLED, ended_at=at)


def check_is_in(tournament: Tournament, user_id: int) -> int:
    """Returns the person's seed. Raises TournamentRefusedError if they are not an entrant or the tournament is over."""
    _check_live(tournament)
    seed = tournament.seed_of(user_id)
    if not seed or not tournament.entrant(seed).is_in:
        raise TournamentRefusedError(TournamentRefusal.NOT_IN)
    return seed


def _check_live(tournament: Tournament) -> None:
    if tournament.stage not in LIVE:
        raise TournamentRefusedError(TournamentRefusal.OVER)


def _check_room(tournament: Tournament, taken: int) -> None:
    if taken >= SYSTEMS[tournament.system].most_entrants:
        raise TournamentRefusedError(TournamentRefusal.FULL)


def _without(tournament: Tournament, user_id: int) -> tuple[Entrant, ...]:
    return tuple(entrant for entrant in tournament.entrants if entrant.user_id != user_id)


def _with_entrant(tournament: Tournament, seed: int, entrant: Entrant) -> Tournament:
    return replace(tournament, entrants=(*tournament.entrants[: seed - 1], entrant, *tournament.entrants[seed:]))
