"""Draws a drill's question: two cards, a gap for the third, and the cards to choose from."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from PIL import Image

from triadbot.art.faces import Cut, draw_blank
from triadbot.art.layout import MARGIN, PADDING, Spread, lay_panel, new_panel
from triadbot.art.palette import GOLD, PANEL, blank, to_indexes
from triadbot.art.picture import Picture, finish
from triadbot.art.text import Style, write
from triadbot.art.tiles import card_tile, large_cut, trio_cut
from triadbot.art.verdicts import ICON, Tone, icon
from triadbot.card_words import describe_card
from triadbot.game.cards import PLAIN, Card, Look
from triadbot.game.drill import Miss
from triadbot.language import tr

_WIDTH = 624
_QUESTION = Style(96, GOLD, PANEL, bold=True)


def drill_picture(
    pair: tuple[Card, Card], choices: Sequence[Card], *, look: Look = PLAIN, miss: Miss | None = None
) -> Picture:
    """Draws a drill's question. `miss` is a wrong answer to the previous question, which is drawn at the top."""
    above = _miss_panel(miss, look) if miss else None
    top = MARGIN + (above.height + 2 * MARGIN if above else 0)
    cut = large_cut(pair[0].deck)
    shown = Spread(replace(cut, ground=PANEL, numbered=False), 3, 3, gap=14)
    # Four wide cards do not fit in a row, and two and two look better than three and one.
    columns = 3 if len(choices) != 4 else 4 if 4 * cut.width < _WIDTH else 2
    offered = Spread(cut, len(choices), columns, gap=14)
    # These cards have no number, so the strip above them is cut off unless it holds a colour-blind letter.
    trim = 0 if look.marks else cut.tab
    panel_height = shown.height - trim + 2 * MARGIN
    choices_top = top + panel_height + 2 * MARGIN

    canvas = blank((_WIDTH, choices_top + offered.height + MARGIN))
    if above:
        canvas.paste(above, (MARGIN, MARGIN))
    lay_panel(canvas, MARGIN, top, _WIDTH - 2 * MARGIN, panel_height)
    tiles = [*(card_tile(card, shown.cut, look) for card in pair), _gap(shown.cut)]
    for tile, at in zip(tiles, shown.positions((_WIDTH - shown.width) // 2, top + MARGIN), strict=True):
        canvas.paste(tile.crop((0, trim, cut.width, cut.height)), at)
    offered.lay(canvas, (_WIDTH - offered.width) // 2, choices_top, tuple(choices), look)

    first, second = (describe_card(card, look.design) for card in pair)
    numbered = "; ".join(f"{number}: {describe_card(card, look.design)}" for number, card in enumerate(choices, 1))
    alt = tr(
        "Drill: which card makes a Hap with {first} and {second}? {choices}",
        first=first,
        second=second,
        choices=numbered,
    )
    return finish(canvas, alt, "drill.png", look.design)


def miss_picture(miss: Miss, *, look: Look = PLAIN) -> Picture:
    """Draws a wrong answer by itself. It is used after a drill's last question, when no other picture follows."""
    panel = _miss_panel(miss, look)
    canvas = blank((_WIDTH, panel.height + 2 * MARGIN))
    canvas.paste(panel, (MARGIN, MARGIN))
    cards = (*miss.pair, miss.picked, miss.answer)
    first, second, picked, answer = (describe_card(card, look.design) for card in cards)
    alt = tr(
        "Drill: {first} and {second} make a Hap with {answer}, and not with {picked}",
        first=first,
        second=second,
        answer=answer,
        picked=picked,
    )
    return finish(canvas, alt, "drill.png", look.design)


def _miss_panel(miss: Miss, look: Look) -> Image.Image:
    """Draws the pair and the card that was picked, with a cross, and then the right card, with a tick."""
    cut = replace(trio_cut(miss.picked.deck), numbered=False)
    trim = 0 if look.marks else cut.tab
    panel = new_panel(_WIDTH - 2 * MARGIN - 2 * PADDING, cut.height - trim)
    step, middle = cut.width + 8, (panel.height - ICON) // 2
    answer_left = panel.width - PADDING - ICON - step
    lefts = (PADDING, PADDING + step, PADDING + 2 * step, answer_left)
    for card, left in zip((*miss.pair, miss.picked, miss.answer), lefts, strict=True):
        panel.paste(card_tile(card, cut, look).crop((0, trim, cut.width, cut.height)), (left, PADDING))
    panel.paste(icon(Tone.BAD), (PADDING + 3 * step, middle))
    panel.paste(icon(Tone.GOOD), (answer_left + step, middle))
    return panel


@cache
def _gap(cut: Cut) -> Image.Image:
    tile = to_indexes(draw_blank(cut, PANEL))
    write(tile, "?", _QUESTION, 0, (cut.tab + cut.height - _QUESTION.height) // 2, cut.width, align=0.5)
    return tile
