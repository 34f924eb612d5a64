"""Tournaments of any size, past the limit on entrants too, and the work that a change to one brings."""

from dataclasses import replace

from tests.game.tournaments.fields import UNRATED
from triadbot.features.tournaments.export import matches_csv, standings_csv
from triadbot.features.tournaments.messages import announcements
from triadbot.features.tournaments.pages import tournament_page
from triadbot.features.tournaments.records import PairingRecord, TournamentRecord
from triadbot.game.formats.show import SHOW
from triadbot.game.formats.terms import match_terms
from triadbot.game.tournaments import entries, rounds
from triadbot.game.tournaments.state import Entrant, Pairing, PairingResult, Stage, Status, System, Tournament
from triadbot.store.records import Place

SWISS_ROUNDS = 7


def large(system, count):
    """Returns a knockout in its check-in, or a Swiss in its last round with a tenth of its matches unplayed."""
    entrants = tuple(Entrant(seed, f"Player {seed}") for seed in range(1, count + 1))
    state = Tournament(system, Stage.CHECK_IN, entrants=entrants)
    if system is System.SWISS:
        pairings = tuple(
            _swiss_pairing(round_, number, count // 2)
            for round_ in range(1, SWISS_ROUNDS + 1)
            for number in range(count // 2)
        )
        state = Tournament(system, Stage.RUNNING, SWISS_ROUNDS, entrants, pairings, SWISS_ROUNDS)
    stored = {each.key: PairingRecord(1, 1) for each in state.pairings}
    return TournamentRecord("Open", Place(1, 1), 1, match_terms(SHOW), state, pairings=stored)


def _swiss_pairing(round_, number, half):
    pairing = Pairing(round_, number, 1 + number, 1 + half + (number + round_) % half)
    if round_ == SWISS_ROUNDS:
        return pairing
    if number % 10 == 0:
        return replace(pairing, result=PairingResult.NEVER_TOGETHER)
    return replace(pairing, result=PairingResult.PLAYED, winner=pairing.first, dealt=True)


def _start_with_half_absent(record):
    everyone = record.state.entrants
    here = tuple(replace(each, status=Status.CONFIRMED) if each.user_id % 2 else each for each in everyone)
    return rounds.advance(entries.start(replace(record.state, entrants=here), UNRATED, 0, by_hand=False), 0)


def _settle_by_walkovers(record):
    state = entries.start(record.state, UNRATED, 0, by_hand=True)
    gone = tuple(replace(each, status=Status.LEFT) for each in state.entrants)
    return rounds.advance(replace(state, entrants=gone), 0)


WORK = {
    "Starting a knockout": (System.KNOCKOUT, _start_with_half_absent),
    "Settling a whole knockout of leavers": (System.KNOCKOUT, _settle_by_walkovers),
    "Wording a Swiss's message": (System.SWISS, lambda record: (tournament_page(record), announcements(record))),
    "Exporting a Swiss": (System.SWISS, lambda record: (standings_csv(record.state), matches_csv(record.state))),
}
