"""Races and the rush, in which a player clears several grids on a private board.

One player's attempt is a run. A race compares many runs on one public message, and a rush is played alone.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import Connection

from triadbot.chat.feature import BotFeature, Parts
from triadbot.chat.presenter import Presenter
from triadbot.features.races import queries
from triadbot.features.races.organiser import Races
from triadbot.features.races.race_board import RacePresenter
from triadbot.features.races.run_boards import RaceRunPresenter, RushPresenter
from triadbot.game.actions import Result
from triadbot.game.formats.format import AnyFormat
from triadbot.game.formats.races import RACE, RACE_RUN, RUSH
from triadbot.play.agenda import Handler
from triadbot.play.display import News
from triadbot.play.live import LiveGame
from triadbot.play.outbox import Listener
from triadbot.store.records import Record
from triadbot.store.results import StorageHooks


class _Storage(StorageHooks):
    def record_result(
        self, db: Connection, game: Record, user_ids: Sequence[int | None], results: Sequence[Result], at: int
    ) -> None:
        if game.format in (RACE_RUN, RUSH) and user_ids[0] is not None:
            queries.note_result(db, game, user_ids[0], at)

    def before_deletion(self, db: Connection, user_id: int, now: int) -> None:
        queries.update_races_of(db, user_id)

    def set_aside(self, db: Connection, game_id: int, now: int) -> None:
        queries.forget_who_saw(db, game_id)


class RacesFeature(BotFeature):
    storage = _Storage()

    def __init__(self, parts: Parts) -> None:
        self._games, self._calendars = parts.games, parts.calendars
        self.races = Races(parts)

    def presenters(self) -> Mapping[AnyFormat, Presenter[Any]]:
        return {
            RUSH: RushPresenter(self._calendars),
            RACE_RUN: RaceRunPresenter(self._games),
            RACE: RacePresenter(self._games),
        }

    def agenda_handlers(self) -> Mapping[str, Handler]:
        return {queries.RACE_DUE: self.races.handle_due}

    def ending_listeners(self) -> Mapping[Listener, Sequence[AnyFormat]]:
        return {self.races.wind_up: [RACE], self.races.hear_run_end: [RACE_RUN]}

    async def before_board(self, game: LiveGame, news: News) -> list[str]:
        await self.races.before_board(game, news)
        return []
