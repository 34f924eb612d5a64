"""A page of a server's ranking."""

from __future__ import annotations

from dataclasses import astuple, dataclass, replace

from discord import ButtonStyle

from triadbot.game.cards import Deck
from triadbot.game.ratings import Rating
from triadbot.store.rankings import Page, Ranked
from triadbot.ui.formats.daily import MEDALS
from triadbot.ui.formats.names import NAMES
from triadbot.ui.outbound.post import Button, Post, route
from triadbot.ui.words import count, figure, lines, plain, stopwatch

STREAK = "streak"
BOARDS = {"daily": NAMES["daily"], STREAK: "Daily streaks"} | NAMES
PERIODS = {"today": "Today", "week": "This week", "month": "This month", "all": "All time"}
VARIANTS = {"daily": PERIODS, "practice": {deck.value: deck.label for deck in Deck}}

_HOW_TO_JOIN = {
    "daily": "Solve `/daily` here",
    STREAK: "Solve `/daily` here",
    "practice": "Solve a `/practice` run here",
    "hunt": "Play a `/hunt` with someone",
    "puzzle": "Answer a `/puzzle`",
}


@dataclass(frozen=True, slots=True)
class Viewing:
    board: str
    variant: str
    """The period of the Daily's board, or the deck of the practice board."""
    page: int
    user_id: int


def board_scene(viewing: Viewing, page: Page) -> Post:
    variants = VARIANTS.get(viewing.board, {})
    join = _HOW_TO_JOIN.get(viewing.board, "Finish a `/challenge`")
    own = page.own and page.own not in page.places and f"…\n{_row(viewing, page.own)}"
    is_rated = viewing.board not in _HOW_TO_JOIN
    text = lines(
        f"## {BOARDS[viewing.board]}" + (f" · {variants[viewing.variant]}" if variants else ""),
        *(_row(viewing, place) for place in page.places),
        own or None,
        None if page.own else f"{'You are not ranked' if page.places else 'Nobody is ranked yet'}. {join} to join.",
        "-# A rating with ? is provisional." if is_rated and page.places else None,
        f"-# Page {page.number} of {page.pages}" if page.pages > 1 else None,
    )

    def button(label: str, to: Viewing, style: ButtonStyle = ButtonStyle.secondary, disabled: bool = False) -> Button:
        # The label keeps apart two buttons that lead to the same page.
        return Button(label, route("board", *astuple(to), label), style, disabled)

    tabs = [
        button(label, replace(viewing, variant=variant, page=1), ButtonStyle.primary, disabled=True)
        if variant == viewing.variant
        else button(label, replace(viewing, variant=variant, page=1))
        for variant, label in variants.items()
    ]
    turning = [
        button("Previous", replace(viewing, page=page.number - 1), disabled=page.number == 1),
        button("Next", replace(viewing, page=page.number + 1), disabled=page.number == page.pages),
    ]
    return Post(text, buttons=[row for row in (tabs, turning if page.pages > 1 else []) if row])


def _row(viewing: Viewing, place: Ranked) -> str:
    name = f"**{plain(place.name)}** (you)" if place.user_id == viewing.user_id else plain(place.name)
    return f"{MEDALS.get(place.rank, f'`{place.rank}`')} {name} · {_score(viewing, place)}"


def _score(viewing: Viewing, place: Ranked) -> str:
    value = int(place.value)
    match viewing.board:
        case "daily" if viewing.variant != "today":
            return f"{place.detail} solved · average {stopwatch(value // place.detail)}"
        case "daily" | "practice":
            return stopwatch(value)
        case "hunt" | "puzzle":
            return f"**{figure(value)}** from {count(place.detail, viewing.board)}"
        case "show" | "finale" | "deathmatch":
            return f"**{Rating(place.value, matches=place.detail)}** · {count(place.detail, 'match', 'matches')}"
    return f"{count(value, 'day')} · best {place.detail}"
