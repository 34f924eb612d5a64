"""Draws a small grid beside some of its trios (sets of three cards), for answers, reviews and worked examples."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from PIL import Image

from triadbot.art.layout import MARGIN, PADDING, Spread, columns_for, new_panel, top_under, write_label
from triadbot.art.palette import MUTED, PANEL, WHITE, blank
from triadbot.art.picture import ALT_LIMIT, Picture, finish, shorten
from triadbot.art.text import NAME, Style, text_width, write
from triadbot.art.tiles import lay_card, small_cut, trio_cut
from triadbot.art.verdicts import FEATURE_HEIGHT, ICON, INKS, Tone, icon, lay_comparison
from triadbot.card_words import card_lines, describe_comparison
from triadbot.game.cards import PLAIN, Look
from triadbot.game.designs import Design
from triadbot.game.grid import Grid, Trio, write_trio
from triadbot.language import tr


@dataclass(frozen=True, slots=True)
class Row:
    """A trio to draw beside the grid, and what to show about it."""

    trio: Trio
    note: str = ""
    """A remark about the trio, which appears only in the alt text."""
    tone: Tone = Tone.PLAIN
    explained: bool = False
    """Whether the trio's cards are compared below it, feature by feature."""
    name: str = ""
    """The name of the player who found the trio, as `drawn_names` gives it."""
    millis: int | None = None
    """The milliseconds from when the grid was shown to when the trio was found."""


_HEADING = Style(30, WHITE, PANEL, bold=True)
_TIME = Style(24, MUTED, PANEL)
_INNER = 336
_GAP = 10
_MOST_ROWS_IN_TWO_COLUMNS = 10


def trios_picture(grid: Grid, rows: Sequence[Row], *, title: str, look: Look = PLAIN, label: str = "") -> Picture:
    """Draws a small copy of the grid, and a panel for each trio in `rows`, in columns of about equal height.

    `title` opens the alt text. A `label`, such as `#359`, is written at the top of the picture.
    """
    copy = Spread(small_cut(grid.deck), len(grid.cards), columns_for(grid.deck, len(grid.cards)), gap=8)
    inner = max(_INNER, copy.width)
    # If any name is too long for the heading, every name goes on a line of its own, so that the panels stay level.
    names_below = any(row.name and text_width(row.name, NAME) > _room_for_name(row, inner) for row in rows)
    panels = [_row_panel(grid, row, inner, names_below, look) for row in rows]
    grid_panel = new_panel(inner, copy.height)
    copy.lay(grid_panel, (grid_panel.width - copy.width) // 2, PADDING, grid.cards, look)

    bottoms = [top_under(label)] * (1 if not rows else 2 if len(rows) <= _MOST_ROWS_IN_TWO_COLUMNS else 3)
    pitch = grid_panel.width + _GAP
    placed = []
    for panel in (grid_panel, *panels):
        column = bottoms.index(min(bottoms))
        placed.append((panel, (MARGIN + column * pitch, bottoms[column])))
        bottoms[column] += panel.height + _GAP

    canvas = blank((len(bottoms) * pitch - _GAP + 2 * MARGIN, max(bottoms) - _GAP + MARGIN))
    write_label(canvas, label)
    for panel, at in placed:
        canvas.paste(panel, at)
    return finish(canvas, _describe(grid, rows, title, look.design), "trios.png", look.design)


def _icon_width(row: Row) -> int:
    return 0 if row.tone is Tone.PLAIN else ICON + 6


def _time(row: Row) -> str:
    if row.millis is None:
        return ""
    minutes, seconds = divmod(max(0, round(row.millis / 1000)), 60)
    return f"{minutes}:{seconds:02}" if minutes < 60 else f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"


def _room_for_name(row: Row, width: int) -> int:
    """Returns the pixels left for the finder's name between the trio's numbers and the time."""
    return width - _icon_width(row) - text_width(write_trio(row.trio), _HEADING) - text_width(_time(row), _TIME) - 16


def _row_panel(grid: Grid, row: Row, width: int, names_below: bool, look: Look) -> Image.Image:
    cards = Spread(trio_cut(grid.deck), 3, 3, gap=8)
    comparisons = grid.compare(row.trio) if row.explained else ()
    cards_top = PADDING + _HEADING.height + 4 + (NAME.height if names_below else 0)
    features_top = cards_top + cards.height + (6 if comparisons else 0)
    panel = new_panel(width, features_top - PADDING + len(comparisons) * FEATURE_HEIGHT)

    if row.tone is not Tone.PLAIN:
        panel.paste(icon(row.tone), (PADDING, PADDING))
    heading = replace(_HEADING, ink=INKS[row.tone])
    write(panel, write_trio(row.trio), heading, PADDING + _icon_width(row), PADDING - 2, width)
    write(panel, _time(row), _TIME, PADDING, PADDING + 4, width, align=1)
    if names_below:
        write(panel, row.name, NAME, PADDING, PADDING + _HEADING.height - 2, width)
    else:
        write(panel, row.name, NAME, PADDING, PADDING + 4, width - text_width(_time(row), _TIME) - 6, align=1)

    places = cards.positions((panel.width - cards.width) // 2, cards_top)
    for number, at in zip(row.trio, places, strict=True):
        lay_card(panel, at, grid.card(number), number, cards.cut, look)
    middles = [left + cards.cut.width // 2 for left, _ in places]
    for line, comparison in enumerate(comparisons):
        lay_comparison(panel, comparison, middles, features_top + line * FEATURE_HEIGHT, look)
    return panel


def _describe(grid: Grid, rows: Sequence[Row], title: str, design: Design | None) -> str:
    """Returns alt text that names every trio.

    If it is too long for Discord, the list of cards or the compared features are left out, and then the notes are cut.
    """
    opening = shorten(title, 100)
    if not opening[:1].isalpha():
        opening = f"{tr('Trios')} {opening}".strip()
    cards = ". " + tr("Cards: {cards}", cards="; ".join(card_lines(grid, design)))
    for features, ending in ((True, cards), (True, ""), (False, cards), (False, "")):
        alt = f"{opening}: {_list(grid, rows, 80, features, design)}{ending}"
        if len(alt) <= ALT_LIMIT:
            return alt
    note_limit = max(1, (ALT_LIMIT - len(opening)) // len(rows) - len("10-11-12 (missed, ); "))
    return f"{opening}: {_list(grid, rows, note_limit, False, design)}"


def _list(grid: Grid, rows: Sequence[Row], note_limit: int, features: bool, design: Design | None) -> str:
    tones = {Tone.GOOD: tr("right"), Tone.BAD: tr("wrong"), Tone.MISSED: tr("missed"), Tone.PLAIN: ""}
    items = []
    for row in rows:
        comparisons = grid.compare(row.trio) if features and row.explained else ()
        compared = [describe_comparison(each, design) for each in comparisons]
        words = [tones[row.tone], shorten(row.note, note_limit), *compared]
        remark = ", ".join(dict.fromkeys(filter(None, words)))
        items.append(write_trio(row.trio) + (f" ({remark})" if remark else ""))
    return "; ".join(items) or tr("no Haps")
