"""Matches for two: against the AI or a person, with challenges, appointments, house rules and ratings."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import Connection

from triadbot.chat.feature import BotFeature, Parts
from triadbot.chat.presenter import Presenter
from triadbot.features.matches import adjustments, invitations, plans, ratings
from triadbot.features.matches.broadcasts import BROADCAST, Broadcasts
from triadbot.features.matches.deathmatch import DeathMatchPresenter, Edits, ListForm
from triadbot.features.matches.house_rules import HouseRules
from triadbot.features.matches.matchmaker import Matchmaker
from triadbot.features.matches.opening import Matches
from triadbot.features.matches.planning import Appointments
from triadbot.features.matches.presenter import TurnsPresenter
from triadbot.features.matches.venues import Venues
from triadbot.game.actions import Result
from triadbot.game.formats.deathmatch import DEATHMATCH
from triadbot.game.formats.format import AnyFormat
from triadbot.game.formats.registry import MATCHES
from triadbot.game.formats.show import FINALE, SHOW
from triadbot.play.agenda import Handler
from triadbot.play.display import News
from triadbot.play.live import LiveGame
from triadbot.play.outbox import Listener
from triadbot.store.agenda import Item
from triadbot.store.records import NO_SERVER, Record
from triadbot.store.results import StorageHooks


class _Storage(StorageHooks):
    def record_result(
        self, db: Connection, game: Record, user_ids: Sequence[int | None], results: Sequence[Result], at: int
    ) -> None:
        if game.format in MATCHES and results[0].ranked and game.place.guild_id != NO_SERVER:
            ratings.rate_match(db, game, user_ids, [result.outcome for result in results], at)

    def retract_result(self, db: Connection, game: Record) -> None:
        ratings.retract(db, game)

    def before_deletion(self, db: Connection, user_id: int, now: int) -> None:
        plans.wake_for(db, user_id)
        adjustments.forget_referee(db, user_id)
        invitations.forget_opponent(db, user_id)

    def drop_expired(self, db: Connection, now: int) -> None:
        invitations.drop_ended_waits(db, now)


class MatchesFeature(BotFeature):
    storage = _Storage()

    def __init__(self, parts: Parts) -> None:
        venues = Venues(parts)
        self._db = parts.db
        self.house_rules = HouseRules(parts.db)
        self.challenge_settings = invitations.ChallengeSettings(parts.db)
        self.matches = Matches(parts, venues)
        self.appointments = Appointments(parts, self.matches, venues)
        self.matchmaker = Matchmaker(parts, self.matches, venues, self.appointments)
        self.edits = Edits(parts.games, parts.clock, parts.typed.spoilers)
        self.broadcasts = Broadcasts(parts)
        self.list_form = ListForm(parts.calls)

    def presenters(self) -> Mapping[AnyFormat, Presenter[Any]]:
        return {SHOW: TurnsPresenter(), FINALE: TurnsPresenter(), DEATHMATCH: DeathMatchPresenter()}

    def agenda_handlers(self) -> Mapping[str, Handler]:
        return {
            plans.CHALLENGE: self.matchmaker.lapse,
            plans.APPOINTMENT: self.appointments.remind_or_open,
            BROADCAST: self.broadcasts.scores.handle,
            ratings.RERATING: self._finish_rerating,
        }

    def ending_listeners(self) -> Mapping[Listener, Sequence[AnyFormat]]:
        return {self.matches.update_pointer: MATCHES, self.broadcasts.scores.wake: MATCHES}

    async def before_board(self, game: LiveGame, news: News) -> list[str]:
        self.broadcasts.scores.note(game)
        return []

    async def _finish_rerating(self, item: Item) -> None:
        """Recalculates the ratings of all later matches, after a referee has voided or changed a match's result.

        It takes a few matches in each write, so that no game in play waits for the database.
        """
        start: ratings.Position | None = ratings.Position.of(item)
        while start:
            start = await self._db.write(ratings.rate_again, start)
