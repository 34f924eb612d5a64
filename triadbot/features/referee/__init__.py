"""A referee's commands: ruling on other people's games, reading their logs, and exporting the server's results."""

from __future__ import annotations

from triadbot.chat.feature import BotFeature, Parts
from triadbot.features.matches import MatchesFeature
from triadbot.features.puzzles import PuzzlesFeature
from triadbot.features.races import RacesFeature
from triadbot.features.referee.export import ServerRecords
from triadbot.features.referee.rulings import Refereeing


class RefereeFeature(BotFeature):
    def __init__(self, parts: Parts) -> None:
        matches, puzzles = parts.feature(MatchesFeature), parts.feature(PuzzlesFeature).puzzles
        races = parts.feature(RacesFeature).races
        self.refereeing = Refereeing(parts, matches.matches, matches.appointments, puzzles, races)
        self.records = ServerRecords(parts.db, parts.clock, parts.exports)
