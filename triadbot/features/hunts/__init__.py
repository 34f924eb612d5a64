"""The open hunt: one grid for a whole channel, where anyone may call."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from triadbot.chat.feature import Parts
from triadbot.chat.presenter import Presenter
from triadbot.features.hunts.presenter import HuntPresenter
from triadbot.features.schedules import Schedulable
from triadbot.features.schedules.open_games import OpenGamePoster
from triadbot.game.formats.format import AnyFormat
from triadbot.game.formats.hunt import HUNT


class HuntsFeature(Schedulable):
    def __init__(self, parts: Parts) -> None:
        self.posters = {HUNT: OpenGamePoster(parts.games, parts.lobby, parts.destinations)}

    def presenters(self) -> Mapping[AnyFormat, Presenter[Any]]:
        return {HUNT: HuntPresenter()}
