"""`/setup check`, which tries in a real channel what the bot assumes of Discord and no simulator can prove."""

from __future__ import annotations

from collections.abc import Mapping

from triadbot.chat.feature import BotFeature, Parts
from triadbot.features.check.checks import Checks
from triadbot.features.check.leftovers import AGENDA_KIND
from triadbot.play.agenda import Handler


class CheckFeature(BotFeature):
    def __init__(self, parts: Parts) -> None:
        self.checks = Checks(parts)

    def agenda_handlers(self) -> Mapping[str, Handler]:
        return {AGENDA_KIND: self.checks.tidy_up}
