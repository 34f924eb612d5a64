"""Opens a tournament's matches from its pairings, and records their results.

A match that can't open never blocks a tournament for ever. A player who can't see or post in the channel loses by
walkover after the usual time to get ready. If the bot itself can't open matches for a day, it cancels the tournament.
"""

from __future__ import annotations

import asyncio
import logging
from contextlib import suppress
from dataclasses import replace
from functools import partial, reduce

from triadbot.chat.feature import Parts
from triadbot.errors import PlayerError
from triadbot.features.matches.opening import Matches
from triadbot.features.matches.venues import NoVenueError, ShutOutError, Venue
from triadbot.features.tournaments import queries, records
from triadbot.features.tournaments.match_threads import NoTableYetError, Tables
from triadbot.features.tournaments.messages import TournamentMessages, held_up_notice, waiting_notices
from triadbot.features.tournaments.organiser import Changes
from triadbot.features.tournaments.queries import NoLongerPairedError
from triadbot.features.tournaments.records import TournamentRecord
from triadbot.game.actions import DAY, MINUTE, Action, Ending, Kind
from triadbot.game.formats.match import SEATS, Match
from triadbot.game.formats.terms import Terms
from triadbot.game.tournaments import entries, rounds, systems
from triadbot.game.tournaments.state import Pairing, PairingResult, System, Tournament, TournamentRefusedError
from triadbot.language import tr
from triadbot.play.display import GoneError
from triadbot.play.judging import Request
from triadbot.play.live import LiveGame
from triadbot.store.agenda import Item
from triadbot.store.records import Player

log = logging.getLogger(__name__)

GIVE_UP_AFTER = DAY
LAST_BOARD_SECONDS = 10
"""The longest that the bot waits for a match's last board to be posted, before it records the result anyway."""

_RESULTS = {
    None: PairingResult.PLAYING,
    Ending.PLAYED_OUT: PairingResult.PLAYED,
    Ending.RESIGNED: PairingResult.PLAYED,
    Ending.AWARDED: PairingResult.AWARDED,
    Ending.WALKOVER: PairingResult.WALKOVER,
    Ending.NEVER_MET: PairingResult.NEVER_TOGETHER,
    Ending.VOID: PairingResult.VOID,
}


class TournamentMatches:
    def __init__(self, parts: Parts, matches: Matches, changes: Changes, messages: TournamentMessages) -> None:
        self._db, self._clock, self._games, self._languages = parts.db, parts.clock, parts.games, parts.languages
        self._matches, self._changes, self._messages, self._tables = matches, changes, messages, Tables(parts)
        self._held_up_since: dict[int, dict[tuple[Pairing, str], int]] = {}
        """When each pairing's match first failed to open, by tournament id and then by pairing and reason.

        It is kept only in memory, so that the bot's downtime never counts as waiting.
        """

    async def follow_pairings(self, item: Item) -> int | None:
        """Opens each pairing's match, ends those whose players have left, and makes the next round's threads.

        Returns when the agenda should call it again, or None.
        """
        # This empty change applies any walkovers that are due because an entrant has deleted their data.
        await self._changes.to_state(int(item.key), lambda state: state)
        record = await self._changes.load(int(item.key))
        pending = record.state.to_be_played
        for pairing in pending:
            await self._follow(record, pairing)
        with self._languages.in_channel(record.place.guild_id):
            await self._tables.find_lost(record)
            obstacles = await self._open_all(record, [pairing for pairing in pending if not pairing.game_id])
            waiting = {pairing: why.comes_at for pairing, why in obstacles.items() if isinstance(why, NoTableYetError)}
            held_up = {pairing: why for pairing, why in obstacles.items() if pairing not in waiting}
            await self._hold_up_all(record, held_up)
            if waiting:
                await self._messages.announce(record.id, *waiting_notices(record, waiting))
            tables_due_at = min(waiting.values()) if waiting else await self._tables.prepare(record)
        return min(filter(None, [tables_due_at, self._clock.now() + MINUTE if held_up else None]), default=None)

    async def take_result(self, game: LiveGame) -> None:
        """Records a match's result in its tournament. It is called when the match ends, and after each later ruling."""
        if tournament_id := await self._db.read(queries.of_game, game.id):
            # The result frees the table, and the next match there must not open above this one's last board.
            with suppress(TimeoutError):
                async with asyncio.timeout(LAST_BOARD_SECONDS):
                    await game.told()
            games = [*await self._following(tournament_id, game), game]
            await self._changes.to_state(tournament_id, lambda state: reduce(_take_in, games, state))

    async def check_ruling(self, game: LiveGame) -> None:
        """Raises TournamentRefusedError if it is too late to change a finished match's result in its tournament.

        One such case is a knockout in which the winner's next match has begun.
        """
        if game.state.ending and (tournament_id := await self._db.read(queries.of_game, game.id)):
            following = await self._following(tournament_id, game)
            state = reduce(_take_in, following, (await self._changes.load(tournament_id)).state)
            rounds.check_ruling(state, game.id, self._clock.now())

    async def _following(self, tournament_id: int, game: LiveGame) -> list[LiveGame]:
        """Returns a knockout's unfinished matches that a change to this result would affect: later ones, and a replay.

        The stored tournament does not say whether they have begun, so the games themselves are needed.
        """
        state = (await self._changes.load(tournament_id)).state
        pairing = state.pairing_of_game(game.id)
        if not pairing or state.system is not System.KNOCKOUT:
            return []
        onward = (pairing, *systems.later_pairings(state, pairing))
        found = [await self._games.fetch(each.game_id) for each in onward if each.pending and each.game_id]
        return [each for each in found if each and each is not game]

    async def call_off(self, item: Item) -> None:
        if game := await self._games.fetch(int(item.key)):
            await self._games.order(game, Kind.ABANDON)

    async def _open_all(self, record: TournamentRecord, pairings: list[Pairing]) -> dict[Pairing, Exception]:
        """Opens the pairings' matches all at once, and returns the error for each one that could not open."""
        errors = await asyncio.gather(*(self._open(record, each) for each in pairings), return_exceptions=True)
        obstacles: dict[Pairing, Exception] = {}
        for pairing, error in zip(pairings, errors, strict=True):
            if isinstance(error, GoneError | PlayerError | NoTableYetError):
                obstacles[pairing] = error
            elif error:
                raise error
        return obstacles

    async def _hold_up_all(self, record: TournamentRecord, obstacles: dict[Pairing, Exception]) -> None:
        now, before, since = self._clock.now(), self._held_up_since.pop(record.id, {}), {}
        for pairing, error in obstacles.items():
            key = pairing, str(error)
            since[key] = before.get(key, now)
            await self._hold_up(record, pairing, error, now - since[key])
        if since:
            self._held_up_since[record.id] = since

    async def _hold_up(self, record: TournamentRecord, pairing: Pairing, why: Exception, waited: int) -> None:
        """Deals with a match that can't open: it tells the host why, or gives up if the wait has been too long.

        Giving up means a walkover if a player can't see or post in the channel, and cancelling the tournament if the
        bot has nowhere to open matches. `waited` is the milliseconds for which it has failed to open for this reason.
        """
        if isinstance(why, ShutOutError):
            if waited < record.time_to_come:
                await self._messages.announce(record.id, held_up_notice(record, why))
            else:
                await self._changes.to_state(record.id, partial(_walkover, pairing, why.able_ids))
        elif isinstance(why, GoneError | NoVenueError) and waited >= GIVE_UP_AFTER:
            log.warning("Tournament %d is cancelled, since its matches have nowhere to open: %s", record.id, why)
            with suppress(TournamentRefusedError):
                await self._changes.to_state(record.id, lambda state: entries.cancel(state, self._clock.now()))
        elif isinstance(why, PlayerError):
            await self._messages.announce(record.id, held_up_notice(record, why))

    async def _open(self, record: TournamentRecord, pairing: Pairing) -> None:
        self._messages.check_channel(record.place)
        people = map(record.state.entrant, pairing.seeds)
        players = [Player(each.user_id, each.name, username=each.username) for each in people]
        fixture, stored = await self._matches.fixture(_terms(record, pairing), players), record.pairings[pairing.key]
        if not (channel_id := stored.channel_id):
            channel_id = await self._tables.seat(record, pairing, players)
            await self._db.write(records.note_venue, stored.id, channel_id)
        venue = Venue(replace(record.place, channel_id=channel_id), first_post_id=stored.message_id)
        link = partial(queries.link, pairing_id=stored.id, now=self._clock.now())
        with suppress(NoLongerPairedError):
            await self._matches.open(fixture, venue, link=link)

    async def _follow(self, record: TournamentRecord, pairing: Pairing) -> None:
        """Ends a pairing's match if a player has left the tournament, or gives the match any time that a host added.

        Once a grid has been dealt, a player who left plays the match out, but a player whom a host dropped loses it.
        """
        left = [seat for seat, seed in enumerate(pairing.seeds) if not record.state.entrant(seed).is_in]
        game = await self._games.fetch(pairing.game_id) if pairing.game_id and (left or record.extension) else None
        if not game or game.state.ending:
            return
        now, action = self._clock.now(), None
        dropped = [seat for seat in left if record.state.is_dropped(pairing.seeds[seat])]
        if game.state.deals:
            if dropped:
                action = Action(Kind.AWARD, now, 1 - dropped[0]) if len(dropped) == 1 else Action(Kind.ABANDON, now)
        elif left:
            action = Action(Kind.RESIGN, now, left[0]) if len(left) == 1 else Action(Kind.ABANDON, now)
        elif millis := record.extension_owed(game.record):
            action = Action(Kind.EXTEND, now, number=millis)
        if action:
            await self._games.act(game, Request([action]))


def _terms(record: TournamentRecord, pairing: Pairing) -> Terms:
    terms = record.match_terms(tr("{tournament}, round {number}", tournament=record.name, number=pairing.round))
    # A league's schedule lists each player first about equally often, so the first player starts.
    return replace(terms, starter=0) if record.state.system is System.LEAGUE else terms


def _walkover(pairing: Pairing, able_ids: list[int], state: Tournament) -> Tournament:
    """Records a walkover for a match that could not open because a player can't see or post in the channel.

    `able_ids` holds the player who can, and they win. If it is empty, both lose.
    """
    if pairing not in state.to_be_played:
        return state
    winner = state.seed_of(able_ids[0]) if able_ids else None
    result = PairingResult.WALKOVER if winner else PairingResult.NOBODY_CAME
    return rounds.record(state, replace(pairing, result=result, winner=winner))


def _take_in(state: Tournament, game: LiveGame) -> Tournament:
    pairing = state.pairing_of_game(game.id)
    if pairing and pairing.void_game_id == game.id:
        if game.state.ending is Ending.VOID:
            return state
        # The void has been overruled, so the match that was to replace it is called off.
        pairing = replace(pairing, game_id=game.id, void_game_id=None)
    return rounds.record(state, _as_it_stands(pairing, game)) if pairing else state


def _as_it_stands(pairing: Pairing, game: LiveGame) -> Pairing:
    """Returns the pairing with the result and winner of its match copied in, or as playing if the match goes on.

    The pairing's first player has the match's first seat.
    """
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
