"""What a host does to a match or a puzzle that they are not playing in: rulings, logs, and the server's export."""

from __future__ import annotations

from triadbot.chat.feature import BotFeature, Parts
from triadbot.features.matches import MatchesFeature
from triadbot.features.puzzles import PuzzlesFeature
from triadbot.features.referee.export import ServerRecords
from triadbot.features.referee.rulings import Refereeing, Rulings
from triadbot.play.live import LiveGame


class RefereeFeature(BotFeature):
    def __init__(self, parts: Parts) -> None:
        puzzles, appointments = parts.feature(PuzzlesFeature).puzzles, parts.feature(MatchesFeature).appointments
        self._features = parts.features
        self.refereeing = Refereeing(parts.db, parts.games, self._ask_every_feature)
        self.rulings = Rulings(self.refereeing, puzzles, appointments)
        self.records = ServerRecords(parts.db, parts.clock, parts.exports)

    async def _ask_every_feature(self, game: LiveGame) -> None:
        for feature in self._features:
            await feature.check_ruling(game)
