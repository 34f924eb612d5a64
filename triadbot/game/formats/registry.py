"""Lists every format. `FORMATS` finds one by its stored name, such as "hunt"."""

from __future__ import annotations

from triadbot.game.formats.deathmatch import DEATHMATCH
from triadbot.game.formats.format import AnyFormat
from triadbot.game.formats.hunt import HUNT
from triadbot.game.formats.policies import Audience
from triadbot.game.formats.puzzle import PUZZLE
from triadbot.game.formats.races import RACE, RACE_RUN, RUSH
from triadbot.game.formats.show import FINALE, SHOW
from triadbot.game.formats.solo import DAILY, PRACTICE

_BUILT_IN: tuple[AnyFormat, ...] = (PRACTICE, DAILY, RUSH, RACE_RUN, RACE, HUNT, PUZZLE, SHOW, FINALE, DEATHMATCH)

FORMATS = {each.key: each for each in _BUILT_IN}

MATCHES: tuple[AnyFormat, ...] = (SHOW, FINALE, DEATHMATCH)


def keys_for(*audiences: Audience) -> list[str]:
    """Returns the stored names of the formats with one of these audiences, such as every format for one player."""
    return [key for key, each in FORMATS.items() if each.audience in audiences]
