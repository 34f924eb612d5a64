"""One person's record."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import UTC, datetime
from functools import partial

from triadbot.art import Series, chart_picture
from triadbot.game.actions import SECOND
from triadbot.game.cards import Deck
from triadbot.game.coach import Form, HapKind
from triadbot.game.formats.format import AnyFormat
from triadbot.play.coaching import FORM_GAMES
from triadbot.store.careers import Career, Total
from triadbot.ui.formats.names import format_name
from triadbot.ui.outbound.post import Button, Post, route
from triadbot.ui.words import count, figure, lines, plain, span, stopwatch

_MOST_KINDS = 7


def stats_scene(name: str, career: Career, forms: dict[HapKind, Form], *, own: bool) -> Post:
    title = f"## {plain(name)}" + ("" if own else "\n-# In this server")
    if not career.totals:
        if not own:
            return Post(lines(title, "No finished games yet."))
        buttons = [Button("First lesson", route("lesson")), Button("Practice", route("practice", Deck.CLASSIC))]
        return Post(lines(title, "No finished games yet. Your record starts with your first."), buttons=[buttons])
    streak = career.streak if career.streak and career.streak[1] else None
    text = lines(
        title,
        *(_total(total, career) for total in career.totals),
        streak and f"🔥 Daily streak: {count(streak[0], 'day')} · best {streak[1]}",
        _kinds(forms),
    )
    series = _series(career)
    drill = [[Button("Drill", route("drill", next(iter(forms)).deck))]] if own and forms else []
    return Post(text, [partial(chart_picture, series)] if series else [], drill)


def _label(format_: AnyFormat, deck: Deck) -> str:
    return format_name(format_) if deck is format_.deck else f"{format_name(format_)}, {deck.label} deck"


def _total(total: Total, career: Career) -> str:
    facts = [
        f"{total.played:,} played",
        f"{total.won:,} {'won' if total.format.is_match or total.format.is_open else 'solved'}",
    ]
    if total.best_millis is not None:
        facts.append(f"best {stopwatch(total.best_millis)}")
    if total.format.is_open:
        facts.append(f"score {figure(total.points)}")
    if rating := career.ratings.get(total.format):
        facts.append(f"rated {rating.shown} here{' (provisional)' if rating.provisional else ''}")
    return f"**{_label(total.format, total.deck)}**: {' · '.join(facts)}"


def _kinds(forms: dict[HapKind, Form]) -> str | None:
    if not forms:
        return None
    deck = max(Deck, key=lambda deck: sum(form.seen for kind, form in forms.items() if kind.deck is deck))
    rows = [
        f"- {str(kind).capitalize()}: {f'{span(form.usual)} to find · ' if form.usual is not None else ''}"
        f"missed {form.missed} of {form.seen}"
        for kind, form in forms.items()
        if kind.deck is deck
    ]
    return lines(
        "### By kind of Hap",
        f"-# Weakest first · {deck.label} deck · up to {FORM_GAMES} recent games",
        *rows[:_MOST_KINDS],
    )


def _series(career: Career) -> list[Series]:
    """The two longest histories of each sort, so that the chart fits a phone."""
    times = sorted(career.times.items(), key=lambda item: -len(item[1]))[:2]
    ratings = sorted(career.rating_history.items(), key=lambda item: -len(item[1]))[:2]
    return [
        *(Series(_label(*key), _points(runs, SECOND), "s", lower_is_better=True) for key, runs in times),
        *(Series(f"{format_name(format_)} rating", _points(history, 1)) for format_, history in ratings),
    ]


def _points(readings: Sequence[tuple[int, int]], unit: int) -> tuple[tuple[datetime, float], ...]:
    return tuple((datetime.fromtimestamp(at / SECOND, UTC), value / unit) for at, value in readings)
