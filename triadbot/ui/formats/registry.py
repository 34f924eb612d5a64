"""Each format's presenter, by the format's key."""

from __future__ import annotations

from typing import Any

from triadbot.ui.formats.daily import DailyPresenter
from triadbot.ui.formats.deathmatch import DeathMatchPresenter
from triadbot.ui.formats.hunt import HuntPresenter
from triadbot.ui.formats.puzzle import PuzzlePresenter
from triadbot.ui.formats.scene import Presenter
from triadbot.ui.formats.solo import PracticePresenter
from triadbot.ui.formats.turns import TurnsPresenter

PRESENTERS: dict[str, Presenter[Any]] = {
    "practice": PracticePresenter(),
    "daily": DailyPresenter(),
    "hunt": HuntPresenter(),
    "puzzle": PuzzlePresenter(),
    "show": TurnsPresenter(),
    "finale": TurnsPresenter(),
    "deathmatch": DeathMatchPresenter(),
}
