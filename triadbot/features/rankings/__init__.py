"""A server's leaderboards, and the tools with which its admins deal with a suspected cheat."""

from __future__ import annotations

from typing import Any

from sqlalchemy import Connection

from triadbot.chat.feature import BotFeature, Parts
from triadbot.features.rankings.checks import Checks, received_by
from triadbot.features.rankings.leaderboards import Leaderboards
from triadbot.store.results import StorageHooks


class _Storage(StorageHooks):
    def export(self, db: Connection, user_id: int) -> dict[str, Any]:
        return {"checks_received": received_by(db, user_id)}


class RankingsFeature(BotFeature):
    storage = _Storage()

    def __init__(self, parts: Parts) -> None:
        self.checks = Checks(parts.db, parts.clock, parts.games)
        self.leaderboards = Leaderboards(parts.db, parts.clock, parts.calendars)
