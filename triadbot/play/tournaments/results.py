"""A match's result, as a tournament takes it in."""

from __future__ import annotations

from dataclasses import replace
from functools import reduce

from triadbot.game.actions import Ending
from triadbot.game.formats.match import SEATS, Match
from triadbot.game.tournaments import rounds, systems
from triadbot.game.tournaments.state import Pairing, PairingResult, System, Tournament
from triadbot.play.clock import Clock
from triadbot.play.games import Games
from triadbot.play.live import LiveGame
from triadbot.play.tournaments.changes import Changes
from triadbot.store import tournament_lists
from triadbot.store.database import Database

_RESULTS = {
    None: PairingResult.PLAYING,
    Ending.PLAYED_OUT: PairingResult.PLAYED,
    Ending.RESIGNED: PairingResult.PLAYED,
    Ending.AWARDED: PairingResult.AWARDED,
    Ending.WALKOVER: PairingResult.WALKOVER,
    Ending.NEVER_MET: PairingResult.NEVER_TOGETHER,
    Ending.VOID: PairingResult.VOID,
}


class MatchResults:
    def __init__(self, db: Database, clock: Clock, games: Games, changes: Changes) -> None:
        self._db, self._clock, self._games, self._changes = db, clock, games, changes

    async def hear(self, game: LiveGame) -> None:
        """After a game's ending, or a ruling on it."""
        if tournament_id := await self._tournament_of(game):
            games = [*await self._following(tournament_id, game), game]
            await self._changes.to_state(tournament_id, lambda state: reduce(_take_in, games, state))

    async def check_ruling(self, game: LiveGame) -> None:
        """Raises TournamentRefusedError if the game's tournament has gone too far for its result to change."""
        if game.state.ending and (tournament_id := await self._tournament_of(game)):
            following = await self._following(tournament_id, game)
            state = reduce(_take_in, following, (await self._changes.load(tournament_id)).state)
            rounds.check_ruling(state, game.id, self._clock.now())

    async def _tournament_of(self, game: LiveGame) -> int | None:
        return await self._db.read(tournament_lists.of_game, game.id) if game.format.is_match else None

    async def _following(self, tournament_id: int, game: LiveGame) -> list[LiveGame]:
        """The open match that a knockout's result or void has led to. Nothing else tells that it has begun."""
        state = (await self._changes.load(tournament_id)).state
        pairing = state.pairing_of_game(game.id)
        if not pairing or state.system is not System.KNOCKOUT:
            return []
        onward = (pairing, *systems.later_pairings(state, pairing))
        found = [await self._games.fetch(each.game_id) for each in onward if each.pending and each.game_id]
        return [each for each in found if each and each is not game]


def _take_in(state: Tournament, game: LiveGame) -> Tournament:
    pairing = state.pairing_of_game(game.id)
    if pairing and pairing.void_game_id == game.id:
        if game.state.ending is Ending.VOID:
            return state
        # The void has been overruled, so the match that was to replace it is called off.
        pairing = replace(pairing, game_id=game.id, void_game_id=None)
    return rounds.record(state, _as_it_stands(pairing, game)) if pairing else state


def _as_it_stands(pairing: Pairing, game: LiveGame) -> Pairing:
    """A pairing's first player has its match's first seat."""
    match = game.state
    if not isinstance(match, Match):
        return pairing
    result = _RESULTS.get(match.ending, PairingResult.ABANDONED)
    if match.ending is Ending.IDLE and not match.deals:
        result = PairingResult.NOBODY_CAME
    elif result is PairingResult.PLAYED and match.winner is None:
        result = PairingResult.DRAW
    first, second = map(match.hours_ready, SEATS)
    keener = pairing.seeds[second > first] if result is PairingResult.NEVER_TOGETHER and first != second else None
    winner = None if match.winner is None else pairing.seeds[match.winner]
    return replace(pairing, result=result, winner=winner, favoured=keener, dealt=bool(match.deals))
