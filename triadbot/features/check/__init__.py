"""`/setup check` tests, in a real channel, that Discord behaves as the bot assumes. No simulator can prove that."""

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
