"""A drill: two cards, a gap, and the cards that might fill it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from PIL import Image

from triadbot.art.faces import Cut, draw_blank
from triadbot.art.layout import MARGIN, Spread, lay_panel
from triadbot.art.palette import BOARD, GOLD, MUTED, PANEL, blank, to_indexes
from triadbot.art.picture import Picture, finish
from triadbot.art.text import Style, write
from triadbot.art.tiles import card_tile, large_cut
from triadbot.game.cards import Card

_WIDTH = 624
_PROMPT = Style(28, MUTED, BOARD)
_QUESTION = Style(96, GOLD, PANEL, bold=True)


def drill_picture(pair: tuple[Card, Card], choices: Sequence[Card], *, marks: bool = False) -> Picture:
    cut = large_cut(pair[0].deck)
    shown = Spread(replace(cut, ground=PANEL, numbered=False), 3, 3, gap=14)
    # Four wide cards do not fit in a row, and two and two look better than three and one.
    columns = 3 if len(choices) != 4 else 4 if 4 * cut.width < _WIDTH else 2
    offered = Spread(cut, len(choices), columns, gap=14)
    # With no number and no letter, the room for the tabs would be an empty band.
    trim = 0 if marks else cut.tab
    panel_height = shown.height - trim + 2 * MARGIN
    choices_top = MARGIN + panel_height + _PROMPT.height + 24

    canvas = blank((_WIDTH, choices_top + offered.height + MARGIN))
    lay_panel(canvas, MARGIN, MARGIN, _WIDTH - 2 * MARGIN, panel_height)
    tiles = [*(card_tile(card, shown.cut, marks) for card in pair), _gap(shown.cut)]
    for tile, at in zip(tiles, shown.positions((_WIDTH - shown.width) // 2, 2 * MARGIN), strict=True):
        canvas.paste(tile.crop((0, trim, cut.width, cut.height)), at)
    write(canvas, "Which card completes the Hap?", _PROMPT, 0, MARGIN + panel_height + 12, _WIDTH, align=0.5)
    offered.lay(canvas, (_WIDTH - offered.width) // 2, choices_top, tuple(choices), marks)

    numbered = "; ".join(f"{number}: {card}" for number, card in enumerate(choices, 1))
    return finish(canvas, f"Drill: which card makes a Hap with {pair[0]} and {pair[1]}? {numbered}", "drill.png")


@cache
def _gap(cut: Cut) -> Image.Image:
    tile = to_indexes(draw_blank(cut, PANEL))
    write(tile, "?", _QUESTION, 0, (cut.tab + cut.height - _QUESTION.height) // 2, cut.width, align=0.5)
    return tile
