"""The parts that run tournaments, built and joined to the agenda and to games' endings."""

from __future__ import annotations

import discord

from triadbot.play.agenda import Agenda
from triadbot.play.clock import Clock
from triadbot.play.games import Games
from triadbot.play.languages import Languages
from triadbot.play.live import LiveGame
from triadbot.play.matches import Matches
from triadbot.play.tournaments.changes import Changes
from triadbot.play.tournaments.matches import TournamentMatches
from triadbot.play.tournaments.organiser import Organiser
from triadbot.play.tournaments.results import MatchResults
from triadbot.play.tournaments.starts import Starts
from triadbot.store import tournament_agenda as kinds
from triadbot.store import tournament_lists
from triadbot.store.database import Database
from triadbot.store.tournament_lists import ListedTournament
from triadbot.ui.lookups import seen_by
from triadbot.ui.outbound.sender import Sender
from triadbot.ui.outbound.tournaments import TournamentMessages
from triadbot.ui.pages.tournaments.replies import refusals_explained


class TournamentParts:
    def __init__(
        self,
        client: discord.Client,
        db: Database,
        clock: Clock,
        agenda: Agenda,
        games: Games,
        matches: Matches,
        languages: Languages,
        sender: Sender,
    ) -> None:
        self._db = db
        changes = Changes(db, clock, agenda)
        self.organiser = Organiser(db, clock, agenda, changes)
        self.starts = Starts(db, clock, changes)
        self.messages = TournamentMessages(client, db, clock, games, languages, sender)
        self._results = MatchResults(db, clock, games, changes)
        own_matches = TournamentMatches(
            db,
            clock,
            agenda,
            games,
            matches,
            languages,
            changes,
            self.messages.check_channel,
            self.messages.tell_why_held_up,
        )
        agenda.handle(kinds.START, self.starts.by_the_clock)
        agenda.handle(kinds.MATCHES, own_matches.follow_pairings)
        agenda.handle(kinds.CALL_OFF, own_matches.call_off)
        agenda.handle(kinds.MESSAGE, self.messages.refresh)
        games.endings.listen(self._results.hear)

    async def check_ruling(self, game: LiveGame, *_ruling: object) -> None:
        with refusals_explained():
            await self._results.check_ruling(game)

    async def visible_to(self, raw: discord.Interaction) -> list[ListedTournament]:
        """The server's tournaments that the caller may be told of."""
        return await _in_sight(raw, await self.organiser.in_server(raw.guild_id or 0))

    async def titles_visible_to(self, raw: discord.Interaction, user_id: int) -> list[str]:
        """The names of those that someone else has won."""
        won = await self._db.read(tournament_lists.won_by, user_id, raw.guild_id or 0)
        return [each.name for each in await _in_sight(raw, won)]


async def _in_sight(raw: discord.Interaction, listed: list[ListedTournament]) -> list[ListedTournament]:
    # A tournament is in a text channel, and all of those are in the cache.
    seen = await seen_by(raw.user, {each.channel_id for each in listed}, most_fetches=0)
    return [each for each in listed if each.channel_id in seen or each.channel_id == raw.channel_id]
