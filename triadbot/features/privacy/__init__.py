"""What a person can do with their own data, and the removal of data that has expired."""

from __future__ import annotations

from collections.abc import Mapping

from triadbot.chat.feature import BotFeature, Parts
from triadbot.features.privacy.deletion import TIDY, Tidying
from triadbot.features.privacy.mydata import MyData
from triadbot.play.agenda import Handler


class PrivacyFeature(BotFeature):
    def __init__(self, parts: Parts) -> None:
        db, clock, hooks = parts.db, parts.clock, parts.storage_hooks
        self.mydata = MyData(db, clock, parts.games, parts.languages, parts.exports, hooks)
        self._tidying = Tidying(db, clock, hooks)

    def agenda_handlers(self) -> Mapping[str, Handler]:
        return {TIDY: self._tidying.tidy}

    async def start(self) -> None:
        await self._tidying.start()
