"""A page of a server's ranking."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from discord import ButtonStyle

from triadbot.card_words import deck_name
from triadbot.chat.post import Button, Post, route
from triadbot.chat.words import NAMES, badge, figure, lines, plain
from triadbot.features.daily.scoreboard_page import daily_scores, times_of
from triadbot.features.daily.standings import Ranked
from triadbot.features.rankings.leaderboards import BY_PERIOD, STREAK, Shown, Viewing
from triadbot.game.cards import Deck
from triadbot.game.daily import Period, date_of
from triadbot.game.ratings import Rating
from triadbot.language import tr, tr_as, tr_count, tr_later

RANKINGS = {"daily": NAMES["daily"], STREAK: tr_later("Daily streaks")} | NAMES
PERIODS = {
    Period.TODAY: tr_later("Today"),
    Period.WEEK: tr_later("This week"),
    Period.MONTH: tr_later("This month"),
    Period.ALL: tr_later("All time"),
}

_HOW_TO_JOIN = {
    "daily": tr_later("Solve `/daily` here to join."),
    STREAK: tr_later("Solve `/daily` here to join."),
    "practice": tr_later("Solve a `/practice` run here to join."),
    "rush": tr_later("Score in a `/rush` here to join."),
    "race": tr_later("Win a `/race` against someone to join."),
    "hunt": tr_later("Play a `/hunt` with someone to join."),
    "puzzle": tr_later("Answer a `/puzzle` to join."),
}


def ranking_page(shown: Shown, note: str | None = None, *, public: bool = False) -> Post:
    """Builds a ranking's message, with any `note` in small print. A `public` message calls nobody "you"."""
    viewing, page = shown.viewing, shown.page
    own = [page.own] if page.own and page.own not in page.places else []
    places = [*page.places, *own]
    rows = [
        _row(viewing, place, score, public=public)
        for place, score in zip(places, _scores(viewing, places), strict=True)
    ]
    is_rated = viewing.ranking not in _HOW_TO_JOIN
    text = lines(
        " · ".join(filter(None, [f"## {tr(RANKINGS[viewing.ranking])}", _subtitle(shown), _deck(viewing)])),
        *rows[: len(page.places)],
        f"…\n{rows[-1]}" if own else None,
        None if page.own else _not_ranked(viewing, anyone=bool(page.places), public=public),
        tr("-# A rating with ? is provisional.") if is_rated and page.places else None,
        tr("-# Page {number} of {pages}", number=page.number, pages=page.pages) if page.pages > 1 else None,
        note and f"-# {note}",
    )
    return Post(text, buttons=[row for row in (_tabs(viewing), _turning(shown)) if row])


def _variants(ranking: str) -> dict[str, str]:
    if ranking in BY_PERIOD:
        return {period: tr(name) for period, name in PERIODS.items()}
    return {deck: deck_name(deck) for deck in Deck} if ranking == "practice" else {}


def _deck(viewing: Viewing) -> str | None:
    return None if viewing.deck is Deck.CLASSIC else tr("{deck} deck", deck=deck_name(viewing.deck))


def _subtitle(shown: Shown) -> str | None:
    if not (shown.viewing.back and shown.days):
        return _variants(shown.viewing.ranking).get(shown.viewing.variant)
    first, last = date_of(shown.days[0]), date_of(shown.days[-1])
    if shown.viewing.variant == Period.TODAY:
        return f"#{shown.days[0]} · {first}" if shown.viewing.ranking == "daily" else str(first)
    return (
        f"{first:%Y-%m}" if shown.viewing.variant == Period.MONTH else tr("{first} to {last}", first=first, last=last)
    )


def _not_ranked(viewing: Viewing, *, anyone: bool, public: bool) -> str | None:
    if viewing.back:
        is_daily = viewing.ranking == "daily"
        nobody = tr("Nobody here solved a Daily then.") if is_daily else tr("Nobody here scored in a rush then.")
        return None if anyone else nobody
    how = tr(_HOW_TO_JOIN.get(viewing.ranking, tr_later("Finish a `/challenge` to join.")))
    if not anyone:
        return f"{tr('Nobody is ranked yet.')} {how}"
    return how if public else f"{tr('You are not ranked.')} {how}"


def _button(label: str, name: str, to: Viewing, *, disabled: bool = False) -> Button:
    # Discord refuses two buttons with one id, so `name` tells apart buttons that lead to the same page.
    words = to.ranking, to.variant, to.page, to.user_id, name, to.back, to.deck
    return Button(label, route("board", *words), disabled=disabled)


def _tabs(viewing: Viewing) -> list[Button]:
    # These labels are short so that the four periods fit one row on a phone.
    short: dict[str, str] = {Period.WEEK: tr_as("button", "Week"), Period.MONTH: tr_as("button", "Month")}
    tabs = []
    for variant, label in _variants(viewing.ranking).items():
        tab = _button(short.get(variant, label), "tab", replace(viewing, variant=variant, page=1, back=0))
        is_shown = variant == viewing.variant and not viewing.back
        tabs.append(replace(tab, style=ButtonStyle.primary, disabled=True) if is_shown else tab)
    return tabs


def _turning(shown: Shown) -> list[Button]:
    viewing, page, row = shown.viewing, shown.page, []
    if page.pages > 1:
        before, after = (replace(viewing, page=page.number + step) for step in (-1, 1))
        row.append(_button(tr("Previous"), "previous", before, disabled=page.number == 1))
        row.append(_button(tr("Next"), "next", after, disabled=page.number == page.pages))
    if shown.days and shown.days[0] > 1:
        row.append(_button(tr_as("period", "Earlier"), "earlier", replace(viewing, page=1, back=viewing.back + 1)))
    if viewing.back:
        row.append(_button(tr_as("period", "Later"), "later", replace(viewing, page=1, back=viewing.back - 1)))
    return row


def _row(viewing: Viewing, place: Ranked, score: str, *, public: bool) -> str:
    name = plain(place.name)
    if place.user_id == viewing.user_id:
        name = f"**{name}**" if public else tr("**{name}** (you)", name=name)
    return f"{badge(place.rank)} {name} · {score}"


def _scores(viewing: Viewing, places: Sequence[Ranked]) -> list[str]:
    if viewing.ranking == "daily" and viewing.variant != Period.TODAY:
        return daily_scores(places)
    if viewing.ranking in ("daily", "practice"):
        return times_of(places)
    return [_score(viewing.ranking, place) for place in places]


def _score(ranking: str, place: Ranked) -> str:
    value, played = int(place.value), place.detail
    match ranking:
        case "hunt":
            return tr_count(
                "**{points}** from {count} hunt", "**{points}** from {count} hunts", played, points=figure(value)
            )
        case "puzzle":
            return tr_count(
                "**{points}** from {count} puzzle", "**{points}** from {count} puzzles", played, points=figure(value)
            )
        case "rush":
            return tr_count("**{count}** point", "**{count}** points", value)
        case "race":
            return tr_count("**{wins}** won of {count} race", "**{wins}** won of {count} races", played, wins=value)
        case "streak":
            return tr_count("{count} day · best {best}", "{count} days · best {best}", value, best=place.detail)
    rating = Rating(place.value, matches=played)
    return tr_count("**{rating}** · {count} match", "**{rating}** · {count} matches", played, rating=rating)
