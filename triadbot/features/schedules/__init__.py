"""Posts the Daily, a hunt or a puzzle every day, at the time that a server's admin has chosen."""

from __future__ import annotations

from collections.abc import Mapping

from sqlalchemy import Connection

from triadbot.chat.feature import BotFeature, Parts
from triadbot.features.schedules import queries
from triadbot.features.schedules.posting import Poster, Schedules
from triadbot.game.formats.format import AnyFormat
from triadbot.play.agenda import Handler
from triadbot.store.results import StorageHooks


class Schedulable(BotFeature):
    """A feature whose game can be posted every day."""

    posters: Mapping[AnyFormat, Poster]


class _Storage(StorageHooks):
    def drop_expired(self, db: Connection, now: int) -> None:
        queries.drop_old_claims(db, now)


class SchedulesFeature(BotFeature):
    storage = _Storage()

    def __init__(self, parts: Parts) -> None:
        self._features = parts.features
        self.schedules = Schedules(parts, self._poster_of)

    def agenda_handlers(self) -> Mapping[str, Handler]:
        return {queries.POST: self.schedules.post_due}

    def _poster_of(self, format_: AnyFormat) -> Poster:
        offering = (each for each in self._features if isinstance(each, Schedulable))
        return next(each.posters[format_] for each in offering if format_ in each.posters)
