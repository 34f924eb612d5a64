"""A private copy of the grids in play, and their cards in words."""

from __future__ import annotations

from collections.abc import Sequence

from triadbot.card_words import card_lines
from triadbot.errors import PlayerError
from triadbot.game.cards import Look
from triadbot.game.grid import Grid
from triadbot.language import ENGLISH, spoken, tr
from triadbot.play.live import LiveGame
from triadbot.ui.formats.common import InPlay
from triadbot.ui.outbound.post import Post, one_to_a_message
from triadbot.ui.words import lines


def visible_grids(game: LiveGame | None) -> Sequence[Grid]:
    # Until its announcement is out, a new grid is nobody's to see.
    return game.state.grids_in_play if game and not game.state.ending and not game.announcing_deal else ()


def own_copy(game: LiveGame | None, look: Look) -> Post:
    if not (grids := visible_grids(game)):
        raise PlayerError(tr("No grid is in play just now."))
    own = tr("Your own copy. `/settings` puts these marks on all your games.") if look.marks else tr("Your own copy.")
    drawings = [InPlay(grid, look, str(number) if grids[1:] else "") for number, grid in enumerate(grids, 1)]
    return one_to_a_message(Post(lines(own, cards_in_words(grids)), drawings))


def cards_in_words(grids: Sequence[Grid]) -> str:
    """For a reader to whom the English alt text says nothing, so it is empty in English."""
    if spoken() == ENGLISH:
        return ""
    headings = [tr("**Grid {number}**", number=number) for number in range(1, len(grids) + 1)] if grids[1:] else [""]
    return lines(*(lines(heading, *card_lines(grid)) for heading, grid in zip(headings, grids, strict=False)))
