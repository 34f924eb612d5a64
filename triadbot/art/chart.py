"""Draws charts of how a player's times and ratings have changed."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from math import ceil, floor, log10
from statistics import median

from PIL import Image

from triadbot.art.layout import MARGIN, lay_panel
from triadbot.art.palette import BOARD, GOLD, MINT, MUTED, PANEL, WHITE, Ink, blank, blend, to_indexes
from triadbot.art.pen import Path, Pen
from triadbot.art.picture import Picture, finish, shorten
from triadbot.art.text import Style, can_draw, text_width, write
from triadbot.language import tr, tr_count

Reading = tuple[datetime, float]


@dataclass(frozen=True, slots=True)
class Series:
    title: str
    points: tuple[Reading, ...]
    """A series has at least one point."""
    unit: str = ""
    lower_is_better: bool = False


_WIDTH, _HEIGHT, _GAP, _PADDING = 684, 290, 12, 16
_PLOT_TOP, _PLOT_HEIGHT = 84, 168
# This leaves room inside the plot for a dot on its edge.
_INSET = 12
_MOST_DOTS = 40
_TITLE = Style(30, WHITE, PANEL, bold=True)
_LABEL = Style(22, MUTED, PANEL)
_LATEST = Style(26, MINT, PANEL, bold=True)
_BEST = Style(26, GOLD, PANEL, bold=True)


def chart_picture(series: Sequence[Series]) -> Picture:
    """Draws a numbered chart for each series, with its best point in gold.

    The message that carries the picture says what each numbered chart shows.
    """
    series = [_in_order(each) for each in series]
    canvas = blank((_WIDTH + 2 * MARGIN, len(series) * (_HEIGHT + _GAP) - _GAP + 2 * MARGIN))
    for place, each in enumerate(series):
        canvas.paste(_panel(each, place + 1), (MARGIN, MARGIN + place * (_HEIGHT + _GAP)))
    return finish(canvas, tr("Chart: {series}", series="; ".join(map(_describe, series))), "chart.png")


def _in_order(series: Series) -> Series:
    # The sort is by time alone, so that results of one moment keep their order.
    return replace(series, points=tuple(sorted(series.points, key=lambda point: point[0])))


def _best(series: Series) -> float:
    return (min if series.lower_is_better else max)(value for _, value in series.points)


def _amount(value: float, unit: str) -> str:
    return f"{value:,.{0 if abs(value) >= 1000 else 1}f}".removesuffix(".0") + f" {unit}".rstrip()


def _date(moment: datetime) -> str:
    return moment.date().isoformat()


def _describe(series: Series) -> str:
    title, unit = shorten(series.title, 60), shorten(series.unit, 12)
    (start, first), (end, last) = series.points[0], series.points[-1]
    if len(series.points) == 1:
        return tr("{title}, one result, {value} on {date}", title=title, value=_amount(first, unit), date=_date(start))
    return tr_count(
        "{title}, {count} result, from {first} on {start} to {last} on {end}, best {best}",
        "{title}, {count} results, from {first} on {start} to {last} on {end}, best {best}",
        len(series.points),
        title=title,
        first=_amount(first, unit),
        start=_date(start),
        last=_amount(last, unit),
        end=_date(end),
        best=_amount(_best(series), unit),
    )


def _panel(series: Series, number: int) -> Image.Image:
    panel = blank((_WIDTH, _HEIGHT))
    lay_panel(panel, 0, 0, _WIDTH, _HEIGHT)
    inner = _WIDTH - 2 * _PADDING
    write(panel, f"{number}. {series.title if can_draw(series.title) else ''}", _TITLE, _PADDING, 10, inner)

    # The latest and the best value are each written in the colour of their dot.
    unit = series.unit if can_draw(series.unit) else ""
    right = _PADDING + inner
    for value, style in ((series.points[-1][1], _LATEST), (_best(series), _BEST)):
        taken = min(text_width(_amount(value, unit), style), 260)
        write(panel, _amount(value, unit), style, right - taken, 48, taken)
        panel.paste(_dot(style.ink), (right - taken - 22, 54))
        right -= taken + 46

    ticks = _ticks(*_span(series))
    labels = [f"{round(tick, 6):,.10g}" for tick in ticks]
    gutter = min(max(text_width(label, _LABEL) for label in labels), 160)
    for tick, label in zip(ticks, labels, strict=True):
        top = _PLOT_TOP + round(_level(tick, ticks)) - _LABEL.height // 2
        write(panel, label, _LABEL, _PADDING, top, gutter, align=1)
    left, width = _PADDING + gutter + 4, inner - gutter - 4
    panel.paste(_plot(series, ticks, width), (left, _PLOT_TOP))
    for label, align in _time_labels(series.points[0][0], series.points[-1][0]):
        write(panel, label, _LABEL, left, _PLOT_TOP + _PLOT_HEIGHT, width, align=align)
    return panel


def _dot(ink: Ink) -> Image.Image:
    pen = Pen((20, 20), PANEL, centred=True)
    pen.dot(0, 0, 8, ink)
    return to_indexes(pen.image())


def _span(series: Series) -> tuple[float, float]:
    """Returns the lowest and the highest value that the vertical axis must show."""
    values = sorted(value for _, value in series.points)
    low, high = values[0], values[-1]
    if series.lower_is_better and len(values) > _MOST_DOTS:
        # A few very slow runs would flatten all the rest, so the slowest 5% may go off the top.
        high = values[len(values) * 95 // 100]
    if high - low < 0.1:
        return low - (0 if 0 <= low < 2 else 1.5), high + 1.5
    return low, high


def _ticks(low: float, high: float) -> list[float]:
    """Returns up to five round values for the vertical axis, which together cover `low` to `high`."""
    magnitude = 10.0 ** floor(log10((high - low) / 4))
    steps = (magnitude * factor for factor in (1, 2, 5, 10, 20))
    step = next(step for step in steps if ceil(high / step) - floor(low / step) <= 4)
    return [step * multiple for multiple in range(floor(low / step), ceil(high / step) + 1)]


def _level(value: float, ticks: Sequence[float]) -> float:
    """Returns how many pixels below the plot's top to draw a value. One too high for the axis is drawn at the top."""
    return max(3, _INSET + (ticks[-1] - value) / (ticks[-1] - ticks[0]) * (_PLOT_HEIGHT - 2 * _INSET))


def _time_labels(start: datetime, end: datetime) -> list[tuple[str, float]]:
    if start.date() == end.date():
        return [(_date(start), 0.5)]
    return [(_date(start), 0), (_date(end), 1)]


def _plot(series: Series, ticks: Sequence[float], width: int) -> Image.Image:
    pen = Pen((width, _PLOT_HEIGHT), PANEL, fineness=3)
    for tick in ticks:
        level = round(_level(tick, ticks))
        pen.rectangle(0, level - 1, width, level + 1, BOARD)

    # People play in bursts, which a true time axis would pile into a few columns. Results are spaced evenly.
    values = [value for _, value in series.points]
    last = len(values) - 1
    shares = [place / last for place in range(last + 1)] if last else [0.5]
    path = [(_INSET + x * (width - 2 * _INSET), _level(y, ticks)) for x, y in zip(shares, values, strict=True)]
    if len(path) <= _MOST_DOTS:
        pen.line(path, MINT, 3)
        for x, y in path:
            pen.dot(x, y, 5, MINT)
    else:
        for x, y in {(round(x), round(y)) for x, y in path}:
            pen.dot(x, y, 2.5 if len(path) < 500 else 1.5, blend(PANEL, MINT, 3 / 8))
        pen.line(_trend(path), MINT, 4)
    x, y = path[values.index(_best(series))]
    pen.dot(x, y, 11, PANEL)
    pen.dot(x, y, 8, GOLD)
    return to_indexes(pen.image())


def _trend(path: Path) -> Path:
    """Returns a running median of the points, since a line through hundreds of results can't be read."""
    reach = max(2, len(path) // _MOST_DOTS)
    places = (round(step * (len(path) - 1) / _MOST_DOTS) for step in range(_MOST_DOTS + 1))
    return [(path[at][0], median(y for _, y in path[max(0, at - reach) : at + reach + 1])) for at in places]
