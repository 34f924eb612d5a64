"""Puzzles: a few grids that everyone answers in private, and whose answers are revealed later."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from triadbot.chat.feature import Parts
from triadbot.chat.presenter import Presenter
from triadbot.features.puzzles.entering import Puzzles
from triadbot.features.puzzles.presenter import PuzzlePresenter
from triadbot.features.schedules import Schedulable
from triadbot.features.schedules.open_games import OpenGamePoster
from triadbot.game.formats.format import AnyFormat
from triadbot.game.formats.puzzle import PUZZLE
from triadbot.play.outbox import Listener


class PuzzlesFeature(Schedulable):
    def __init__(self, parts: Parts) -> None:
        self.puzzles = Puzzles(parts.db, parts.clock, parts.games, parts.lobby)
        self.posters = {PUZZLE: OpenGamePoster(parts.games, parts.lobby, parts.destinations)}

    def presenters(self) -> Mapping[AnyFormat, Presenter[Any]]:
        return {PUZZLE: PuzzlePresenter()}

    def ending_listeners(self) -> Mapping[Listener, Sequence[AnyFormat]]:
        return {self.puzzles.hear_ending: [PUZZLE]}
