"""The Daily: one private run a day, with streaks, reminders, and each server's scoreboard and champion."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import Connection

from triadbot.chat.feature import Parts
from triadbot.chat.presenter import Presenter
from triadbot.features.daily import attempts, scoreboard_queries
from triadbot.features.daily.champions import Champions
from triadbot.features.daily.presenter import DailyPresenter
from triadbot.features.daily.reminders import REMINDER, Reminders
from triadbot.features.daily.results import DailyResults
from triadbot.features.daily.runs import DailyRuns
from triadbot.features.daily.scoreboards import Scoreboards
from triadbot.features.daily.setup import DailySetup
from triadbot.features.schedules import Schedulable, SchedulesFeature
from triadbot.game.actions import Result
from triadbot.game.daily import oldest_open
from triadbot.game.formats.format import AnyFormat
from triadbot.game.formats.solo import DAILY
from triadbot.play.agenda import Handler
from triadbot.play.outbox import Listener
from triadbot.store.records import Record
from triadbot.store.results import StorageHooks


class _Storage(StorageHooks):
    def record_result(
        self, db: Connection, game: Record, user_ids: Sequence[int | None], results: Sequence[Result], at: int
    ) -> None:
        if game.day is not None and user_ids[0] is not None:
            attempts.finish(db, game.day, user_ids[0], results[0].millis)

    def set_aside(self, db: Connection, game_id: int, now: int) -> None:
        # The player is not to blame for a game that cannot be loaded, so they may try again.
        attempts.give_back_attempt(db, game_id)

    def before_deletion(self, db: Connection, user_id: int, now: int) -> None:
        scoreboard_queries.outdate_for(db, user_id, oldest_open(now))
        attempts.forget_attempts(db, user_id, oldest_open(now))

    def drop_expired(self, db: Connection, now: int) -> None:
        scoreboard_queries.drop_old(db, oldest_open(now))
        attempts.drop_old_marks(db, oldest_open(now))


class DailyFeature(Schedulable):
    storage = _Storage()

    def __init__(self, parts: Parts) -> None:
        self.runs, self.results = DailyRuns(parts.db, parts.games, parts.lobby), DailyResults(parts)
        self.reminders = Reminders(parts)
        self.setup = DailySetup(parts, parts.feature(SchedulesFeature).schedules)
        self._scoreboards = Scoreboards(parts)
        self._champions = Champions(parts.db, parts.languages, parts.destinations)
        self.posters = {DAILY: self._scoreboards}

    def presenters(self) -> Mapping[AnyFormat, Presenter[Any]]:
        return {DAILY: DailyPresenter()}

    def agenda_handlers(self) -> Mapping[str, Handler]:
        return {
            scoreboard_queries.SCOREBOARD: self._scoreboards.refresh,
            scoreboard_queries.CHAMPION: self._champions.move_role,
            REMINDER: self.reminders.remind,
        }

    def ending_listeners(self) -> Mapping[Listener, Sequence[AnyFormat]]:
        return {self.results.hear: [DAILY]}
