"""Every format, by its key."""

from __future__ import annotations

from triadbot.game.formats.deathmatch import DEATHMATCH
from triadbot.game.formats.format import AnyFormat
from triadbot.game.formats.hunt import HUNT
from triadbot.game.formats.puzzle import PUZZLE
from triadbot.game.formats.show import FINALE, SHOW
from triadbot.game.formats.solo import DAILY, PRACTICE

_BUILT_IN: tuple[AnyFormat, ...] = (PRACTICE, DAILY, HUNT, PUZZLE, SHOW, FINALE, DEATHMATCH)

FORMATS = {each.key: each for each in _BUILT_IN}
