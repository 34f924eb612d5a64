"""Words and draws a private copy of the grids in play, and the examples that teach what a Hap is."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial

from triadbot.art.picture import Picture
from triadbot.art.trios import Row, trios_picture
from triadbot.art.verdicts import Tone
from triadbot.card_words import card_lines, describe_comparison
from triadbot.chat.board_parts import InPlay, escaped
from triadbot.chat.post import Drawing, Post, one_to_a_message
from triadbot.chat.words import lines
from triadbot.errors import PlayerError
from triadbot.game.cards import Deck, Look
from triadbot.game.designs import Design
from triadbot.game.examples import example_grid, near_misses
from triadbot.game.grid import Grid, Trio, write_trio
from triadbot.language import ENGLISH, speaking, spoken, tr
from triadbot.play.live import LiveGame


def visible_grids(game: LiveGame | None) -> Sequence[Grid]:
    # Nobody may see a new grid before the board that shows it has been delivered.
    return game.state.grids_in_play if game and not game.state.ending and not game.announcing_deal else ()


def own_copy(game: LiveGame | None, look: Look) -> Post:
    if not game or not (grids := visible_grids(game)):
        raise PlayerError(tr("No grid is in play just now."))
    own = tr("Your own copy. `/settings` puts these marks on all your games.") if look.marks else tr("Your own copy.")
    look = replace(look, design=game.record.design)
    drawings = [InPlay(grid, look, str(number) if grids[1:] else "") for number, grid in enumerate(grids, 1)]
    return one_to_a_message(Post(lines(own, cards_in_words(game)), drawings))


def cards_in_words(game: LiveGame) -> str:
    """Lists the cards in play in the reader's language. Returns "" in English, where the alt text lists them."""
    if spoken() == ENGLISH:
        return ""
    grids, design = visible_grids(game), escaped(game.record.design)
    cards = (card_lines(grid, design) for grid in grids)
    headings = [tr("**Grid {number}**", number=number) for number in range(1, len(grids) + 1)] if grids[1:] else [""]
    return lines(*(lines(heading, *each) for heading, each in zip(headings, cards, strict=False)))


def what_a_hap_is() -> str:
    """Returns a one-line explanation of a Hap, for posts that invite newcomers to play."""
    return tr(
        "-# Three cards are a Hap when each feature, such as colour, is all the same or all different. "
        "`/help` has a one-minute lesson."
    )


@dataclass(frozen=True, slots=True)
class Example:
    text: str
    """This says, for each example of three cards, how the cards compare in each feature."""
    drawings: list[Drawing]


def example_of(grid: Grid, groups: Mapping[str, tuple[Trio, ...]], look: Look) -> Example:
    """Returns an example that shows why some sets of three cards on a grid are or are not Haps.

    `groups` maps the title of each picture to the sets that it shows.
    """
    text = lines(*(_in_words(grid, trio, escaped(look.design)) for trios in groups.values() for trio in trios))
    return Example(text, [partial(_draw, grid, trios, title, look, spoken()) for title, trios in groups.items()])


def short_example(deck: Deck, look: Look) -> Example:
    grid = example_grid(deck)
    return example_of(grid, {tr("Example"): (*grid.haps[:2], near_misses(grid)[0])}, look)


def full_example(deck: Deck, look: Look) -> Example:
    """Returns an example with a picture of three Haps, and one of three sets that each fail on one feature."""
    grid = example_grid(deck)
    groups = {tr("Example: three Haps"): grid.haps, tr("Example: three near misses"): tuple(near_misses(grid)[:3])}
    return example_of(grid, groups, look)


def _in_words(grid: Grid, trio: Trio, design: Design | None) -> str:
    compared = ((each, describe_comparison(each, design)) for each in grid.compare(trio))
    words = (f"**{text}**" if each.spoils else text for each, text in compared)
    return f"-# {'✅' if trio in grid.haps else '❌'} **{write_trio(trio)}** · {' · '.join(words)}"


@lru_cache(maxsize=64)
def _draw(grid: Grid, trios: tuple[Trio, ...], title: str, look: Look, language: str) -> Picture:
    with speaking(language):
        rows = [Row(trio, tone=Tone.GOOD if trio in grid.haps else Tone.BAD, explained=True) for trio in trios]
        return trios_picture(grid, rows, title=title, look=look)
