"""The page of `/stats`: a person's totals, ratings, streak and weak kinds of Hap, with charts."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import UTC, datetime
from functools import partial

from triadbot.art.chart import Series, chart_picture
from triadbot.card_words import deck_name, describe_kind
from triadbot.chat.post import Button, Post, route
from triadbot.chat.words import figure, format_name, lines, plain, span, stopwatch
from triadbot.features.coach.careers import Career, HeadToHead, Meetings, Total
from triadbot.features.coach.coaching import FORM_GAMES
from triadbot.features.daily.presenter import streak_line
from triadbot.features.solo.presenter import practice_button
from triadbot.game.actions import SECOND, Outcome
from triadbot.game.cards import Deck
from triadbot.game.coach import Form, HapKind
from triadbot.game.formats.format import AnyFormat
from triadbot.game.formats.policies import Ranking
from triadbot.language import tr, tr_as, tr_count

_MOST_KINDS = 7
_MOST_TITLES = 3


def stats_page(name: str, career: Career, forms: dict[HapKind, Form], meetings: HeadToHead | None) -> Post:
    """Returns the `/stats` page. `meetings` are the reader's results against the person, or None on their own page."""
    own = meetings is None
    heading = lines(f"## {plain(name)}", None if own else tr("-# In this server"))
    against = None if meetings is None else head_to_head(name, meetings)
    if not career.totals and not career.titles:
        if not own:
            return Post(lines(heading, tr("No finished games yet."), against))
        buttons = [Button(tr_as("button", "First lesson"), route("lesson")), practice_button()]
        return Post(lines(heading, tr("No finished games yet. Your record starts with your first.")), buttons=[buttons])
    series = _series(career)
    totals = (_total(total, career) for total in career.totals)
    text = lines(heading, _titles(career), *totals, streak_line(career.streak), against, _kinds(forms), _legend(series))
    drill = [[Button(tr_as("button", "Drill"), route("drill", next(iter(forms)).deck))]] if own and forms else []
    return Post(text, [partial(chart_picture, series)] if series else [], drill)


def head_to_head(name: str, meetings: HeadToHead) -> str:
    rows = [
        tr(
            "- {format}: {won} won · {lost} lost · {drawn} drawn",
            format=_noting_house_rules(format_name(format_), met),
            won=met.outcomes[Outcome.WON],
            lost=met.outcomes[Outcome.LOST],
            drawn=met.outcomes[Outcome.DRAW],
        )
        for format_, met in meetings.items()
    ]
    return lines(tr("### You against {name}", name=plain(name)), *rows or [tr("No matches yet. Try `/challenge`.")])


def _titles(career: Career) -> str | None:
    if not career.titles:
        return None
    names = ", ".join(map(plain, career.titles[:_MOST_TITLES])) + (", …" if career.titles[_MOST_TITLES:] else "")
    return tr_count("🏆 **{count} title**: {names}", "🏆 **{count} titles**: {names}", len(career.titles), names=names)


def _label(format_: AnyFormat, deck: Deck) -> str:
    if deck is format_.deck:
        return format_name(format_)
    return tr("{format}, {deck} deck", format=format_name(format_), deck=deck_name(deck))


def _noting_house_rules(label: str, counted: Total | Meetings) -> str:
    return tr("{format} (house rules included)", format=label) if counted.includes_house_rules else label


def _total(total: Total, career: Career) -> str:
    won, ranking = f"{total.won:,}", total.format.ranking
    facts = [] if total.played is None else [tr("{games} played", games=f"{total.played:,}")]
    if total.best_score is not None:
        facts.append(tr("best score {points}", points=total.best_score))
    elif ranking in (Ranking.BEST_TIME, Ranking.DAILY_TIMES):
        facts.append(tr("{games} solved", games=won))
    else:
        facts.append(tr("{games} won", games=won))
    if total.best_millis is not None:
        facts.append(tr("best {time}", time=stopwatch(total.best_millis)))
    if ranking is Ranking.POINTS:
        facts.append(tr("score {points}", points=figure(total.points)))
    if (rating := career.ratings.get(total.format)) and rating.provisional:
        facts.append(tr("rated {rating} here (provisional)", rating=rating.shown))
    elif rating:
        facts.append(tr("rated {rating} here", rating=rating.shown))
    return f"**{_noting_house_rules(_label(total.format, total.deck), total)}**: {' · '.join(facts)}"


def _kinds(forms: dict[HapKind, Form]) -> str | None:
    if not forms:
        return None
    deck = max(Deck, key=lambda deck: sum(form.seen for kind, form in forms.items() if kind.deck is deck))
    rows = [_kind_line(kind, form) for kind, form in forms.items() if kind.deck is deck]
    return lines(
        tr("### By kind of Hap"),
        tr("-# Weakest first · {deck} deck · up to {games} recent games", deck=deck_name(deck), games=FORM_GAMES),
        *rows[:_MOST_KINDS],
    )


def _kind_line(kind: HapKind, form: Form) -> str:
    usual = None if form.usual is None else tr("{time} to find", time=span(form.usual))
    missed = tr("missed {missed} of {seen}", missed=form.missed, seen=form.seen)
    return f"- {describe_kind(kind).capitalize()}: {' · '.join(filter(None, (usual, missed)))}"


def _series(career: Career) -> list[Series]:
    """Returns up to four lines to chart: two of run times and two of ratings. More would not fit a phone.

    In each pair, the histories with the most games are chosen.
    """
    times = sorted(career.times.items(), key=lambda item: -len(item[1]))[:2]
    ratings = sorted(career.rating_history.items(), key=lambda item: -len(item[1]))[:2]
    seconds = tr_as("the unit of seconds", "s")
    return [
        *(
            Series(_label(*key), _points(_to_the_tenth(runs), SECOND), seconds, lower_is_better=True)
            for key, runs in times
        ),
        *(Series(tr("{format} rating", format=format_name(each)), _points(history, 1)) for each, history in ratings),
    ]


def _legend(series: Sequence[Series]) -> str | None:
    charts = " · ".join(f"{number}. {each.title}" for number, each in enumerate(series, 1))
    return tr("-# Charts: {charts}. Gold is the best, and green the latest.", charts=charts) if series else None


def _to_the_tenth(runs: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
    """Rounds times down to a tenth of a second, as `stopwatch` does, so that the chart and the text agree."""
    return [(at, millis - millis % 100) for at, millis in runs]


def _points(readings: Sequence[tuple[int, int]], unit: int) -> tuple[tuple[datetime, float], ...]:
    return tuple((datetime.fromtimestamp(at / SECOND, UTC), value / unit) for at, value in readings)
