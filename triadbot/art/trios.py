"""A small grid and some of its trios: answers, reviews and worked examples."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cache

from PIL import Image

from triadbot.art.layout import MARGIN, TITLE_HEIGHT, Spread, columns_for, lay_panel, write_title
from triadbot.art.palette import CORAL, GOLD, MINT, MUTED, PANEL, WHITE, blank, to_indexes
from triadbot.art.pen import Pen, circle
from triadbot.art.picture import ALT_LIMIT, Picture, finish, shorten
from triadbot.art.text import Style, text_width, write
from triadbot.art.tiles import lay_card, small_cut, trio_cut
from triadbot.game.grid import Grid, Trio, write_trio


class Tone(Enum):
    GOOD = auto()
    BAD = auto()
    MISSED = auto()
    PLAIN = auto()


@dataclass(frozen=True, slots=True)
class Row:
    trio: Trio
    note: str = ""
    tone: Tone = Tone.PLAIN
    details: tuple[str, ...] = ()


_INKS = {Tone.GOOD: MINT, Tone.BAD: CORAL, Tone.MISSED: GOLD, Tone.PLAIN: WHITE}
_TONE_WORDS = {Tone.GOOD: "right", Tone.BAD: "wrong", Tone.MISSED: "missed", Tone.PLAIN: ""}
_HEADING = Style(30, WHITE, PANEL, bold=True)
_NOTE = Style(24, WHITE, PANEL)
_DETAIL = Style(21, MUTED, PANEL)
_SPOILER = Style(21, CORAL, PANEL)
_INNER = 336
_PADDING = 10
_GAP = 10
_ICON = 32
_SMALLEST_TYPE = 17
_MOST_ROWS_IN_TWO_COLUMNS = 10


def trios_picture(grid: Grid, rows: Sequence[Row], *, title: str, marks: bool = False) -> Picture:
    """The grid comes first, and each row goes under the shortest column so far."""
    copy = Spread(small_cut(grid.deck), len(grid.cards), columns_for(grid.deck, len(grid.cards)), gap=8)
    inner = max(_INNER, copy.width)
    # One long note moves them all to a line of their own, so that the panels stay level.
    notes_below = any(text_width(row.note, _NOTE) > inner - _heading_width(row) for row in rows)
    panels = [_row_panel(grid, row, inner, notes_below, marks) for row in rows] or [_no_haps_panel(inner, copy.height)]
    grid_panel = _panel(inner, copy.height)
    copy.lay(grid_panel, (grid_panel.width - copy.width) // 2, _PADDING, grid.cards, marks)

    bottoms = [MARGIN + TITLE_HEIGHT] * (2 if len(rows) <= _MOST_ROWS_IN_TWO_COLUMNS else 3)
    pitch = grid_panel.width + _GAP
    placed = []
    for panel in (grid_panel, *panels):
        column = bottoms.index(min(bottoms))
        placed.append((panel, (MARGIN + column * pitch, bottoms[column])))
        bottoms[column] += panel.height + _GAP

    canvas = blank((len(bottoms) * pitch - _GAP + 2 * MARGIN, max(bottoms) - _GAP + MARGIN))
    write_title(canvas, title)
    for panel, at in placed:
        canvas.paste(panel, at)
    return finish(canvas, _describe(grid, rows, title), "trios.png")


def _panel(inner_width: int, inner_height: int) -> Image.Image:
    panel = blank((inner_width + 2 * _PADDING, inner_height + 2 * _PADDING))
    lay_panel(panel, 0, 0, *panel.size)
    return panel


def _no_haps_panel(width: int, height: int) -> Image.Image:
    panel = _panel(width, height)
    write(panel, "No Haps", _HEADING, _PADDING, (panel.height - _HEADING.height) // 2, width, align=0.5)
    return panel


def _icon_width(row: Row) -> int:
    return 0 if row.tone is Tone.PLAIN else _ICON + 6


def _heading_width(row: Row) -> int:
    return _icon_width(row) + text_width(write_trio(row.trio), _HEADING) + 8


def _row_panel(grid: Grid, row: Row, width: int, notes_below: bool, marks: bool) -> Image.Image:
    cards = Spread(trio_cut(grid.deck), 3, 3, gap=8)
    cards_top = _HEADING.height + 4 + (_NOTE.height if notes_below else 0)
    details_top = cards_top + cards.height + (6 if row.details else 0)
    panel = _panel(width, details_top + len(row.details) * _DETAIL.height)

    if row.tone is not Tone.PLAIN:
        panel.paste(_icon(row.tone), (_PADDING, _PADDING))
    heading = replace(_HEADING, ink=_INKS[row.tone])
    write(panel, write_trio(row.trio), heading, _PADDING + _icon_width(row), _PADDING - 2, width)
    if notes_below:
        write(panel, row.note, _NOTE, _PADDING, _PADDING + _HEADING.height - 2, width)
    elif row.note:
        taken = _heading_width(row)
        write(panel, row.note, _NOTE, _PADDING + taken, _PADDING + 4, width - taken, align=1)

    places = cards.positions((panel.width - cards.width) // 2, _PADDING + cards_top)
    for number, at in zip(row.trio, places, strict=True):
        lay_card(panel, at, grid.card(number), number, cards.cut, marks)

    spoilers = {str(spoiler) for spoiler in grid.spoilers(row.trio)} if row.details else set()
    for line, detail in enumerate(row.details):
        style = _SPOILER if detail in spoilers else _DETAIL
        if (needed := text_width(detail, style)) > width:
            # Smaller type, since the words that a cut would take are the explanation.
            style = replace(style, size=max(_SMALLEST_TYPE, style.size * width // needed))
        write(panel, detail, style, _PADDING, _PADDING + details_top + line * _DETAIL.height, width)
    return panel


@cache
def _icon(tone: Tone) -> Image.Image:
    """A tick, a cross or an empty ring, for those who cannot go by the colour."""
    pen = Pen((_ICON, _ICON), PANEL, centred=True)
    if tone is Tone.MISSED:
        pen.outline(circle(0, 0, 13), _INKS[tone], 4.5)
    elif tone is Tone.GOOD:
        pen.dot(0, 0, 16, _INKS[tone])
        pen.line([(-8, 1), (-2, 7), (8, -6)], PANEL, 4.5)
    else:
        pen.rectangle(-15, -15, 15, 15, _INKS[tone], 6)
        pen.line([(-7, -7), (7, 7)], PANEL, 4.5)
        pen.line([(-7, 7), (7, -7)], PANEL, 4.5)
    return to_indexes(pen.image())


def _describe(grid: Grid, rows: Sequence[Row], title: str) -> str:
    """As much as fits. The cards and the details give way, and then the notes shrink, so that every trio is named."""
    opening = shorten(title, 100)
    if not opening[:1].isalpha():
        opening = f"Trios {opening}".strip()
    cards = f". Cards: {'; '.join(grid.lines())}"
    for details, ending in ((True, cards), (True, ""), (False, cards), (False, "")):
        alt = f"{opening}: {_list(rows, 80, details)}{ending}"
        if len(alt) <= ALT_LIMIT:
            return alt
    note_limit = max(1, (ALT_LIMIT - len(opening)) // len(rows) - len("10-11-12 (missed, ); "))
    return f"{opening}: {_list(rows, note_limit, False)}"


def _list(rows: Sequence[Row], note_limit: int, details: bool) -> str:
    items = []
    for row in rows:
        note, tone = shorten(row.note, note_limit), _TONE_WORDS[row.tone]
        words = ["" if tone in note.lower().split() else tone, note, *(row.details if details else ())]
        remark = ", ".join(filter(None, words))
        items.append(write_trio(row.trio) + (f" ({remark})" if remark else ""))
    return "; ".join(items) or "no Haps"
