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
from triadbot.store.database import Database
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
        changes = Changes(db, clock, agenda)
        self.organiser = Organiser(db, clock, agenda, changes)
        self.starts = Starts(db, clock, changes)
        self.messages = TournamentMessages(client, db, clock, languages, sender)
        self._results = MatchResults(db, clock, games, changes)
        own_matches = TournamentMatches(
            db, clock, agenda, games, matches, languages, changes, self.messages.check_channel
        )
        agenda.handle(kinds.START, self.starts.by_the_clock)
        agenda.handle(kinds.MATCHES, own_matches.follow_pairings)
        agenda.handle(kinds.CALL_OFF, own_matches.call_off)
        agenda.handle(kinds.MESSAGE, self.messages.refresh)
        games.endings.listen(self._results.hear)

    async def check_ruling(self, game: LiveGame, *_ruling: object) -> None:
        with refusals_explained():
            await self._results.check_ruling(game)
