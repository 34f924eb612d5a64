"""A tournament's matches: opening them from its pairings, and taking in their results."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial, reduce

from triadbot.errors import PlayerError
from triadbot.features.matches.opening import Matches, Venue
from triadbot.features.tournaments import queries, records
from triadbot.features.tournaments.organiser import Changes
from triadbot.features.tournaments.queries import NoLongerPairedError
from triadbot.features.tournaments.records import TournamentRecord
from triadbot.game.actions import DAY, MINUTE, Action, Ending, Kind
from triadbot.game.formats.match import SEATS, Match
from triadbot.game.formats.terms import Terms
from triadbot.game.tournaments import entries, rounds, systems
from triadbot.game.tournaments.state import Pairing, PairingResult, Stage, System, Tournament, TournamentRefusedError
from triadbot.language import tr
from triadbot.play.clock import Clock
from triadbot.play.display import GoneError
from triadbot.play.games import Games
from triadbot.play.judging import Request
from triadbot.play.live import LiveGame
from triadbot.play.settings import Languages
from triadbot.store.agenda import Item
from triadbot.store.database import Database
from triadbot.store.records import Place, Player

log = logging.getLogger(__name__)

GIVE_UP_AFTER = DAY

_RESULTS = {
    None: PairingResult.PLAYING,
    Ending.PLAYED_OUT: PairingResult.PLAYED,
    Ending.RESIGNED: PairingResult.PLAYED,
    Ending.AWARDED: PairingResult.AWARDED,
    Ending.WALKOVER: PairingResult.WALKOVER,
    Ending.NEVER_MET: PairingResult.NEVER_TOGETHER,
    Ending.VOID: PairingResult.VOID,
}


@dataclass(frozen=True, slots=True)
class TournamentMatches:
    db: Database
    clock: Clock
    games: Games
    matches: Matches
    languages: Languages
    changes: Changes
    check_channel: Callable[[Place], None]
    """Raises GoneError if the bot can't play there."""
    tell_why_held_up: Callable[[int, str], Awaitable[None]]
    """Gets a tournament's id, and the reason why one of its matches can't open."""
    _shut_out_since: dict[int, int] = field(default_factory=dict)
    """By tournament. It is not stored, so that the bot's own downtime never counts toward giving up."""

    async def follow_pairings(self, item: Item) -> int | None:
        # A deletion changes what is stored without moving the tournament on.
        await self.changes.to_state(int(item.key), lambda state: state)
        record = await self.changes.load(int(item.key))
        pending = record.state.pending if record.state.stage is Stage.RUNNING else []
        for pairing in pending:
            await self._follow(record, pairing)
        shut_out_since = self._shut_out_since.pop(record.id, self.clock.now())
        try:
            reasons = await self._open_all(record, [pairing for pairing in pending if not pairing.game_id])
        except GoneError as error:
            return await self._wait_for_the_channel(record, shut_out_since, error)
        for reason in reasons:
            await self.tell_why_held_up(record.id, reason)
        return self.clock.now() + MINUTE if reasons else None

    async def call_off(self, item: Item) -> None:
        if game := await self.games.fetch(int(item.key)):
            await self.games.order(game, Kind.ABANDON)

    async def _open_all(self, record: TournamentRecord, pairings: list[Pairing]) -> list[str]:
        """Returns why any match could not open, such as that one of its players can't see the channel."""
        if pairings:
            self.check_channel(record.place)
        with self.languages.in_channel(record.place.guild_id):
            errors = await asyncio.gather(*(self._open(record, each) for each in pairings), return_exceptions=True)
        for error in filter(None, errors):
            if not isinstance(error, PlayerError):
                raise error
        return list(dict.fromkeys(map(str, filter(None, errors))))

    async def _open(self, record: TournamentRecord, pairing: Pairing) -> None:
        people = map(record.state.entrant, pairing.seeds)
        players = [Player(each.user_id, each.name, username=each.username) for each in people]
        terms, stored = _terms(record, pairing), record.pairings[pairing.key]
        if stored.channel_id:
            venue = Venue(replace(record.place, channel_id=stored.channel_id), first_post_id=stored.message_id)
        else:
            venue = await self.matches.venue(terms, players, record.place)
            stored = replace(stored, channel_id=venue.place.channel_id, message_id=venue.first_post_id)
            await self.db.write(records.note_venue, stored)
        link = partial(queries.link, pairing_id=stored.id, now=self.clock.now())
        with suppress(NoLongerPairedError):
            await self.matches.open(terms, players, record.place, venue=venue, link=link)

    async def _follow(self, record: TournamentRecord, pairing: Pairing) -> None:
        """A leaver's match that has begun is played out, and a dropped player's is lost."""
        left = [seat for seat, seed in enumerate(pairing.seeds) if not record.state.entrant(seed).is_in]
        game = await self.games.fetch(pairing.game_id) if pairing.game_id and (left or record.extension) else None
        if not game or game.state.ending:
            return
        now, action = self.clock.now(), None
        dropped = [seat for seat in left if record.state.is_dropped(pairing.seeds[seat])]
        if game.state.deals:
            if dropped:
                action = Action(Kind.AWARD, now, 1 - dropped[0]) if len(dropped) == 1 else Action(Kind.ABANDON, now)
        elif left:
            action = Action(Kind.RESIGN, now, left[0]) if len(left) == 1 else Action(Kind.ABANDON, now)
        elif millis := _extension_owed(record, game):
            action = Action(Kind.EXTEND, now, number=millis)
        if action:
            await self.games.act(game, Request([action]))

    async def _wait_for_the_channel(self, record: TournamentRecord, since: int, why: GoneError) -> int | None:
        """An admin may give a permission back, and until then nobody loses a match that could not be played."""
        now = self.clock.now()
        if now - since < GIVE_UP_AFTER:
            self._shut_out_since[record.id] = since
            return now + MINUTE
        log.warning("Tournament %d is cancelled: %s", record.id, why)
        with suppress(TournamentRefusedError):
            await self.changes.to_state(record.id, lambda state: entries.cancel(state, now))
        return None


async def deadlines(games: Games, record: TournamentRecord) -> dict[Pairing, int]:
    """With `hours`, when each waiting match closes. Only the match knows, as downtime or a pause adds time."""
    found = {}
    for pairing in record.state.pending if record.hours and record.state.stage is Stage.RUNNING else ():
        game = await games.fetch(pairing.game_id) if pairing.game_id else None
        if not game or not isinstance(match := game.state, Match) or match.ending:
            continue
        if match.asked_back:
            found[pairing] = match.asked_back.ends
        elif match.is_waiting and not match.paused:
            found[pairing] = match.countdown.ends + _extension_owed(record, game)
    return found


def _extension_owed(record: TournamentRecord, game: LiveGame) -> int:
    added = sum(entry.action.number or 0 for entry in game.record.log if entry.action.kind is Kind.EXTEND)
    return max(0, record.extension - added)


def _terms(record: TournamentRecord, pairing: Pairing) -> Terms:
    terms = record.match_terms(tr("{tournament}, round {number}", tournament=record.name, number=pairing.round))
    # Berger's tables share out the starts evenly.
    return replace(terms, starter=0) if record.state.system is System.LEAGUE else terms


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
        return await self._db.read(queries.of_game, game.id) if game.format.is_match else None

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
